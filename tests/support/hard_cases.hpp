#pragma once

#include <cstdint>
#include <vector>

#include "ldpc/code.hpp"
#include "ldpc/llr.hpp"

// Codes and frames that reach the corners of a decoder.
namespace ldpc::test {

/// Block rows with repeated columns and equal shifts, some of them ending in a degree-1 column.
Code tangled_code(std::uint32_t z, std::size_t unchecked_columns = 1);

/// One check of each degree, on overlapping columns.
Code code_with_degrees(const std::vector<std::uint32_t>& degrees);

/// Random codewords at mixed noise levels, so that neighbours finish far apart.
std::vector<float> uneven_frames(const Code& code, std::size_t frames);

/// Random codewords whose bits are in turn far stronger or far weaker than the rest, in shares that
/// mislead the front end. Some frames are erased instead.
std::vector<float> two_level_frames(const Code& code, std::size_t frames);

/// Rounded and clipped.
std::vector<std::int8_t> bytes_of_floats(const std::vector<float>& llrs);

/// Few values, so that ties, zeros and the extremes are common.
std::vector<std::int8_t> tying_frames(const Code& code, std::size_t frames);

/// Every half, every byte, and floats of every exponent, subnormals and NaN included.
struct WildFrames {
  std::vector<Half> halves;
  std::vector<std::int8_t> bytes;
  std::vector<float> floats;
};

WildFrames wild_frames(const Code& code);

/// Block rows of the given degrees, repeated. Every third ends in a column of its own.
Code ragged_code(std::uint32_t z, std::uint32_t rows, std::uint32_t shared_columns,
                 const std::vector<std::uint32_t>& degrees);

}  // namespace ldpc::test
