#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ldpc::cpu {

/// Runs one task on several threads at once, again and again, without allocating.
class ThreadPool {
 public:
  /// Thread 0 is the caller's. The task gets the thread's number, and must not throw.
  ThreadPool(std::size_t threads, std::function<void(std::size_t)> task);

  /// Runs the task on the caller's thread and offers it to `threads - 1` others. Those that have
  /// not woken by the time the caller's is done are not waited for.
  void run(std::size_t threads);

 private:
  void serve(const std::stop_token& stop, std::size_t thread);
  bool take_offer();

  std::function<void(std::size_t)> task_;
  std::atomic<std::size_t> offers_ = 0;
  /// Offers that are neither withdrawn nor done.
  std::atomic<std::size_t> unfinished_ = 0;
  /// Held by whoever wakes a thread, so that none falls asleep between its look and the signal.
  std::mutex mutex_;
  std::condition_variable_any offered_;
  std::condition_variable finished_;
  std::vector<std::jthread> helpers_;
};

}  // namespace ldpc::cpu
