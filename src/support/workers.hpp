#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "support/thread_pool.hpp"

namespace ldpc {

/// What Execution::threads asks for: 0 means all cores.
inline std::size_t thread_count(int threads) {
  return threads > 0 ? static_cast<std::size_t>(threads) : ThreadPool::cores();
}

/// The project's parallel loop. It allocates only when it is made.
class Workers {
 public:
  explicit Workers(std::size_t count) : count_(count) {
    if (count > 1) pool_.emplace(count);
  }

  [[nodiscard]] std::size_t size() const { return count_; }

  /// Calls `work(worker, job)` for each job. A worker has one job at a time, so its number can pick
  /// its memory. An exception ends the loop early, and comes back here.
  template <typename Work>
  void for_each(std::size_t jobs, const Work& work) {
    work_ = std::cref(work);
    jobs_ = jobs;
    next_job_ = 0;
    if (pool_ && jobs > 1) {
      pool_->run(std::min(count_, jobs), take_jobs, this);
    } else {
      take_jobs(this, 0);
    }
    // Each worker's last act was to raise the counter, so reading it makes their results visible.
    if (next_job_ >= jobs && error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  static void take_jobs(void* state, std::size_t worker) {
    Workers& self = *static_cast<Workers*>(state);
    // Reading the counter first makes the caller's writes visible.
    static_cast<void>(self.next_job_.load());
    const std::size_t jobs = self.jobs_;
    for (std::size_t job = self.next_job_++; job < jobs; job = self.next_job_++) {
      try {
        self.work_(worker, job);
      } catch (...) {
        const std::lock_guard lock(self.error_mutex_);
        self.error_ = std::current_exception();
        self.next_job_ += jobs;
      }
    }
  }

  std::size_t count_;
  std::optional<ThreadPool> pool_;
  std::function<void(std::size_t, std::size_t)> work_;
  std::size_t jobs_ = 0;
  std::atomic<std::size_t> next_job_ = 0;
  std::mutex error_mutex_;
  std::exception_ptr error_;
};

}  // namespace ldpc
