#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "link/common/bch.hpp"
#include "link/dvbs2/frame_finder.hpp"
#include "link/dvbs2/framing.hpp"

namespace ldpc::dvbs2 {

inline constexpr std::size_t longest_word_bytes = 64800 / 8;
/// One chunk of frames is gathered, one is on the device, and one is delivered.
inline constexpr std::size_t chunk_places = 3;

/// A frame whose place, mode and channel are known.
struct FrameJob {
  const Framing* framing = nullptr;
  /// Its data and pilots.
  const void* symbols = nullptr;
  std::size_t count = 0;
  modem::SymbolChannel channel = {};
  double esn0 = 1;
  /// On a carrier: where it was found, and whether no frame of data is missing before it.
  FoundFrame found = {};
  bool continues = false;
};

/// A frame after the LDPC decoder.
struct DecodedWord {
  /// Null while the frame is undecoded.
  std::uint8_t* bits = nullptr;
  FrameStatus status = {};
  link::BchLimbs limbs = {};
};

}  // namespace ldpc::dvbs2
