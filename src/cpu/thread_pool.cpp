#include "cpu/thread_pool.hpp"

#include <chrono>
#include <utility>

namespace ldpc::cpu {
namespace {

/// Waking from sleep costs as much as decoding a frame, and threads finish up to a frame apart.
constexpr std::chrono::microseconds polling_time(200);

/// Yields between looks, in case the thread that it waits for needs this core.
template <typename Condition>
bool poll_for(const Condition& holds) {
  const auto deadline = std::chrono::steady_clock::now() + polling_time;
  while (!holds()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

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
  unfinished_ = threads - 1;
  {
    const std::lock_guard lock(mutex_);
    offers_ = threads - 1;
  }
  if (threads > helpers_.size()) {
    offered_.notify_all();
  } else {
    for (std::size_t offer = 1; offer < threads; ++offer) offered_.notify_one();
  }
  task_(0);
  unfinished_ -= offers_.exchange(0);
  const auto all_done = [&] { return unfinished_ == 0; };
  if (poll_for(all_done)) return;
  std::unique_lock lock(mutex_);
  finished_.wait(lock, all_done);
}

bool ThreadPool::take_offer() {
  std::size_t offers = offers_;
  while (offers > 0 && !offers_.compare_exchange_weak(offers, offers - 1)) {
  }
  return offers > 0;
}

void ThreadPool::serve(const std::stop_token& stop, std::size_t thread) {
  const auto took_offer = [&] { return take_offer(); };
  for (;;) {
    if (!poll_for(took_offer)) {
      std::unique_lock lock(mutex_);
      if (!offered_.wait(lock, stop, took_offer)) return;
    }
    task_(thread);
    if (--unfinished_ == 0) {
      const std::lock_guard lock(mutex_);
      finished_.notify_one();
    }
  }
}

}  // namespace ldpc::cpu
