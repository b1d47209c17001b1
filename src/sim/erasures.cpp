#include "sim/erasures.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "code/graph.hpp"
#include "sim/transmitter.hpp"

namespace ldpc::sim {
namespace {

using Rows = std::vector<std::vector<std::uint32_t>>;

bool peels(const Rows& rows, std::vector<bool> erased) {
  const auto is_erased = [&](std::uint32_t bit) -> bool { return erased[bit]; };
  for (bool has_filled = true; has_filled;) {
    has_filled = false;
    for (const auto& row : rows) {
      if (std::ranges::count_if(row, is_erased) != 1) continue;
      erased[*std::ranges::find_if(row, is_erased)] = false;
      has_filled = true;
    }
  }
  return std::find(erased.begin(), erased.end(), true) == erased.end();
}

/// A frame's indices, with its bursts in a random order.
std::vector<std::uint32_t> erasing_order(std::size_t length, std::size_t burst,
                                         std::mt19937& random) {
  std::vector<std::uint32_t> bursts((length + burst - 1) / burst);
  std::iota(bursts.begin(), bursts.end(), 0);
  std::ranges::shuffle(bursts, random);
  std::vector<std::uint32_t> order;
  for (const std::size_t number : bursts) {
    for (std::size_t at = number * burst; at < std::min((number + 1) * burst, length); ++at) {
      order.push_back(static_cast<std::uint32_t>(at));
    }
  }
  return order;
}

}  // namespace

ErasedFrames hardest_erasures(const Code& code, std::size_t frames, std::size_t burst) {
  const Transmitter transmitter(code, {.channel = Channel::bec, .axis = Axis::p});
  ChannelPoint clean = transmitter.channel_point(0);
  clean.gain = 1;
  ErasedFrames result{{}, std::vector<float>(frames * code.sent())};
  transmitter.transmit(clean, 0, frames, result.llrs.data());

  const Rows rows = code.rows();
  const std::vector<std::uint32_t>& bits = frame_layout_of(code).bits;
  std::mt19937 random;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    std::ranges::copy(transmitter.message(clean, frame), std::back_inserter(result.messages));
    const std::vector<std::uint32_t> order = erasing_order(bits.size(), burst, random);
    const auto peels_up_to = [&](const std::uint32_t& last) {
      std::vector<bool> erased(code.n());
      for (const std::uint32_t bit : code.punctured_positions()) erased[bit] = true;
      for (const std::uint32_t* at = order.data(); at <= &last; ++at) erased[bits[*at]] = true;
      return peels(rows, std::move(erased));
    };
    const auto end = std::ranges::partition_point(order, peels_up_to);
    for (auto at = order.begin(); at != end; ++at) result.llrs[frame * code.sent() + *at] = 0;
  }
  return result;
}

}  // namespace ldpc::sim
