#include "gpu/specialised_text.hpp"

#include <fmt/core.h>

namespace ldpc::gpu {
namespace {

std::string parcel_step(std::string_view verb, const Parcel& parcel) {
  const char* const size = parcel.words.size() > 1 ? "QUAD" : "OWN";
  std::string text = fmt::format("{}_{}(", verb, size);
  for (const BundleWord& word : parcel.words) text += text_of(word) + ", ";
  return text + text_of(parcel.place) + ')';
}

std::string form_step(const Bundle& bundle, const char* for_pair, const char* for_row) {
  if (bundle.form == Form::single) return {};
  if (bundle.form == Form::pair)
    return fmt::format("{}({}, {})", for_pair, bundle.first, bundle.last);
  return fmt::format("{}({}, {})", for_row, bundle.first, bundle.last - bundle.first + 1);
}

}  // namespace

std::string text_of(const BundleWord& word) {
  return fmt::format("{}[{}]", word.bundle.form == Form::single ? "message" : "packed",
                     word.bundle.first + word.index);
}

std::string text_of(const Place& place) {
  return fmt::format("{}, {}", place.memory == Memory::shared ? "IN_SHARED" : "IN_GLOBAL",
                     place.row);
}

std::string own_step(std::string_view step, std::string_view array, std::size_t edge,
                     const Place& place) {
  return fmt::format("{}({}[{}], {})", step, array, edge, text_of(place));
}

std::string read_step(const Parcel& parcel) { return parcel_step("READ", parcel); }
std::string write_step(const Parcel& parcel) { return parcel_step("WRITE", parcel); }
std::string unpack_step(const Bundle& bundle) { return form_step(bundle, "UNPACK", "EXPAND"); }
std::string pack_step(const Bundle& bundle) { return form_step(bundle, "PACK", "SQUEEZE"); }

std::string define_list(std::string_view name, const std::vector<std::string>& steps) {
  std::string text = fmt::format("#define {}", name);
  for (const std::string& step : steps) {
    if (!step.empty()) text += " \\\n  " + step;
  }
  return text + '\n';
}

}  // namespace ldpc::gpu
