// Extrinsic output and Relay-BP, against the reference.
#include "conformance.hpp"
#include "support/frames.hpp"
#include "support/syndromes.hpp"

namespace ldpc::test {
namespace {

TEST_P(Conformance, ExtrinsicOutputWithRepeatsAndASecondTry) {
  const Code code = Code::named("nr:k40:e450");
  const std::vector<float> llrs = two_level_frames(code, 9);
  expect_reference(code, {.iterations = 6, .positive_is_one = true, .output = Output::extrinsic},
                   {llrs, bytes_of_floats(llrs)}, {.kind = gpu::KernelKind::table});
}

TEST_P(SlowConformance, ExtrinsicOutputOfTheUnrolledKernel) {
  for (const char* name : {"nr:bg2:z32:r8", "ccsds:c2:8160", "dvbs2:16200:8/9"}) {
    const Code code = Code::named(name);
    const std::vector<float> llrs = uneven_frames(code, 5);
    expect_reference(code, {.iterations = 3, .output = Output::extrinsic},
                     {llrs, bytes_of_floats(llrs)}, {.kind = gpu::KernelKind::unrolled});
  }
}

TEST_P(SmallConformance, Relay) {
  const AwkwardModel model(43, 301, 12);
  EXPECT_TRUE(model.decode_on({.backend = GetParam().name}) ==
              model.decode_on({.backend = "reference"}));
}

// Its state fits no shared memory, and its slots no 16 bits.
TEST_P(Conformance, RelayOfALargeModel) {
  const AwkwardModel model(3001, 40000, 3);
  EXPECT_TRUE(model.decode_on({.backend = GetParam().name}) == model.decode_on({.backend = "cpu"}));
}

TEST_P(SlowConformance, RelayOfManyChunks) {
  if (!device->limits().is_gpu || GetParam().label == "cuda_emulated")
    GTEST_SKIP() << "needs a real GPU";
  const AwkwardModel model(43, 2500, 700000);
  EXPECT_TRUE(model.decode_on({.backend = GetParam().name}) ==
              model.decode_on({.backend = "cpu", .threads = 0}));
}

}  // namespace
}  // namespace ldpc::test
