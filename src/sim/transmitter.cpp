#include "sim/transmitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "ldpc/encoder.hpp"
#include "ldpc/error.hpp"
#include "sim/host_channel.hpp"
#include "support/names.hpp"

namespace ldpc::sim {
namespace {

constexpr std::uint32_t pool_size = std::uint32_t{kernel::pool_banks} * kernel::bank_rows;

double rate_of(const Code& code) {
  return static_cast<double>(code.k()) / static_cast<double>(code.sent());
}

ChannelPoint seeded(std::uint64_t seed, std::uint32_t stream) {
  ChannelPoint point{};
  point.seed_low = static_cast<std::uint32_t>(seed);
  point.seed_high = static_cast<std::uint32_t>(seed >> 32);
  point.stream = stream;
  point.llr_scale = 1;
  return point;
}

std::vector<std::uint8_t> pool_messages(const Code& code, std::uint64_t seed) {
  // A NaN's bits, which are no point's stream.
  const ChannelPoint source = seeded(seed, UINT32_MAX);
  const std::size_t bytes = packed_size(code.k());
  std::vector<std::uint8_t> messages;
  for (std::uint32_t row = 0; row < pool_size; ++row) {
    for (std::uint32_t byte = 0; byte < bytes; ++byte) {
      messages.push_back(static_cast<std::uint8_t>(kernel::draw(source, row, byte).a));
    }
    messages.back() &= static_cast<std::uint8_t>(0xff << (8 * bytes - code.k()));
  }
  return messages;
}

void check_link(const LinkSettings& link) {
  const bool binary_channel = link.channel == Channel::bsc || link.channel == Channel::bec;
  if (binary_channel != (link.axis == Axis::p)) {
    throw InputError(fmt::format("the points of channel {} are {}", name_of(link.channel),
                                 binary_channel ? "probabilities (p)" : "Eb/N0 or Es/N0 values"));
  }
  if (binary_channel && link.modulation != modem::Modulation::bpsk) {
    throw InputError(fmt::format("channel {} takes no modulation", name_of(link.channel)));
  }
  if (link.fading_blocks != 0 && link.channel != Channel::rayleigh) {
    throw InputError("fading blocks need the channel rayleigh");
  }
  if (bytes_per_llr(link.llr_format) == 2) throw InputError("a simulation's LLRs are f32 or i8");
  if (!(link.llr_scale >= 1e-20F && link.llr_scale <= 1e20F)) {
    throw InputError(
        fmt::format("the LLR scale must be from 1e-20 to 1e20, not {}", link.llr_scale));
  }
}

std::uint32_t kind_of(const LinkSettings& link) {
  if (link.channel == Channel::bsc) return kernel::group_flipped;
  if (link.channel == Channel::bec) return kernel::group_erased;
  if (link.modulation >= modem::Modulation::qam16) return kernel::group_square_symbol;
  // In AWGN, Gray QPSK is two BPSK channels.
  const bool apart = link.channel == Channel::awgn && link.modulation <= modem::Modulation::qpsk;
  return apart ? kernel::group_gaussian : kernel::group_symbol;
}

std::vector<std::uint32_t> bit_order(const Code& code, const LinkSettings& link) {
  if (link.interleaver == Interleaver::automatic) return modem::interleaver(link.modulation, code);
  return modem::column_interleaver(
      code.sent(), link.interleaver == Interleaver::nr ? bits_per_symbol(link.modulation) : 1);
}

void place_symbols(GroupLayout& layout, const Code& code, const LinkSettings& link) {
  const std::vector<std::uint32_t> order = bit_order(code, link);
  std::ranges::fill(layout.positions, layout.sent);
  for (std::size_t bit = 0; bit < order.size(); ++bit) {
    layout.positions[bit % layout.bits * layout.groups + bit / layout.bits] = order[bit];
  }

  const auto add = [&](float x, float y) {
    layout.candidates.push_back({x, y, 0.5F * (x * x + y * y)});
  };
  const auto points = modem::constellation(link.modulation, code);
  for (const auto& point : points) add(point.real(), point.imag());
  if (layout.kind != kernel::group_square_symbol) return;
  // In ascending order, the labels with no real bit set run through one axis's levels.
  for (std::size_t label = 0; label < points.size(); ++label) {
    if ((label & 0x2aa) == 0) add(points[label].imag(), 0);
  }
}

GroupLayout make_layout(const Code& code, const LinkSettings& link,
                        std::span<const std::uint8_t> messages) {
  GroupLayout layout{.kind = kind_of(link), .sent = static_cast<std::uint32_t>(code.sent())};
  const bool symbols = layout.kind >= kernel::group_symbol;
  if (symbols) layout.bits = static_cast<std::uint32_t>(modem::bits_per_symbol(link.modulation));
  layout.groups = (layout.sent + layout.bits - 1) / layout.bits;
  layout.positions.resize(std::size_t{layout.groups} * layout.bits);
  std::iota(layout.positions.begin(), layout.positions.end(), 0U);
  if (symbols) place_symbols(layout, code, link);
  if (link.fading_blocks > layout.groups) {
    throw InputError(fmt::format("a frame of {} symbols cannot have {} fading blocks",
                                 layout.groups, link.fading_blocks));
  }

  const std::size_t sent_bytes = packed_size(layout.sent);
  std::vector<std::uint8_t> sent(pool_size * sent_bytes);
  Encoder(code).encode(messages, sent);
  const std::size_t row_length = kernel::label_row_length(layout.groups, layout.bits);
  layout.labels.resize(pool_size * row_length);
  for (std::size_t row = 0; row < pool_size; ++row) {
    const std::uint8_t* word = &sent[row * sent_bytes];
    for (std::size_t group = 0; group < layout.groups; ++group) {
      unsigned label = 0;
      for (std::size_t bit = 0; bit < layout.bits; ++bit) {
        const std::uint32_t at = layout.positions[bit * layout.groups + group];
        label = 2 * label + (at < layout.sent ? (word[at / 8] >> (7 - at % 8)) & 1 : 0);
      }
      for (std::size_t byte = group; byte < row_length; byte += layout.groups, label >>= 8) {
        layout.labels[row * row_length + byte] = static_cast<std::uint8_t>(label);
      }
    }
  }
  return layout;
}

}  // namespace

void check_value(Axis axis, double value) {
  const double lowest = axis == Axis::p ? 0 : -100;
  const double highest = axis == Axis::p ? 1 : 100;
  if (!(value >= lowest && value <= highest)) {
    throw InputError(
        fmt::format("{} must be from {} to {}, not {}", name_of(axis), lowest, highest, value));
  }
}

double capacity_ebn0_db(const Code& code) {
  // Brännström's fit to the inverse of ten Brink's J function gives the variance of the LLRs.
  const double rate = std::min(rate_of(code), 0.999);
  const double variance = std::pow(-std::log2(1 - std::pow(rate, 1 / 1.1064)) / 0.3073, 1 / 0.8935);
  return 10 * std::log10(variance / (8 * rate));
}

Transmitter::Transmitter(const Code& code, const LinkSettings& link)
    : link_(link),
      rate_(rate_of(code)),
      message_bytes_(static_cast<std::uint32_t>(packed_size(code.k()))) {
  if (code.k() == 0) throw InputError("the code has no message bits to send");
  check_link(link);
  messages_ = pool_messages(code, link.seed);
  layout_ = make_layout(code, link, messages_);
}

ChannelPoint Transmitter::channel_point(double value) const {
  check_value(link_.axis, value);
  // Keyed by value, a point is the same alone as in any sweep. Adding 0 turns -0 into 0.
  ChannelPoint point = seeded(link_.seed, kernel::float_bits(static_cast<float>(value) + 0.0F));
  point.llr_scale = link_.llr_scale;
  if (link_.axis == Axis::p) {
    point.threshold = static_cast<std::uint32_t>(std::llround(value * 0x1p31));
    point.gain = link_.channel == Channel::bec ? std::numeric_limits<float>::infinity()
                                               : static_cast<float>(std::log((1 - value) / value));
    return point;
  }
  const auto bits = static_cast<double>(modem::bits_per_symbol(link_.modulation));
  const double esn0 = std::pow(10, value / 10) * (link_.axis == Axis::ebn0_db ? rate_ * bits : 1);
  if (layout_.kind == kernel::group_gaussian) {
    point.gain = static_cast<float>(4 * esn0 / bits);
    point.deviation = static_cast<float>(std::sqrt(8 * esn0 / bits));
  } else {
    point.gain = static_cast<float>(2 * esn0);
    point.deviation = static_cast<float>(std::sqrt(0.5 / esn0));
    point.fading = link_.channel == Channel::rayleigh ? 1 : 0;
    point.blocks_per_symbol =
        static_cast<float>(link_.fading_blocks) / static_cast<float>(layout_.groups);
  }
  return point;
}

void Transmitter::transmit(const ChannelPoint& point, std::uint64_t first_frame, std::size_t frames,
                           float* llrs) const {
  for (std::size_t frame = 0; frame < frames; ++frame) {
    transmit_on_host(layout_, point, first_frame + frame, llrs + frame * layout_.sent);
  }
}

LlrSpan Transmitter::delivered(std::span<float> llrs) const {
  if (link_.llr_format == LlrFormat::f32) return llrs;
  auto* const bytes = reinterpret_cast<std::int8_t*>(llrs.data());
  for (std::size_t i = 0; i < llrs.size(); ++i) {
    bytes[i] = static_cast<std::int8_t>(kernel::rounded_to_byte(llrs[i]));
  }
  return {bytes, llrs.size()};
}

std::vector<std::uint8_t> Transmitter::message(const ChannelPoint& point,
                                               std::uint64_t frame) const {
  const kernel::PoolRows rows = kernel::pool_rows(point, frame, message_bytes_);
  std::vector<std::uint8_t> message(message_bytes_);
  for (std::size_t byte = 0; byte < message.size(); ++byte) {
    message[byte] = static_cast<std::uint8_t>(kernel::pool_sum(messages_.data(), rows, byte));
  }
  return message;
}

std::uint32_t Transmitter::bit_errors(const ChannelPoint& point, std::uint64_t frame,
                                      const std::uint8_t* decoded) const {
  const kernel::PoolRows rows = kernel::pool_rows(point, frame, message_bytes_);
  const auto wrong_bits = [&](std::size_t byte) {
    return static_cast<std::uint8_t>(decoded[byte] ^
                                     kernel::pool_sum(messages_.data(), rows, byte));
  };
  // Most frames are right, and this loop vectorises where counting would not.
  std::uint8_t any = 0;
  for (std::size_t byte = 0; byte < message_bytes_; ++byte) any |= wrong_bits(byte);
  std::uint32_t count = 0;
  for (std::size_t byte = 0; any != 0 && byte < message_bytes_; ++byte) {
    count += std::popcount(wrong_bits(byte));
  }
  return count;
}

}  // namespace ldpc::sim
