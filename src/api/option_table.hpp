#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ldpc/code.hpp"
#include "ldpc/error.hpp"
#include "ldpc/options.hpp"
#include "support/names.hpp"

// Options by name, for the bindings: a new option then changes no signature of theirs.
namespace ldpc {

struct DecoderSettings {
  DecoderOptions options;
  Execution execution;
};

struct StreamSettings : DecoderSettings {
  std::optional<std::uint32_t> max_latency_us = std::nullopt;
  std::size_t capacity = 0;
};

/// The value of an enum that `names_of` spells as `text`.
template <typename Enum>
Enum value_named(std::string_view option, std::string_view text) {
  std::string choices;
  int index = 0;
  for (const std::string_view name : names_of(Enum{})) {
    if (name == text) return static_cast<Enum>(index);
    choices.append(index++ == 0 ? "" : ", ").append(name);
  }
  throw InputError(fmt::format("{} must be one of {}, not \"{}\"", option, choices, text));
}

/// `name` is a member's name, with `_` or `-`. Throws InputError for an unknown name or a value
/// that can't be read.
void set_option(DecoderSettings& settings, std::string_view name, std::string_view value);
void set_option(StreamSettings& settings, std::string_view name, std::string_view value);
void set_option(LoadOptions& options, std::string_view name, std::string_view value);

}  // namespace ldpc
