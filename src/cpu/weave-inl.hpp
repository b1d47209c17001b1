// Interleaves rows of values, and takes them apart again.
//
// A tile is one vector from each of a few rows. Zipping the first half of its vectors with the
// second rotates the bits of each value's (row, lane) index by one, within each 16-byte block. So
// log2(rows) zips interleave the rows, and log2(lanes of a block) more undo that.

#if defined(LDPC_CPU_WEAVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LDPC_CPU_WEAVE_INL
#undef LDPC_CPU_WEAVE_INL
#else
#define LDPC_CPU_WEAVE_INL
#endif

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ldpc::cpu::HWY_NAMESPACE {

inline constexpr std::size_t block_bytes = 16;
template <typename T>
inline constexpr std::size_t block_lanes = block_bytes / sizeof(T);

/// A vector whose 16-byte blocks lie `stride` apart.
template <typename D>
HWY_INLINE hn::Vec<D> load_blocks(D tag, const std::byte* from, std::size_t stride) {
  constexpr std::size_t blocks = hn::MaxLanes(D()) / block_lanes<hn::TFromD<D>>;
  if constexpr (blocks == 1) {
    return hn::LoadU(tag, reinterpret_cast<const hn::TFromD<D>*>(from));
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_blocks(half, from + blocks / 2 * stride, stride),
                       load_blocks(half, from, stride));
  }
}

template <typename V>
HWY_INLINE void store_blocks(V v, std::byte* to, std::size_t stride) {
  if constexpr (sizeof(V) == block_bytes) {
    store(v, to);
  } else {
    const hn::Half<hn::DFromV<V>> half;
    store_blocks(hn::LowerHalf(half, v), to, stride);
    store_blocks(hn::UpperHalf(half, v), to + sizeof(V) / block_bytes / 2 * stride, stride);
  }
}

/// Zips log2(`span`) times.
template <std::size_t span, typename V, std::size_t rows>
HWY_INLINE std::array<V, rows> zip(const std::array<V, rows>& tile) {
  if constexpr (span == 1) {
    return tile;
  } else {
    std::array<V, rows> zipped;  // NOLINT(*-member-init)
#pragma GCC unroll 8
    for (std::size_t i = 0; i < rows / 2; ++i) {
      zipped[2 * i] = hn::InterleaveLower(hn::DFromV<V>(), tile[i], tile[i + rows / 2]);
      zipped[2 * i + 1] = hn::InterleaveUpper(hn::DFromV<V>(), tile[i], tile[i + rows / 2]);
    }
    return zip<span / 2>(zipped);
  }
}

/// Tiles at the far edges overlap their neighbours.
template <typename T, bool apart, std::size_t rows = block_lanes<T>>
void transpose(const Weave& shared, const std::byte* from, std::byte* to) {
  const Weave weave = shared;
  if constexpr (rows > 2) {
    if (weave.row_count < rows) return transpose<T, apart, rows / 2>(weave, from, to);
  }
  const std::size_t block_stride = weave.row_count * block_bytes;
  const std::size_t vector_stride = block_stride / rows;
  for (std::size_t next_value = 0; next_value < weave.length; next_value += lanes<T>) {
    const std::size_t value = HWY_MIN(next_value, weave.length - lanes<T>);
    for (std::size_t next_row = 0; next_row < weave.row_count; next_row += rows) {
      if ((weave.wanted >> (next_row % 64)) % (1U << rows) == 0) continue;
      const std::size_t row = HWY_MIN(next_row, weave.row_count - rows);
      const std::size_t in_rows = row * weave.row_stride + value * sizeof(T);
      const std::size_t woven = (value * weave.row_count + row) * sizeof(T);
      std::array<Vec<T>, rows> tile;  // NOLINT(*-member-init)
#pragma GCC unroll 16
      for (std::size_t i = 0; i < rows; ++i) {
        tile[i] = apart ? load_blocks(Tag<T>(), from + woven + i * vector_stride, block_stride)
                        : load<T>(from + in_rows + i * weave.row_stride);
      }
      tile = zip<(apart ? block_lanes<T> : rows)>(tile);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < rows; ++i) {
        if constexpr (apart) {
          store(tile[i], to + in_rows + i * weave.row_stride);
        } else {
          store_blocks(tile[i], to + woven + i * vector_stride, block_stride);
        }
      }
    }
  }
}

}  // namespace ldpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
