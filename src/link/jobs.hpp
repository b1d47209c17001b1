#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <utility>

#include "cpu/thread_pool.hpp"
#include "support/threads.hpp"

namespace ldpc::link {

/// Shares numbered jobs among standing threads, without allocating.
class Jobs {
 public:
  /// `threads` is as in Execution.
  explicit Jobs(int threads)
      : threads_(thread_count(threads)),
        pool_(threads_, [this](std::size_t thread) { take_jobs(thread); }) {}

  [[nodiscard]] std::size_t threads() const { return threads_; }

  /// Calls `work(thread, job)` for each job. An exception comes back here once all have run.
  template <typename Work>
  void run(std::size_t count, const Work& work) {
    work_ = std::cref(work);
    count_ = count;
    next_ = 0;
    pool_.run(std::min(threads_, count));
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  void take_jobs(std::size_t thread) {
    for (std::size_t job = next_++; job < count_; job = next_++) {
      try {
        work_(thread, job);
      } catch (...) {
        const std::lock_guard lock(error_mutex_);
        error_ = std::current_exception();
      }
    }
  }

  std::size_t threads_;
  std::function<void(std::size_t, std::size_t)> work_;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::mutex error_mutex_;
  std::exception_ptr error_;
  cpu::ThreadPool pool_;
};

}  // namespace ldpc::link
