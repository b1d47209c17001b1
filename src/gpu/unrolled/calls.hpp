#pragma once

#include <optional>
#include <vector>

#include "gpu/unrolled/storage.hpp"

namespace ldpc::gpu {

/// The layers that share a function of kernels/unrolled/called_layer.h, so that the iteration fits
/// the instruction cache.
class Calls {
 public:
  struct Kind {
    std::size_t degree = 0;
    bool ends_in_leaf = false;
    bool is_compressed = false;

    friend auto operator<=>(const Kind&, const Kind&) = default;
  };

  Calls(const ThreadMap& map, const Storage& storage, const Budget& budget);

  /// Empty for a layer that is inlined.
  [[nodiscard]] std::optional<std::size_t> kind_of(std::size_t layer) const {
    return kind_of_layer_[layer];
  }
  [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }

 private:
  std::vector<Kind> kinds_;
  std::vector<std::optional<std::size_t>> kind_of_layer_;
};

}  // namespace ldpc::gpu
