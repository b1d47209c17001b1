// One point of each curve in AFF3CT's error_rate_references, with its settings and counts.
#include <gtest/gtest.h>

#include <cmath>

#include "sim/simulation.hpp"
#include "support/test_data.hpp"

namespace ldpc::sim {
namespace {

void expect_published(const Code& code, DecoderOptions options, double ebn0_db, double errors,
                      double frames) {
  options.arithmetic = Arithmetic::f32;
  Point point{.value = ebn0_db};
  Simulation(make_plan(code, options), {.backend = "cpu", .threads = 0}, {}).run(point);
  const double fer = rates_of(point.counts, code.k()).fer;
  const double deviation = std::sqrt((1 - fer) / 100 + (1 - errors / frames) / errors);
  EXPECT_NEAR(std::log(fer), std::log(errors / frames), 3 * deviation) << fer;
}

Code published_matrix(const char* name) {
  return Code::load(test::data_folder() / "matrices" / name);
}

TEST(Published, Wimax) {
  SKIP_WITHOUT_TEST_DATA();
  expect_published(published_matrix("WIMAX_288_576.alist"), {.iterations = 100, .scale = 0.825F},
                   1.75, 101, 2131);
}

TEST(Published, TenGigabitEthernet) {
  expect_published(Code::named("10gbase-t"),
                   {.schedule = Schedule::flooding, .iterations = 30, .scale = 0.5F}, 3.5, 120,
                   1594);
}

TEST(Published, Dvbs2) {
  expect_published(Code::named("dvbs2:16200:8/9"), {.iterations = 20, .scale = 0.75F}, 3.6, 207,
                   744);
}

TEST(Published, Mackay) {
  SKIP_WITHOUT_TEST_DATA();
  expect_published(published_matrix("MACKAY_4000_8000.alist"),
                   {.rule = Rule::sum_product, .schedule = Schedule::flooding, .iterations = 20},
                   1.4, 138, 277);
}

TEST(Published, Ccsds) {
  SKIP_WITHOUT_TEST_DATA();
  expect_published(published_matrix("CCSDS_64_128.alist"),
                   {.rule = Rule::sum_product, .iterations = 50}, 3, 106, 2137);
}

}  // namespace
}  // namespace ldpc::sim
