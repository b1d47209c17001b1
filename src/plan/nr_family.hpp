#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "code/nr.hpp"
#include "plan/plan.hpp"

namespace ldpc {

/// A code that a 5G receiver may meet.
struct NrShape {
  NrBaseGraph graph = nr_bg1;
  std::uint32_t z = 384;
  std::uint32_t rows = nr_bg1.rows;
  /// A CRC confirms the message, so the status need only test the core rows.
  bool has_crc = true;

  /// Below `nr_shapes().size()`, and its place there.
  [[nodiscard]] std::size_t number() const;
  /// In a frame, which lacks the punctured columns.
  [[nodiscard]] std::size_t values() const {
    return std::size_t{graph.info_columns + rows - nr_punctured_columns} * z;
  }
  [[nodiscard]] std::size_t message_bits() const { return std::size_t{graph.info_columns} * z; }
};

const std::vector<NrShape>& nr_shapes();

/// The plans of all those codes, for one set of options. Only the shifts depend on Z, so an
/// iteration is planned in microseconds, where a whole plan takes hundreds.
class NrFamily {
 public:
  /// Throws InputError for options that are out of range.
  explicit NrFamily(const DecoderOptions& options);

  /// The plan of the same rows at the least Z.
  [[nodiscard]] const Plan& model(const NrShape& shape) const;
  [[nodiscard]] IterationPlan lifted(const NrShape& shape, std::size_t attempt) const;
  [[nodiscard]] Plan whole(const NrShape& shape) const;

 private:
  DecoderOptions options_;
  std::vector<Plan> models_;
};

}  // namespace ldpc
