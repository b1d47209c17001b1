#pragma once

#include <cstddef>
#include <memory>

namespace ldpc {

/// A share of oneTBB's threads, which the whole process has in common.
class ThreadPool {
 public:
  using Task = void (*)(void* state, std::size_t number);

  /// The caller's thread is one of the `threads`.
  explicit ThreadPool(std::size_t threads);
  ~ThreadPool();

  /// Runs the task with each number below `count`, and waits.
  void run(std::size_t count, Task task, void* state);

  /// Those that this process may use.
  static std::size_t cores();

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace ldpc
