#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "ldpc/code.hpp"
#include "ldpc/error.hpp"

namespace ldpc::test {

using Bytes = std::vector<std::uint8_t>;
using Rows = std::vector<std::vector<std::uint32_t>>;

/// Encodes random messages, and checks the codewords against H and the message positions.
void expect_valid_encoder(const Code& code, std::size_t frames);

/// The decoders would see the same layers, in the same order.
void expect_same_graph(const Code& found, const Code& expected);

/// The message of the InputError that `action` throws.
template <typename Action>
std::string input_error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace ldpc::test

#define EXPECT_REFUSED(statement, text)           \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text, \
                      ldpc::test::input_error_of([&] { static_cast<void>(statement); }))
