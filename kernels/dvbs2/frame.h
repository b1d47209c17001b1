// What the host and the devices agree on about a frame of DVB-S2 symbols.
#pragma once

#define MOST_SYMBOL_BITS 8

// Pilots, if there are any, follow each run of data but the last.
#define DATA_RUN 1440
#define PILOT_RUN 36

// QPSK's LLRs are linear. 8PSK takes the likeliest point for each bit's value, which loses about
// 0.02 dB; APSK would lose ten times that, and sums the likelihoods.
#define DEMAP_QPSK 0
#define DEMAP_8PSK 1
#define DEMAP_EXACTLY 2

typedef struct {
  float x, y, energy;
} Point;

// How a mode's symbols make a frame of LLRs.
typedef struct {
  u32 method;
  u32 bits;
  // The symbols that carry the code's bits, and those bits.
  u32 rows;
  u32 length;
  // Where the column of each bit of a label starts, from the lowest bit. QPSK has none.
  u32 starts[MOST_SYMBOL_BITS];
} SymbolLayout;

typedef struct {
  // The matrix that undoes the gain, the phase and any mirroring.
  float from_re[2];
  float from_im[2];
  // Es/N0 times log2(e).
  float sharpness;
  // Of a symbol that is no impulse.
  float largest_power;
  u32 has_pilots;
  u32 is_scrambled;
} SymbolChannel;

typedef struct {
  SymbolLayout layout;
  SymbolChannel channel;
  u32 first_symbol;
  u32 first_point;
} DemapJob;

// A word's BCH remainder, from its highest power, with 64 more bits on top that are not yet
// reduced.
typedef struct {
  u32 parts[8];
} BchSum;
