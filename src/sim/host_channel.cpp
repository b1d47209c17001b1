// Loops over kernels/sim/channel.h that the compiler vectorises, once for each instruction set.
#include "sim/host_channel.hpp"

#include <algorithm>
#include <cstring>

#include "support/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/host_channel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ldpc::sim::HWY_NAMESPACE {

using kernel::u32;

/// Groups at a time. A fixed count leaves the vector loops no remainder.
constexpr u32 tile = 32;

template <u32 kind, u32 bits>
void transmit_groups(const GroupLayout& layout, const ChannelPoint point, std::uint64_t frame,
                     float* output) {
  constexpr bool binary = kind < kernel::group_symbol;
  const kernel::PoolRows rows =
      kernel::pool_rows(point, frame, kernel::label_row_length(layout.groups, bits));
  const kernel::Candidate* candidates = layout.candidates.data();
  const std::uint8_t* pool = layout.labels.data();
  for (u32 first = 0; first < layout.groups; first += tile) {
    const u32 count = std::min(tile, layout.groups - first);
    u32 labels[tile] = {};
    for (std::size_t lane = 0; lane < count; ++lane) {
      labels[lane] = kernel::label_of(pool + first, rows, layout.groups, bits, lane);
    }
    float xs[tile];
    float ys[tile];
    for (u32 lane = 0; !binary && lane < tile; ++lane) {
      xs[lane] = candidates[labels[lane]].x;
      ys[lane] = candidates[labels[lane]].y;
    }

    u32 words[4][tile];
    const auto keep = [&](u32 lane, const kernel::Words& random) {
      words[0][lane] = random.a;
      words[1][lane] = random.b;
      words[2][lane] = random.c;
      words[3][lane] = random.d;
    };
    const auto kept = [&](u32 lane) {
      return kernel::Words{words[0][lane], words[1][lane], words[2][lane], words[3][lane]};
    };
    for (u32 lane = 0; lane < tile; ++lane) keep(lane, kernel::draw(point, frame, first + lane));
    if (!binary && point.blocks_per_symbol != 0) {
      for (u32 lane = 0; lane < tile; ++lane) {
        keep(lane, kernel::with_block_fade(point, frame, first + lane, kept(lane)));
      }
    }

    float planes[bits][tile];
    for (u32 lane = 0; lane < tile; ++lane) {
      const kernel::Words random = kept(lane);
      float llrs[bits];
      if constexpr (binary) {
        kernel::binary_llrs(point, kind, random, labels[lane], llrs);
      } else {
        kernel::symbol_llrs(point, kind, bits, candidates, random, xs[lane], ys[lane], llrs);
      }
#pragma GCC unroll 8
      for (u32 bit = 0; bit < bits; ++bit) planes[bit][lane] = llrs[bit] * point.llr_scale;
    }

    for (u32 bit = 0; bit < bits; ++bit) {
      const u32 index = bit * layout.groups + first;
      if (binary && count == tile && index + tile <= layout.sent) {
        std::memcpy(output + index, planes[bit], sizeof(planes[bit]));
        continue;
      }
      for (u32 lane = 0; lane < count; ++lane) {
        const u32 position = binary ? index + lane : layout.positions[index + lane];
        if (position < layout.sent) output[position] = planes[bit][lane];
      }
    }
  }
}

/// Runs the loop of this kind whose size fits the layout, if there is one.
template <u32 kind, u32... sizes>
void transmit_if(const GroupLayout& layout, const ChannelPoint& point, std::uint64_t frame,
                 float* llrs) {
  if (layout.kind != kind) return;
  ((layout.bits == sizes ? transmit_groups<kind, sizes>(layout, point, frame, llrs) : void()), ...);
}

void transmit_frame(const GroupLayout& layout, const ChannelPoint& point, std::uint64_t frame,
                    float* llrs) {
  transmit_if<kernel::group_gaussian, kernel::binary_group_bits>(layout, point, frame, llrs);
  transmit_if<kernel::group_flipped, kernel::binary_group_bits>(layout, point, frame, llrs);
  transmit_if<kernel::group_erased, kernel::binary_group_bits>(layout, point, frame, llrs);
  transmit_if<kernel::group_symbol, 1, 2, 3, 4, 5, 6, 7, 8>(layout, point, frame, llrs);
  transmit_if<kernel::group_square_symbol, 4, 6, 8, 10>(layout, point, frame, llrs);
}

}  // namespace ldpc::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldpc::sim {

HWY_EXPORT(transmit_frame);

void transmit_on_host(const GroupLayout& layout, const ChannelPoint& point, std::uint64_t frame,
                      float* llrs) {
  HWY_DYNAMIC_DISPATCH(transmit_frame)(layout, point, frame, llrs);
}

}  // namespace ldpc::sim
#endif
