#include "gpu/unrolled/text.hpp"

#include <fmt/core.h>

namespace ldpc::gpu {
namespace {

std::string spill_step(std::string_view verb, const Spill& spill) {
  const char* const size = spill.words.size() > 1 ? "QUAD" : "OWN";
  std::string text = fmt::format("{}_{}(", verb, size);
  for (const KeptWord& word : spill.words) text += text_of(word) + ", ";
  return text + text_of(spill.place) + ')';
}

std::string form_step(const KeptMessages& kept, const char* for_pair, const char* for_row) {
  if (kept.packing == Packing::single) return {};
  if (kept.packing == Packing::pair)
    return fmt::format("{}({}, {})", for_pair, kept.first, kept.last);
  return fmt::format("{}({}, {})", for_row, kept.first, kept.last - kept.first + 1);
}

}  // namespace

std::string text_of(const KeptWord& word) {
  return fmt::format("{}[{}]", word.kept.packing == Packing::single ? "message" : "packed",
                     word.kept.first + word.index);
}

std::string text_of(const Place& place) {
  return fmt::format("{}, {}", place.memory == Memory::shared ? "IN_SHARED" : "IN_GLOBAL",
                     place.stripe);
}

std::string own_step(std::string_view step, std::string_view array, std::size_t edge,
                     const Place& place) {
  return fmt::format("{}({}[{}], {})", step, array, edge, text_of(place));
}

std::string read_step(const Spill& spill) { return spill_step("READ", spill); }
std::string write_step(const Spill& spill) { return spill_step("WRITE", spill); }
std::string unpack_step(const KeptMessages& kept) { return form_step(kept, "UNPACK", "EXPAND"); }
std::string pack_step(const KeptMessages& kept) { return form_step(kept, "PACK", "COMPRESS"); }

std::string define_list(std::string_view name, const std::vector<std::string>& steps) {
  std::string text = fmt::format("#define {}", name);
  for (const std::string& step : steps) {
    if (!step.empty()) text += " \\\n  " + step;
  }
  return text + '\n';
}

}  // namespace ldpc::gpu
