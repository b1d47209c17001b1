#include "gpu/kernel/words.hpp"

#include <bit>

namespace ldpc::gpu {

std::string instructions_header(const Limits& limits) {
  return limits.profile().has_ptx ? "ptx.h" : "no_ptx.h";
}

std::size_t frames_per_word(const Limits& limits, const Plan& plan) {
  return limits.profile().has_ptx && plan.arithmetic != Arithmetic::f32 ? 2 : 1;
}

bool scales_bytes(const Plan& plan) {
  return plan.arithmetic != Arithmetic::f32 && plan.numbers.llr_step == 0;
}

bool reads_caller_frames(const Plan& plan) {
  return plan.is_second_try && plan.rule != Rule::sum_product;
}

Constants constants_of(const Limits& limits, const Plan& plan) {
  const Numbers& numbers = plan.numbers;
  const bool halves = frames_per_word(limits, plan) == 2;
  const auto word = [&](float value) {
    return halves ? static_cast<u32>(value) * 0x10001U : std::bit_cast<u32>(value);
  };
  // A whole number of 256ths is exact as a half, whose exponent has a bias smaller by 112.
  const u32 scale = std::bit_cast<u32>(numbers.scale);
  return {.scale = halves ? ((scale >> 13) - (112 << 10)) * 0x10001U : scale,
          .offset = word(numbers.offset),
          .cap = word(numbers.cap),
          .correction = word(numbers.correction),
          .input_limit = word(numbers.input_limit),
          .leaf_limit = word(numbers.leaf_limit)};
}

}  // namespace ldpc::gpu
