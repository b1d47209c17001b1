#include "support/thread_pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <unistd.h>

#include <algorithm>

namespace ldpc {
namespace {

/// oneTBB's threads do not survive a fork, and may have held its locks. So only the first process
/// that asks uses it, and that one's children work alone.
bool may_use_threads() {
  static const pid_t owner = getpid();
  return getpid() == owner;
}

}  // namespace

struct ThreadPool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadPool::ThreadPool(std::size_t threads) {
  if (!may_use_threads()) return;
  // oneTBB has no more threads than cores, and prints a warning if it is asked for more.
  arena_ = std::make_unique<Arena>(static_cast<int>(std::min(threads, cores())));
  arena_->initialize();
}

ThreadPool::~ThreadPool() {
  if (!may_use_threads()) [[maybe_unused]]
    const Arena* left_to_the_parent = arena_.release();
}

void ThreadPool::run(std::size_t count, Task task, void* state) {
  if (!may_use_threads()) {
    for (std::size_t number = 0; number < count; ++number) task(state, number);
    return;
  }
  arena_->execute([&] {
    tbb::parallel_for(
        std::size_t{0}, count, [&](std::size_t number) { task(state, number); },
        tbb::simple_partitioner());
  });
}

std::size_t ThreadPool::cores() {
  return static_cast<std::size_t>(tbb::info::default_concurrency());
}

}  // namespace ldpc
