// Sum-product on the chance that a hard decision is wrong. Unlike tanh, that chance keeps its
// precision at any LLR.
#pragma once

// Below this, a magnitude is the rounding error of a chance of one half.
#define SMALLEST_MAGNITUDE 1e-6f

INLINE float chance_wrong(Word value, const Constants* constants) {
  return 1 / (1 + exp(fmin(fabs(bits_float(value)), bits_float(constants->cap))));
}

INLINE float chance_one_wrong(float a, float b) { return fma(b, fma(-2.0f, a, 1.0f), a); }

INLINE void find_messages(const Word* values, Word* messages, int degree, bool last_is_capped,
                          const Constants* constants) {
  // First each message holds the chance that the later edges' parity is wrong.
  float later = 0;
  Word parity = 0;
  UNROLL for (int edge = degree - 1; edge >= 0; --edge) {
    messages[edge] = float_bits(later);
    later = chance_one_wrong(later, chance_wrong(values[edge], constants));
    parity ^= values[edge];
  }
  float earlier = 0;
  FOR_EACH_EDGE(edge, degree) {
    const float wrong = chance_one_wrong(earlier, bits_float(messages[edge]));
    const float magnitude = fmin(log((1 - wrong) / wrong), bits_float(constants->cap));
    const Word result = magnitude < SMALLEST_MAGNITUDE ? 0 : float_bits(magnitude);
    messages[edge] = shape(result, constants) | ((parity ^ values[edge]) & SIGN_BITS);
    earlier = chance_one_wrong(earlier, chance_wrong(values[edge], constants));
  }
}
