#include "support/workers.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

namespace ldpc::test {
namespace {

TEST(Workers, ThreadsDoEachJobOnceAndNeverShareANumber) {
  Workers workers(5);
  for (std::size_t jobs = 0; jobs < 60; ++jobs) {
    std::vector<int> runs(jobs);
    std::vector<std::size_t> by_worker(workers.size());
    workers.for_each(jobs, [&](std::size_t worker, std::size_t job) {
      const std::size_t before = by_worker.at(worker);
      std::this_thread::sleep_for(std::chrono::microseconds(job % 3 * 20));
      by_worker[worker] = before + 1;
      ++runs.at(job);
    });
    EXPECT_EQ(runs, std::vector(jobs, 1));
    EXPECT_EQ(std::reduce(by_worker.begin(), by_worker.end()), jobs);
  }
}

TEST(Workers, AnExceptionComesBackAndTheThreadsServeAgain) {
  Workers workers(3);
  const auto fail_once = [](std::size_t /*worker*/, std::size_t job) {
    if (job == 17) throw std::out_of_range("job 17");
  };
  EXPECT_THROW(workers.for_each(100, fail_once), std::out_of_range);
  std::atomic<int> done = 0;
  workers.for_each(100, [&](std::size_t /*worker*/, std::size_t /*job*/) { ++done; });
  EXPECT_EQ(done, 100);
}

}  // namespace
}  // namespace ldpc::test
