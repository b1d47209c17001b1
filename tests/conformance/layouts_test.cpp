// Each way in which the unrolled decoder keeps and moves its values.
#include <algorithm>
#include <numeric>
#include <random>
#include <regex>

#include "conformance.hpp"
#include "gpu/unrolled/design.hpp"

namespace ldpc::test {
namespace {

/// Block rows of the given degrees, repeated. Every third ends in a column of its own.
Code ragged_code(std::uint32_t z, std::uint32_t rows, std::uint32_t shared_columns,
                 const std::vector<std::uint32_t>& degrees) {
  std::mt19937 random(z);
  std::vector<std::uint32_t> order(shared_columns);
  std::iota(order.begin(), order.end(), 0);
  std::vector<Block> blocks;
  std::uint32_t columns = shared_columns;
  std::uint32_t next = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::uint32_t degree = degrees[row % degrees.size()];
    // The first rows take the columns in turn, so that none is left unchecked.
    if (next >= shared_columns) std::shuffle(order.begin(), order.end(), random);
    for (std::uint32_t edge = 0; edge < degree; ++edge) {
      blocks.push_back(
          {row, order[next++ % shared_columns], static_cast<std::uint32_t>(random() % z)});
    }
    if (row % 3 == 2) blocks.push_back({row, columns++, row % z});
  }
  return Code::from_blocks(z, rows, columns, blocks);
}

class Layouts : public Conformance {
 protected:
  /// Under emulation, where the limits are known, the kernel must also match the `patterns`.
  void expect_layout(const Code& code, DecoderOptions options, gpu::Choices choices,
                     std::initializer_list<const char*> patterns = {}) {
    options.iterations = 3;
    choices.kind = gpu::KernelKind::unrolled;
    const Plan plan = make_plan(code, options);
    const auto design =
        gpu::design_unrolled_decoder({device->limits(), plan, Variant::tree, 0, choices}, true);
    if (GetParam().label == "cuda_emulated") {
      ASSERT_TRUE(design);
      for (const char* const pattern : patterns) {
        EXPECT_TRUE(std::regex_search(design->source.text, std::regex(pattern))) << pattern;
      }
    }
    if (!design) GTEST_SKIP() << "the device is too small";
    expect_reference(code, options, {tying_frames(code, 9), uneven_frames(code, 7)}, choices,
                     {.variant = Variant::tree});
  }
};

class SmallLayouts : public Layouts {};
class SlowLayouts : public Layouts {};

TEST_P(SmallLayouts, CalledLayersAndACutRow) {
  expect_layout(ragged_code(5, 7, 44, {43, 3, 3, 3, 3, 3, 3}), {.output = Output::llr},
                {.packs = 2, .inline_period = 8},
                {"  CALL_LAYER", "3, false, false", "  SUMMARISE"});
}

TEST_P(Layouts, PosteriorsMoveBetweenRows) {
  // Rows past the code's 17 columns are spare ones.
  expect_layout(ragged_code(127, 15, 12, {4, 5}), {.output = Output::codeword}, {.packs = 6},
                {R"(WRITE_POSTERIOR\(\d+, \d+, IN_SHARED, 17\))"});
}

TEST_P(Layouts, SqueezedRowsWaitInGlobalMemory) {
  expect_layout(ragged_code(128, 24, 60, {7}), {.output = Output::llr},
                {.packs = 8, .inline_period = 3},
                {"  EXPAND", "7, false, true", "8, true, true", R"(READ_QUAD.*IN_GLOBAL, \d)"});
}

TEST_P(Layouts, ARunOfColumnsLoadsAtAnyAlignment) {
  const Code whole = ragged_code(12, 4, 9, {5});
  const auto last = static_cast<std::uint32_t>(whole.n() - 1);
  for (const Code& code : {whole, whole.punctured(std::array{last})}) {
    expect_layout(code, {}, {.packs = 1}, {"RUN_LENGTH 48"});
  }
}

TEST_P(SlowLayouts, CallsInEachArithmeticAndRule) {
  const Code code = ragged_code(24, 12, 20, {6});
  const gpu::Choices calls = {.inline_period = 4};
  for (const Arithmetic arithmetic : all_arithmetics) {
    for (const Rule rule : {Rule::min_sum, Rule::n_best}) {
      expect_layout(code, {.rule = rule, .arithmetic = arithmetic, .output = Output::llr}, calls,
                    {"  CALL_LAYER"});
    }
  }
}

TEST_P(SlowLayouts, CutRowsInEachArithmetic) {
  for (const Arithmetic arithmetic : all_arithmetics) {
    expect_layout(ragged_code(40, 6, 130, {41, 5, 127, 72}),
                  {.arithmetic = arithmetic, .output = Output::llr}, {}, {"  SUMMARISE"});
  }
}

TEST_P(SlowLayouts, RandomShapes) {
  std::mt19937 random(1);
  const auto between = [&](std::uint32_t low, std::uint32_t high) {
    return low + static_cast<std::uint32_t>(random() % (high - low + 1));
  };
  for (int index = 0; index < 24; ++index) {
    SCOPED_TRACE(index);
    const std::uint32_t z = between(2, 200);
    const std::uint32_t rows = between(9, 30);
    const std::vector degrees = {between(4, 12), between(4, 12), between(4, index % 3 ? 12 : 60)};
    const std::uint32_t columns = std::max(between(rows, 4 * rows), std::ranges::max(degrees));
    const DecoderOptions options{.arithmetic = all_arithmetics.at(index % 5 % 3),
                                 .early_stop = index % 2 == 0,
                                 .output = static_cast<Output>(between(0, 2))};
    expect_layout(ragged_code(z, rows, columns, degrees), options,
                  {.packs = std::min(between(1, 8), 640 / z), .inline_period = between(1, 4)});
  }
}

INSTANTIATE_TEST_SUITE_P(, SmallLayouts, testing::ValuesIn(gpu_backends()), label_of);
INSTANTIATE_TEST_SUITE_P(, Layouts, testing::Values(gpu_backends().front()), label_of);
INSTANTIATE_TEST_SUITE_P(SlowOpenCl, Layouts, testing::Values(gpu_backends().back()), label_of);
INSTANTIATE_TEST_SUITE_P(, SlowLayouts, testing::ValuesIn(gpu_backends()), label_of);

}  // namespace
}  // namespace ldpc::test
