#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

// Baseband frames and the transport packets in them: EN 302 307-1, clauses 5.1 and 5.2, and annex
// D.
namespace ldpc::dvbs2 {

inline constexpr std::size_t baseband_header_bytes = 10;
inline constexpr std::size_t packet_bytes = 188;
inline constexpr std::uint8_t sync_byte = 0x47;

/// It also descrambles.
void scramble_baseband(std::span<std::uint8_t> frame);
std::uint8_t crc8_of(std::span<const std::uint8_t> bytes);

/// What a receiver has to say, each kind of thing once.
class Warnings {
 public:
  enum class Kind {
    mirrored,
    very_low_snr,
    no_frames,
    wrong_gold,
    not_packets,
    other_streams,
    bad_packet
  };

  /// The text is only made the first time.
  template <typename Text>
  void give(Kind kind, const Text& text) {
    if (given_.insert(kind).second) lines.emplace_back(text());
  }

  std::vector<std::string> lines;

 private:
  std::set<Kind> given_;
};

/// Joins the data of baseband frames into transport packets. The first byte of each packet there is
/// the CRC of the one before, so a packet waits for it.
class PacketAssembler {
 public:
  PacketAssembler(std::optional<std::uint8_t> stream, std::vector<std::uint8_t>& output,
                  Warnings& warnings)
      : is_stream_chosen_(stream.has_value()),
        stream_(stream),
        output_(output),
        warnings_(warnings) {}

  void add(std::span<const std::uint8_t> frame);
  /// Frames are missing, or there will be no more.
  void interrupt();

 private:
  /// A packet may be followed by up to three bytes of timing, and a count of deleted null packets.
  static constexpr std::size_t longest_unit = packet_bytes + 4;

  [[nodiscard]] bool takes(std::span<const std::uint8_t> header);
  void emit_checked(std::span<const std::uint8_t> unit, std::uint8_t crc);
  void emit(std::span<const std::uint8_t> unit);

  bool is_stream_chosen_;
  std::optional<std::uint8_t> stream_;
  std::vector<std::uint8_t>& output_;
  Warnings& warnings_;
  std::size_t unit_bytes_ = packet_bytes;
  bool counts_nulls_ = false;
  /// The start of a unit, or all of it.
  std::vector<std::uint8_t> open_;
};

}  // namespace ldpc::dvbs2
