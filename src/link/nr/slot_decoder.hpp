#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "gpu/runtime/device.hpp"
#include "ldpc/nr.hpp"
#include "link/nr/harq.hpp"
#include "link/nr/rate_matching.hpp"

namespace ldpc::nr {

/// A transport block whose sizes have been checked.
struct SlotEntry {
  RateMatching matching;
  const void* llrs = nullptr;
  /// Null without HARQ.
  SoftBits* soft = nullptr;
  /// The positions that earlier transmissions reached, and those that all reach.
  std::uint32_t earlier_reach = 0;
  std::uint32_t reach = 0;
  /// The code blocks of the entries before this one.
  std::uint32_t first_block = 0;

  [[nodiscard]] std::uint32_t coded_bits() const { return matching.coded_start(matching.blocks); }
  [[nodiscard]] std::uint32_t rows() const { return matching.rows_for(reach); }
  [[nodiscard]] Code code() const { return nr_code(matching.graph, matching.z, rows()); }
  /// Differs for each `code()`.
  [[nodiscard]] std::uint32_t code_key() const {
    return (matching.z * 64 + rows()) * 2 + matching.graph.number - 1;
  }
};

/// These keep every offset into a slot within 32 bits.
inline constexpr std::size_t most_slot_llrs = std::size_t{1} << 28;
inline constexpr std::size_t most_slot_blocks = std::size_t{1} << 15;

struct Slot {
  std::span<const SlotEntry> entries;
  std::size_t code_blocks = 0;
  LlrFormat format = LlrFormat::f32;
  /// Takes the caller's values to LLRs that are positive for a 0.
  float factor = 1;
};

/// The information bits of each code block start at a multiple of this.
inline constexpr std::size_t block_stride = packed_size(nr_bg1.max_block_bits());

/// For each code block of a slot. Valid until the next slot.
struct DecodedBlocks {
  const std::uint8_t* bits = nullptr;
  const FrameStatus* status = nullptr;
};

/// Recovers the rate, combines, scales and decodes. Both kinds give the same bits. The new sums of
/// HARQ count only once SoftBits::accept has been called.
class SlotDecoder {
 public:
  virtual ~SlotDecoder() = default;

  virtual DecodedBlocks decode(const Slot& slot) = 0;
  virtual std::shared_ptr<void> allocate_host(std::size_t bytes) = 0;
  [[nodiscard]] virtual std::string backend() const = 0;
};

std::unique_ptr<SlotDecoder> make_host_slot_decoder(const DecoderOptions& options,
                                                    const Execution& execution);
std::unique_ptr<SlotDecoder> make_device_slot_decoder(std::shared_ptr<gpu::Device> device,
                                                      const DecoderOptions& options,
                                                      Variant variant);

}  // namespace ldpc::nr
