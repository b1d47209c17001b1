// Random numbers that are the same on every device and host. Division, square roots and library
// functions round differently from one to the next, so this file uses only integer operations,
// conversion, +, -, * and fma. Include a dialect first.
#pragma once

typedef struct {
  u32 a, b, c, d;
} Words;

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw.
INLINE Words philox(Words counter, u32 key_low, u32 key_high) {
  UNROLL for (u32 round = 0; round < 10; ++round) {
    const u64 first = (u64)counter.a * 0xd2511f53u;
    const u64 second = (u64)counter.c * 0xcd9e8d57u;
    counter.a = (u32)(second >> 32) ^ counter.b ^ (key_low + round * 0x9e3779b9u);
    counter.b = (u32)second;
    counter.c = (u32)(first >> 32) ^ counter.d ^ (key_high + round * 0xbb67ae85u);
    counter.d = (u32)first;
  }
  return counter;
}

// -2 ln(u) for a normal u in (0, 1], to a relative 2e-6.
INLINE float minus_two_log(float u) {
  // u = 2^exponent * (1 + f), with 1 + f from sqrt(1/2) to sqrt(2).
  const int exponent = (int)(float_bits(u) - 0x3f3504f3u) >> 23;
  const float f = bits_float(float_bits(u) - ((u32)exponent << 23)) - 1.0f;
  float series = fma(-0.237925008f, f, 0.373362541f);
  series = fma(series, f, -0.409927666f);
  series = fma(series, f, 0.498194426f);
  series = fma(series, f, -0.666290104f);
  series = fma(series, f, 1.00002229f);
  series = fma(series, f, -2.00000191f);
  return fma((float)exponent, -1.38629436f, series * f);
}

// To a relative 1e-6: two Newton steps on the inverse root, from a guess that halves the exponent.
INLINE float square_root(float x) {
  const float guess = bits_float(0x5f1ffff9u - (float_bits(x) >> 1));
  const float inverse = guess * fma(x * guess * guess, -0.703952009f, 1.68191391f);
  const float root = x * inverse;
  return root * fma(root * inverse, -0.5f, 1.5f);
}

// The length of a pair of standard Gaussians, from the low 31 bits of `coarse` and the low 12 of
// `fine`. The smallest uniform value is 2^-44, so it reaches 7.81.
INLINE float gaussian_radius(u32 coarse, u32 fine) {
  const float rest = fma((float)(int)(fine & 0xfffu), 0x1p-43f, 0x1p-44f);
  return square_root(minus_two_log(fma((float)(int)(coarse & 0x7fffffffu), 0x1p-31f, rest)));
}

INLINE float negated_by_top_bit(float value, u32 bits) {
  return bits_float(float_bits(value) ^ (bits & 0x80000000u));
}

typedef struct {
  float x, y;
} Pair;

// Two independent Gaussians of mean 0, by Box and Muller's method. The 21 bits that the radius
// leaves give the angle.
INLINE Pair gaussian_pair(u32 first, u32 second, float deviation) {
  const float radius = negated_by_top_bit(deviation * gaussian_radius(first, second), first);
  // In half turns, from -1/2 to 1/2; the radius's sign covers the other half of the circle.
  const float angle = fma((float)(int)(second >> 12), 0x1p-20f, 0x1p-21f - 0.5f);
  const float square = angle * angle;
  const float cosine =
      fma(fma(fma(-1.22211921f, square, 4.04128122f), square, -4.93393803f), square, 0.999993265f);
  const float sine_over_angle =
      fma(fma(fma(-0.554633737f, square, 2.54189801f), square, -5.16714287f), square, 3.14158201f);
  const Pair pair = {radius * cosine, radius * (angle * sine_over_angle)};
  return pair;
}
