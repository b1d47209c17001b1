#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "code/graph.hpp"
#include "code/learned.hpp"
#include "code/matrix.hpp"

namespace ldpc {

/// All that defines a Code.
struct CodeDefinition {
  std::string name;
  std::shared_ptr<const Matrix> matrix;
  /// Ascending and disjoint.
  std::vector<std::uint32_t> punctured = {};
  std::vector<std::uint32_t> shortened = {};
  /// The message positions, where a standard or an earlier search has settled them.
  std::optional<std::vector<std::uint32_t>> info_positions = std::nullopt;
  /// As in FrameLayout.
  std::size_t repeated = 0;
  std::size_t padding = 0;
  /// The parity comes from the generator of CCSDS C2, not from H.
  bool has_c2_generator = false;
  Standard standard = Standard::none;
  NominalRate nominal_rate = {};
  /// From Code::tuned.
  std::vector<Learned> learned = {};
};

struct CodeData {
  CodeDefinition definition;
  FrameLayout layout;
  std::size_t edges = 0;
  /// Found on first use, unless the definition has them.
  mutable std::optional<std::vector<std::uint32_t>> found_info_positions;
  mutable std::optional<std::size_t> found_k;
  mutable std::mutex finding;
};

struct CodeAccess {
  static Code make(CodeDefinition definition);
  static const CodeData& data(const Code& code) { return *code.data_; }
};

inline const CodeDefinition& definition_of(const Code& code) {
  return CodeAccess::data(code).definition;
}

inline const Matrix& matrix_of(const Code& code) { return *definition_of(code).matrix; }

/// The positions from `first` up to, but without, `end`.
std::vector<std::uint32_t> position_range(std::size_t first, std::size_t end);

}  // namespace ldpc
