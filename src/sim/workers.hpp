#pragma once

#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

#include "support/threads.hpp"

namespace ldpc::sim {

/// Calls `work(worker, job)` for each job, on `workers` threads, the caller's among them. An
/// exception comes back to the caller.
template <typename Work>
void share_jobs(std::size_t workers, std::size_t jobs, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_jobs = [&](std::size_t worker) {
    for (std::size_t job = next++; job < jobs; job = next++) work(worker, job);
  };
  std::vector<std::future<void>> others;
  for (std::size_t worker = 1; worker < workers && worker < jobs; ++worker) {
    others.push_back(std::async(std::launch::async, take_jobs, worker));
  }
  take_jobs(0);
  for (auto& other : others) other.get();
}

}  // namespace ldpc::sim
