#include "cpu/thread_pool.hpp"

#include <utility>

namespace ldpc::cpu {

ThreadPool::ThreadPool(std::size_t threads, std::function<void(std::size_t)> task)
    : task_(std::move(task)) {
  for (std::size_t thread = 1; thread < threads; ++thread) {
    helpers_.emplace_back([this, thread](const std::stop_token& stop) { serve(stop, thread); });
  }
}

void ThreadPool::run(std::size_t threads) {
  if (threads <= 1) {
    task_(0);
    return;
  }
  std::unique_lock lock(mutex_);
  offers_ = threads - 1;
  lock.unlock();
  if (threads > helpers_.size()) {
    offered_.notify_all();
  } else {
    for (std::size_t offer = 1; offer < threads; ++offer) offered_.notify_one();
  }
  task_(0);
  lock.lock();
  offers_ = 0;
  finished_.wait(lock, [&] { return busy_ == 0; });
}

void ThreadPool::serve(const std::stop_token& stop, std::size_t thread) {
  std::unique_lock lock(mutex_);
  while (offered_.wait(lock, stop, [&] { return offers_ > 0; })) {
    --offers_;
    ++busy_;
    lock.unlock();
    task_(thread);
    lock.lock();
    if (--busy_ == 0) finished_.notify_one();
  }
}

}  // namespace ldpc::cpu
