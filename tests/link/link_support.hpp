#pragma once

#include <cstdint>
#include <fstream>
#include <iterator>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "ldpc/code.hpp"
#include "support/frames.hpp"
#include "support/test_data.hpp"

namespace ldpc::test {

using Bytes = std::vector<std::uint8_t>;

inline Bytes random_packed_bits(std::size_t bits, std::mt19937& random) {
  Bytes bytes(packed_size(bits));
  for (auto& byte : bytes) byte = static_cast<std::uint8_t>(random());
  bytes.back() &= 0xff << (8 * bytes.size() - bits);
  return bytes;
}

inline void flip(Bytes& bytes, std::size_t bit) { bytes.at(bit / 8) ^= 0x80 >> (bit % 8); }

inline Bytes bytes_of_hex(const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

/// The words of each line of a file of the test data, comments aside.
inline std::vector<std::vector<std::string>> table_in(const std::string& file) {
  std::ifstream in(data_folder() / file);
  std::vector<std::vector<std::string>> rows;
  for (std::string line; std::getline(in, line);) {
    if (line.empty() || line[0] == '#') continue;
    std::istringstream words(line);
    rows.emplace_back(std::istream_iterator<std::string>(words),
                      std::istream_iterator<std::string>());
  }
  EXPECT_FALSE(rows.empty()) << file;
  return rows;
}

}  // namespace ldpc::test
