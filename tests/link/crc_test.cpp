#include "link/common/crc.hpp"

#include <gtest/gtest.h>

// The list of instruction sets comes before Highway.
// clang-format off
#include "cpu/isa.hpp"
#include <hwy/targets.h>
// clang-format on

#include "link_support.hpp"

namespace ldpc::test {
namespace {

TEST(Crc, EveryInstructionSetDividesAsAShiftRegisterDoes) {
  std::mt19937 random;
  const Bytes data = random_packed_bits(4000, random);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const std::uint32_t polynomial : {0x6757, 0x11021, 0x1864cfb, 0x1800063}) {
      const link::Crc crc(polynomial);
      const auto head = crc.divide(data.data(), 40);
      std::uint32_t shifted = 0;
      for (std::size_t bits = 1; bits <= 8 * data.size(); ++bits) {
        shifted = shifted << 1 ^ (bit_at(data, bits - 1) ? 1U << crc.bits() : 0);
        if (shifted >> crc.bits() != 0) shifted ^= polynomial;
        if (bits < 40) continue;
        ASSERT_EQ(crc.divide(&data[5], bits - 40, head)[0] >> (32 - crc.bits()), shifted)
            << hwy::TargetName(target) << ", " << bits << " bits";
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace ldpc::test
