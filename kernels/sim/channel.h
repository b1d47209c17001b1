// From sent bits to LLRs. A frame is cut into groups, and each group takes one draw of Philox.
// The device kernels and the host's vector loops both compile this. Include a dialect first.
#pragma once

#include "sim/random.h"

// A codeword is the sum of one row from each bank of a pool of random codewords.
enum { pool_banks = 3, bank_rows = 32 };

// What a group is.
enum {
  // Four bits that cross the channel apart: BPSK or QPSK in AWGN, flipped, or erased.
  group_gaussian,
  group_flipped,
  group_erased,
  // One symbol, demapped over the whole constellation.
  group_symbol,
  // One square QAM symbol, demapped axis by axis: its even bits from I, its odd bits from Q.
  group_square_symbol
};

enum { binary_group_bits = 4, most_group_bits = 10 };

// One point of a curve.
typedef struct {
  u32 seed_low, seed_high;
  // Keeps the points' random numbers apart.
  u32 stream;
  // The chance of a flip or an erasure, times 2^31.
  u32 threshold;
  // The mean LLR of a 0 and its deviation; for symbols, 1 / variance and the noise's deviation.
  float gain, deviation;
  u32 fading;
  // The share of a fading block that one symbol is, or 0 to fade each by itself.
  float blocks_per_symbol;
  // Multiplies the true LLRs.
  float llr_scale;
} ChannelPoint;

INLINE Words draw(ChannelPoint point, u64 frame, u32 group) {
  const Words counter = {group, point.stream, (u32)frame, (u32)(frame >> 32)};
  return philox(counter, point.seed_low, point.seed_high);
}

// Where a frame's three rows start, in a pool whose rows have this length.
typedef struct {
  u32 first, second, third;
} PoolRows;

INLINE PoolRows pool_rows(ChannelPoint point, u64 frame, u32 length) {
  const Words random = draw(point, frame, 0xffffffffu);
  const PoolRows rows = {(random.a % bank_rows) * length,
                         (random.b % bank_rows + bank_rows) * length,
                         (random.c % bank_rows + 2 * bank_rows) * length};
  return rows;
}

INLINE u32 pool_sum(GLOBAL const u8* pool, PoolRows rows, u64 index) {
  return (pool + rows.first)[index] ^ (pool + rows.second)[index] ^ (pool + rows.third)[index];
}

// A row of labels has a byte for each of its groups, and then a second for the bits past eight.
INLINE u32 label_row_length(u32 groups, u32 bits) { return bits > 8 ? 2 * groups : groups; }

INLINE u32 label_of(GLOBAL const u8* labels, PoolRows rows, u32 groups, u32 bits, u64 group) {
  const u32 low = pool_sum(labels, rows, group);
  return bits > 8 ? low | pool_sum(labels, rows, groups + group) << 8 : low;
}

// An LLR as a receiver of bytes has it. Adding 1.5 * 2^23 rounds to an integer.
INLINE float rounded_to_byte(float llr) {
  const float limited = llr < -127.0f ? -127.0f : llr > 127.0f ? 127.0f : llr;
  return limited + 12582912.0f - 12582912.0f;
}

INLINE float binary_llr(ChannelPoint point, u32 kind, u32 sign, u32 random, float noise) {
  const float clean = negated_by_top_bit(point.gain, sign);
  if (kind == group_gaussian) return clean + noise;
  const float struck = kind == group_flipped ? -clean : 0.0f;
  return (int)(random >> 1) <= (int)(point.threshold - 1) ? struck : clean;
}

// `label` holds the group's bits, the first one highest.
INLINE void binary_llrs(ChannelPoint point, u32 kind, Words random, u32 label, float* llrs) {
  const Pair early = gaussian_pair(random.a, random.b, point.deviation);
  const Pair late = gaussian_pair(random.c, random.d, point.deviation);
  llrs[0] = binary_llr(point, kind, label << 28, random.a, early.x);
  llrs[1] = binary_llr(point, kind, label << 29, random.b, early.y);
  llrs[2] = binary_llr(point, kind, label << 30, random.c, late.x);
  llrs[3] = binary_llr(point, kind, label << 31, random.d, late.y);
}

// A constellation point, with half its energy.
typedef struct {
  float x, y, half_energy;
} Candidate;

INLINE void demap_least(const float* costs, u32 bits, float* llrs, u32 stride) {
  UNROLL for (u32 bit = 0; bit < bits; ++bit) {
    float least[2] = {0x1p120f, 0x1p120f};
    UNROLL for (u32 label = 0; label < 1u << bits; ++label) {
      const u32 value = label >> (bits - 1 - bit) & 1;
      least[value] = costs[label] < least[value] ? costs[label] : least[value];
    }
    llrs[bit * stride] = least[1] - least[0];
  }
}

// Max-log LLRs, written `stride` apart. A candidate costs its squared distance over twice the
// variance, less the part that all share.
INLINE void demap(GLOBAL const Candidate* candidates, u32 bits, float x, float y,
                  float energy_weight, float* llrs, u32 stride) {
  // With the labels in a table, the least of each row and of each column serve all their bits.
  const u32 low_bits = bits / 2;
  float of_row[16];
  float of_column[16];
  UNROLL for (u32 row = 0; row < 1u << (bits - low_bits); ++row) {
    UNROLL for (u32 column = 0; column < 1u << low_bits; ++column) {
      GLOBAL const Candidate* const candidate = candidates + (row << low_bits | column);
      const float cost =
          fma(-x, candidate->x, fma(-y, candidate->y, energy_weight * candidate->half_energy));
      of_row[row] = column == 0 || cost < of_row[row] ? cost : of_row[row];
      of_column[column] = row == 0 || cost < of_column[column] ? cost : of_column[column];
    }
  }
  demap_least(of_row, bits - low_bits, llrs, stride);
  demap_least(of_column, low_bits, llrs + (bits - low_bits) * stride, stride);
}

// A symbol's random words, with the two that make its fade replaced by its block's.
INLINE Words with_block_fade(ChannelPoint point, u64 frame, u32 symbol, Words random) {
  const u32 block = (u32)(int)(((float)(int)symbol + 0.5f) * point.blocks_per_symbol);
  const Words shared = draw(point, frame, 0x80000000u + block);
  const Words mixed = {random.a, random.b, shared.c, shared.d};
  return mixed;
}

// `candidates` holds the points by label; for a square symbol, the levels of one axis follow.
// The receiver knows the fade, so only its size matters.
INLINE void symbol_llrs(ChannelPoint point, u32 kind, u32 bits, GLOBAL const Candidate* candidates,
                        Words random, float sent_x, float sent_y, float* llrs) {
  const Pair noise = gaussian_pair(random.a, random.b, point.deviation);
  const float rayleigh = 0.707106781f * gaussian_radius(random.c, random.d);
  // A blend and no choice, which would keep a host compiler from vectorising.
  const float fade = fma((float)(int)point.fading, rayleigh, (float)(int)(1 - point.fading));
  const float weight = fade * point.gain;
  const float x = weight * fma(fade, sent_x, noise.x);
  const float y = weight * fma(fade, sent_y, noise.y);
  if (kind == group_symbol) {
    demap(candidates, bits, x, y, weight * fade, llrs, 1);
  } else {
    demap(candidates + (1u << bits), bits / 2, x, 0.0f, weight * fade, llrs, 2);
    demap(candidates + (1u << bits), bits / 2, y, 0.0f, weight * fade, llrs + 1, 2);
  }
}
