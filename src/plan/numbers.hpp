#pragma once

#include <cstdint>

#include "plan/plan.hpp"
#include "plan/tuning.hpp"

namespace ldpc {

/// Turns options, already checked for range, into the constants of docs/arithmetic.md. Throws
/// InputError if they leave no room for a message.
Numbers resolve_numbers(const DecoderOptions& options, const Tuning& tuning,
                        std::uint32_t largest_column_degree);

/// Those of the second try that follows a pass with this rule and these numbers.
Numbers second_try_numbers(Rule rule, const Numbers& first, const Tuning& tuning);

/// To an odd number of 256ths, as `i16` and `i8` need it; 1 stays 1.
float rounded_scale(float scale);

/// Lowers the leaf limit to what a check with this weight can overrule. Throws InputError if that
/// is nothing.
void limit_leaves(const DecoderOptions& options, const Weight& weight, Numbers& numbers);

}  // namespace ldpc
