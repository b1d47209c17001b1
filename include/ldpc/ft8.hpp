#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ldpc/export.h"

/// The CRC-14 of FT8 and FT4. `info` is one frame of the code "ft8": 91 packed bits, in 12 bytes.
namespace ldpc::ft8 {

inline constexpr std::size_t payload_bits = 77;

/// Writes the CRC of the first 77 bits after them.
LDPC_API void append_crc(std::span<std::uint8_t> info);
/// Whether the CRC holds. False for the all-zero word, which is what silence decodes to.
/// Noise passes once in 16384 frames, so ask only of a frame that has converged.
LDPC_API bool crc_ok(std::span<const std::uint8_t> info);

}  // namespace ldpc::ft8
