#include "support/hard_cases.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "support/frames.hpp"

namespace ldpc::test {

std::vector<float> uneven_frames(const Code& code, std::size_t frames) {
  std::vector<float> llrs = noisy_frames(code, frames, 30).llrs;
  std::mt19937 random(frames);
  std::normal_distribution<float> noise;
  for (std::size_t i = 0; i < llrs.size(); ++i) {
    const float sigma = 0.2F + 0.13F * static_cast<float>((i / code.sent() + 3) % 7);
    llrs[i] = 2 * (std::copysign(1.0F, llrs[i]) + sigma * noise(random)) / (sigma * sigma);
  }
  return llrs;
}

std::vector<float> two_level_frames(const Code& code, std::size_t frames) {
  std::vector<float> llrs = noisy_frames(code, frames, 30).llrs;
  std::mt19937 random(frames);
  std::normal_distribution<float> noisy(2, 1.4F);
  const double rate = static_cast<double>(code.k()) / static_cast<double>(code.sent());
  for (std::size_t i = 0; i < llrs.size(); ++i) {
    const std::size_t kind = i / code.sent() % 4;
    const double place = static_cast<double>(i % code.sent()) / static_cast<double>(code.sent());
    const double chance = std::generate_canonical<double, 32>(random);
    float size = noisy(random);
    if (kind == 0 && place > 1 - 1.4 * rate) size = 1000;
    if (kind == 1) size = chance < 0.75 * (1 - rate) ? 0 : 7;
    if (kind == 2) size = chance < 0.7 * (1 - rate) ? (size - 2) / 1000 : 2 * size;
    llrs[i] = std::copysign(1.0F, llrs[i]) * size;
  }
  return llrs;
}

std::vector<std::int8_t> bytes_of_floats(const std::vector<float>& llrs) {
  std::vector<std::int8_t> bytes;
  for (const float llr : llrs) {
    bytes.push_back(static_cast<std::int8_t>(std::lrint(std::fmin(std::fmax(llr, -128), 127))));
  }
  return bytes;
}

Code tangled_code(std::uint32_t z, std::size_t unchecked_columns) {
  constexpr std::uint32_t rows = 4;
  constexpr std::uint32_t shared_columns = 6;
  std::mt19937 random(z);
  std::vector<Block> blocks;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < shared_columns; ++column) {
      std::set<std::uint32_t> shifts;
      const std::uint32_t count = column == row ? 1 + row % 3 : random() % 3 % 2 + (column > 3);
      for (std::uint32_t i = 0; i < count; ++i) shifts.insert(random() % 4 == 0 ? 0 : random() % z);
      for (const std::uint32_t shift : shifts) blocks.push_back({row, column, shift});
    }
    if (row % 2 == 1) blocks.push_back({row, shared_columns + row / 2, row % z});
  }
  return Code::from_blocks(z, rows, shared_columns + rows / 2 + unchecked_columns, blocks);
}

Code code_with_degrees(const std::vector<std::uint32_t>& degrees) {
  const std::uint32_t n = std::ranges::max(degrees) + 16;
  std::vector<std::vector<std::uint32_t>> rows;
  for (const std::uint32_t degree : degrees) {
    const std::uint32_t first = rows.size() * 7 % (n - degree);
    rows.emplace_back();
    for (std::uint32_t i = 0; i < degree; ++i) rows.back().push_back(first + i);
  }
  return Code::from_rows(n, rows);
}

std::vector<std::int8_t> tying_frames(const Code& code, std::size_t frames) {
  constexpr std::array<std::int8_t, 9> values = {-128, -30, -2, 0, 1, 2, 17, 30, 127};
  std::mt19937 random(1);
  std::vector<std::int8_t> llrs(frames * code.sent());
  for (std::size_t i = 0; i < llrs.size(); ++i) {
    const std::size_t lowest = i / code.sent() % values.size();
    llrs[i] = values.at(lowest + random() % (values.size() - lowest));
  }
  return llrs;
}

WildFrames wild_frames(const Code& code) {
  WildFrames frames;
  std::mt19937 random(1);
  for (std::size_t i = 0; i < (65536 / code.sent() + 1) * code.sent(); ++i) {
    frames.halves.push_back({static_cast<std::uint16_t>(i)});
    frames.bytes.push_back(static_cast<std::int8_t>(random()));
    frames.floats.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
  }
  return frames;
}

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

}  // namespace ldpc::test
