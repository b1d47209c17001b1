#include "ldpc/ft8.hpp"

#include <gtest/gtest.h>

#include "ldpc/error.hpp"
#include "link_support.hpp"

namespace ldpc::test {
namespace {

TEST(Ft8, TheCrcIsReproducedAndCatchesEveryFlip) {
  // A lone last payload bit leaves x^19 modulo the polynomial.
  std::uint32_t crc = 1;
  for (int power = 0; power < 19; ++power) crc = crc << 1 ^ ((crc & 0x2000) != 0 ? 0x6757 : 0);
  Bytes info(12);
  EXPECT_FALSE(ft8::crc_ok(info));
  flip(info, 76);
  ft8::append_crc(info);
  EXPECT_EQ((info[9] << 16 | info[10] << 8 | info[11]) >> 5, 1 << 14 | crc);
  EXPECT_TRUE(ft8::crc_ok(info));
  for (std::size_t bit = 0; bit < 91; ++bit) {
    Bytes damaged = info;
    flip(damaged, bit);
    EXPECT_FALSE(ft8::crc_ok(damaged)) << bit;
  }
  EXPECT_THROW(ft8::crc_ok(Bytes(11)), InputError);
}

TEST(Ft8, KnownWordsPass) {
  SKIP_WITHOUT_TEST_DATA();
  for (const auto& row : table_in("vectors/ft8.txt")) {
    EXPECT_TRUE(ft8::crc_ok(bytes_of_hex(row[1])));
  }
}

}  // namespace
}  // namespace ldpc::test
