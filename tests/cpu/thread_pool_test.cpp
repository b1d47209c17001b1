#include "cpu/thread_pool.hpp"

#include <gtest/gtest.h>

#include <array>
#include <chrono>
#include <latch>
#include <numeric>
#include <optional>

namespace ldpc::test {
namespace {

constexpr std::size_t pool_threads = 4;

/// Some end while the others still poll, and some after they have gone to sleep.
void pause_in(std::size_t round) {
  std::this_thread::sleep_for(std::chrono::microseconds(round % 7 * 70));
}

TEST(ThreadPool, EveryOfferIsTakenAndFinishedBeforeRunReturns) {
  std::optional<std::latch> all_started;
  std::array<std::size_t, pool_threads> runs = {};
  std::size_t round = 0;
  cpu::ThreadPool pool(pool_threads, [&](std::size_t thread) {
    all_started->arrive_and_wait();
    if (thread != 0) pause_in(round / 7);
    ++runs.at(thread);
  });
  for (; round < 400; ++round) {
    const std::size_t threads = 1 + round % pool_threads;
    all_started.emplace(threads);
    runs = {};
    pool.run(threads);
    ASSERT_EQ(runs[0], 1U);
    ASSERT_EQ(std::reduce(runs.begin(), runs.end()), threads) << "round " << round;
    pause_in(round);
  }
}

TEST(ThreadPool, ALateHelperDoesNotRunAfterTheCall) {
  std::atomic<bool> in_call = false;
  std::atomic<int> strays = 0;
  {
    cpu::ThreadPool pool(pool_threads, [&](std::size_t /*thread*/) { strays += in_call ? 0 : 1; });
    for (std::size_t round = 0; round < 400; ++round) {
      in_call = true;
      pool.run(pool_threads);
      in_call = false;
      pause_in(round);
    }
  }
  EXPECT_EQ(strays, 0);
}

}  // namespace
}  // namespace ldpc::test
