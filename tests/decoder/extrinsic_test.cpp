#include <gtest/gtest.h>

#include <cmath>

#include "ldpc/ldpc.hpp"
#include "support/frames.hpp"

namespace ldpc::test {
namespace {

TEST(Extrinsic, OfOneCheckIsTheSmallestOtherLlrHoweverLargeItsOwn) {
  const Code code = Code::from_rows(4, {{0, 1, 2, 3}});
  const std::vector<float> llrs = {1000, -2, 3, -500};
  for (const Arithmetic arithmetic : {Arithmetic::i16, Arithmetic::i8, Arithmetic::f32}) {
    std::vector<float> added(4);
    Decoder(code,
            {.arithmetic = arithmetic,
             .iterations = 2,
             .early_stop = false,
             .scale = 1,
             .llr_step = 0.5F,
             .output = Output::extrinsic},
            {.backend = "cpu"})
        .decode(llrs, added);
    EXPECT_EQ(added, (std::vector<float>{2, -3, 2, -2}));
  }
}

TEST(Extrinsic, AgreesWithTheSentBitsEvenWhereTheInputIsClipped) {
  for (const char* name : {"wifi:648:1/2", "nr:k100:e700", "ccsds:c2:8160"}) {
    const Code code = Code::named(name);
    NoisyFrames sent = noisy_frames(code, 1, 5);
    std::vector<std::uint8_t> bits(packed_size(code.sent()));
    Encoder(code).encode(sent.messages, bits);
    for (std::size_t i = 0; i < code.sent(); i += 9) sent.llrs[i] = bit_at(bits, i) ? -1e4F : 1e4F;
    std::vector<float> added(code.sent(), NAN);
    Decoder(code, {.early_stop = false, .output = Output::extrinsic}, {.backend = "cpu"})
        .decode(sent.llrs, added);
    const std::size_t padding = code.sent() == 8160 ? 2 : 0;
    for (std::size_t i = 0; i < code.sent(); ++i) {
      const float agreement = bit_at(bits, i) ? -added[i] : added[i];
      ASSERT_TRUE(i + padding < code.sent() ? agreement > 0 : agreement == 0) << name << ": " << i;
    }
  }
}

}  // namespace
}  // namespace ldpc::test
