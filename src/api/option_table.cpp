#include "api/option_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <type_traits>

namespace ldpc {
namespace {

/// One name and its value, offered to each member in turn.
class Assignment {
 public:
  Assignment(std::string_view name, std::string_view text) : name_(name), text_(text) {
    std::ranges::replace(name_, '-', '_');
  }

  template <typename Value>
  Assignment& offer(std::string_view name, Value& member) {
    if (name == name_) {
      read(member);
      taken_ = true;
    }
    known_.append(known_.empty() ? "" : ", ").append(name);
    return *this;
  }

  void finish() const {
    if (!taken_) throw InputError(fmt::format("no option \"{}\"; there are {}", name_, known_));
  }

 private:
  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(fmt::format("{} must be {}, not \"{}\"", name_, expected, text_));
  }

  void read(std::string& value) const { value = text_; }

  void read(bool& value) const {
    value = text_ == "true" || text_ == "1";
    if (!value && text_ != "false" && text_ != "0") refuse("true or false");
  }

  template <typename Value>
  void read(std::optional<Value>& value) const {
    if (text_ == "auto") return value.reset();
    read(value.emplace());
  }

  template <typename Value>
  void read(Value& value) const {
    if constexpr (std::is_enum_v<Value>) {
      value = value_named<Value>(name_, text_);
    } else {
      const char* const last = text_.data() + text_.size();
      const auto [end, error] = std::from_chars(text_.data(), last, value);
      if (error == std::errc::result_out_of_range) refuse("within range");
      if (error != std::errc() || end != last) {
        refuse(std::is_floating_point_v<Value> ? "a number"
               : std::is_signed_v<Value>       ? "a whole number"
                                               : "a whole number from 0 up");
      }
    }
  }

  std::string name_;
  std::string_view text_;
  std::string known_;
  bool taken_ = false;
};

Assignment& offer_decoder(Assignment&& assignment, DecoderSettings& settings) {
  auto& [options, execution] = settings;
  return assignment.offer("rule", options.rule)
      .offer("best", options.best)
      .offer("schedule", options.schedule)
      .offer("arithmetic", options.arithmetic)
      .offer("iterations", options.iterations)
      .offer("early_stop", options.early_stop)
      .offer("scale", options.scale)
      .offer("offset", options.offset)
      .offer("llr_step", options.llr_step)
      .offer("retry", options.retry)
      .offer("positive_is_one", options.positive_is_one)
      .offer("output", options.output)
      .offer("second_try", options.second_try)
      .offer("backend", execution.backend)
      .offer("threads", execution.threads)
      .offer("variant", execution.variant)
      .offer("batch", execution.batch)
      .offer("total_frames", execution.total_frames);
}

}  // namespace

void set_option(DecoderSettings& settings, std::string_view name, std::string_view value) {
  offer_decoder({name, value}, settings).finish();
}

void set_option(StreamSettings& settings, std::string_view name, std::string_view value) {
  offer_decoder({name, value}, settings)
      .offer("max_latency_us", settings.max_latency_us)
      .offer("capacity", settings.capacity)
      .finish();
}

void set_option(LoadOptions& options, std::string_view name, std::string_view value) {
  Assignment(name, value)
      .offer("circulant_size", options.circulant_size)
      .offer("transposed", options.transposed)
      .finish();
}

}  // namespace ldpc
