#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ldpc/code.hpp"
#include "sim/host_dialect.hpp"
#include "sim/settings.hpp"

namespace ldpc::sim {

using kernel::ChannelPoint;

/// The sent bits as kernels/sim/channel.h takes them.
struct GroupLayout {
  std::uint32_t kind = kernel::group_gaussian;
  /// In a group.
  std::uint32_t bits = kernel::binary_group_bits;
  /// In a frame.
  std::uint32_t groups = 0;
  std::uint32_t sent = 0;
  /// The frame index of bit b of group g, at `b * groups + g`. From `sent` on, a bit is padding.
  std::vector<std::uint32_t> positions = {};
  /// For each row of the pool, each group's bits.
  std::vector<std::uint8_t> labels = {};
  std::vector<kernel::Candidate> candidates = {};
};

/// Any frame of any point, from its index alone. Immutable, so threads may share it.
class Transmitter {
 public:
  /// Throws InputError for settings that do not fit together.
  Transmitter(const Code& code, const LinkSettings& link);

  /// Throws InputError for a value out of range.
  [[nodiscard]] ChannelPoint channel_point(double value) const;

  /// Writes `sent` LLRs for each frame.
  void transmit(const ChannelPoint& point, std::uint64_t first_frame, std::size_t frames,
                float* llrs) const;
  /// What the decoder gets of those: themselves, or bytes that take their place.
  [[nodiscard]] LlrSpan delivered(std::span<float> llrs) const;
  /// The packed message that a frame carries.
  [[nodiscard]] std::vector<std::uint8_t> message(const ChannelPoint& point,
                                                  std::uint64_t frame) const;
  [[nodiscard]] std::uint32_t bit_errors(const ChannelPoint& point, std::uint64_t frame,
                                         const std::uint8_t* decoded) const;

  [[nodiscard]] std::size_t message_bytes() const { return message_bytes_; }
  [[nodiscard]] const LinkSettings& link() const { return link_; }
  [[nodiscard]] const GroupLayout& layout() const { return layout_; }
  /// The packed message of each row of the pool.
  [[nodiscard]] const std::vector<std::uint8_t>& messages() const { return messages_; }

 private:
  LinkSettings link_;
  double rate_;
  std::uint32_t message_bytes_;
  std::vector<std::uint8_t> messages_;
  GroupLayout layout_;
};

/// Throws InputError unless a point of this axis may have the value.
void check_value(Axis axis, double value);

/// The Eb/N0 in dB at which BPSK's capacity is the code's rate, to about 0.1 dB.
double capacity_ebn0_db(const Code& code);

}  // namespace ldpc::sim
