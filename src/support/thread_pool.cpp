#include "support/thread_pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace ldpc {

struct ThreadPool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

// oneTBB has no more threads than cores, and prints a warning if it is asked for more.
ThreadPool::ThreadPool(std::size_t threads)
    : arena_(std::make_unique<Arena>(static_cast<int>(std::min(threads, cores())))) {
  arena_->initialize();
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(std::size_t count, Task task, void* state) {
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
