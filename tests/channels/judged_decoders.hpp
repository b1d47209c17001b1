#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "sim/real_channels.hpp"

namespace ldpc::test {

/// A test of each decoder that a user gets by one option, or by none.
using ForEachDecoder = testing::TestWithParam<sim::JudgedDecoder>;

inline std::string label_of(const testing::TestParamInfo<sim::JudgedDecoder>& info) {
  std::string label = info.param.name;
  std::ranges::replace(label, '-', '_');
  return label;
}

/// The frames of `k` bits in which two runs of packed messages differ.
inline int frames_differing(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b,
                            std::size_t k) {
  const std::size_t bytes = packed_size(k);
  int count = 0;
  for (std::size_t at = 0; at < a.size(); at += bytes) {
    count += std::ranges::equal(a.subspan(at, bytes), b.subspan(at, bytes)) ? 0 : 1;
  }
  return count;
}

}  // namespace ldpc::test

#define INSTANTIATE_FOR_EACH_DECODER(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(sim::judged_decoders), test::label_of)
