#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "ldpc/dvbs2.hpp"
#include "ldpc/error.hpp"
#include "modem/constellation.hpp"

namespace ldpc::dvbs2 {

/// The same modulation among all that the project has.
constexpr modem::Modulation general_form(Modulation modulation) {
  if (modulation < Modulation::qpsk || modulation > Modulation::apsk32) {
    throw InputError("unknown modulation");
  }
  return static_cast<modem::Modulation>(static_cast<int>(modem::Modulation::qpsk) +
                                        static_cast<int>(modulation));
}

constexpr std::array<std::string_view, 4> names_of(Modulation /*any*/) {
  const auto all = names_of(modem::Modulation{});
  std::array<std::string_view, 4> names = {};
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = all.at(static_cast<std::size_t>(general_form(static_cast<Modulation>(i))));
  }
  return names;
}

}  // namespace ldpc::dvbs2
