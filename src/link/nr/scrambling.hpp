#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ldpc::nr {

/// Appends whole words with at least `bits` of the sequence of TS 38.211, clause 5.2.1, the first
/// in the lowest bit. Throws InputError for a `c_init` of over 31 bits.
void append_scrambling(std::uint32_t c_init, std::size_t bits, std::vector<std::uint64_t>& words);

}  // namespace ldpc::nr
