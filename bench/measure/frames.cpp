#include "measure/frames.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "sim/threshold.hpp"
#include "sim/transmitter.hpp"

namespace ldpc::bench {
namespace {

/// A prime, so that repeats line up with no kernel's groups of frames.
constexpr std::size_t distinct_frames = 251;

std::int8_t to_steps(float llr) {
  return static_cast<std::int8_t>(
      std::copysign(std::clamp(std::abs(llr) + 0.5F, 1.0F, 127.0F), llr));
}

/// Truncates, within binary16's normal range.
Half to_half(float llr) {
  const auto bits = std::bit_cast<std::uint32_t>(std::clamp(std::abs(llr), 0x1p-14F, 65504.0F));
  return {static_cast<std::uint16_t>(((bits >> 13) - (112 << 10)) | (llr < 0 ? 0x8000 : 0))};
}

template <typename Convert>
void convert_into(std::uint8_t* bytes, const std::vector<float>& llrs, Convert convert) {
  for (const float llr : llrs) {
    const auto value = convert(llr);
    std::memcpy(bytes, &value, sizeof(value));
    bytes += sizeof(value);
  }
}

}  // namespace

Frames make_frames(const Code& code, std::size_t batch, double ebn0_db, LlrFormat format,
                   float byte_step) {
  const sim::Transmitter transmitter(code, {});
  const sim::ChannelPoint point = transmitter.channel_point(ebn0_db);
  const std::size_t sent = code.sent();
  std::vector<float> llrs(sent);

  Frames frames{std::min(batch, distinct_frames), {}, {}};
  frames.llr_bytes.resize(frames.count * sent * bytes_per_llr(format));
  for (std::size_t frame = 0; frame < frames.count; ++frame) {
    std::ranges::copy(transmitter.message(point, frame), std::back_inserter(frames.messages));
    transmitter.transmit(point, frame, 1, llrs.data());
    std::uint8_t* bytes = &frames.llr_bytes[frame * sent * bytes_per_llr(format)];
    if (format == LlrFormat::f32) std::memcpy(bytes, llrs.data(), sent * sizeof(float));
    if (format == LlrFormat::f16) convert_into(bytes, llrs, to_half);
    if (format == LlrFormat::i16) {
      convert_into(bytes, llrs, [](float llr) {
        return static_cast<std::int16_t>(std::clamp(64 * llr, -32767.0F, 32767.0F));
      });
    }
    if (format == LlrFormat::i8) {
      convert_into(bytes, llrs, [=](float llr) { return to_steps(llr / byte_step); });
    }
  }
  return frames;
}

double easy_ebn0_db(const Code& code) {
  const double margin = 2.5 + 25 / std::sqrt(static_cast<double>(code.k()));
  return std::round(10 * (sim::capacity_ebn0_db(code) + margin)) / 10;
}

}  // namespace ldpc::bench
