#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "ldpc/llr.hpp"
#include "plan/engine.hpp"

namespace ldpc::test {

struct Decoded {
  std::vector<std::uint8_t> output;
  std::vector<FrameStatus> status;
};

Decoded decode_with(Engine& engine, const Plan& plan, LlrSpan llrs, std::size_t frames,
                    bool wants_status = true);
Decoded decode_by_reference(const Plan& plan, LlrSpan llrs);

/// Whether `got` is the start of `expected`. Posteriors of 0 and -0 are the same.
testing::AssertionResult is_same(const Plan& plan, const Decoded& got, const Decoded& expected);

}  // namespace ldpc::test
