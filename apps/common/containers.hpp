#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "code/sparse_rows.hpp"
#include "common/npy.hpp"

// NumPy's .npz through libzip, and MATLAB's .mat through matio. Faults throw InputError.
namespace ldpc::app {

/// Of one array, once unpacked.
inline constexpr std::size_t most_array_bytes = std::size_t{1} << 30;

struct Array {
  NpyHeader header;
  std::string data;
};

/// A whole .npy file.
Array read_npy(std::string_view bytes);

/// The only one of the names, or the one that is `wanted`. Otherwise the error lists them, and says
/// to choose with `flag`.
std::string chosen_name(const std::vector<std::string>& names, const std::string& wanted,
                        const char* flag);

class Npz {
 public:
  /// The bytes must outlive it.
  explicit Npz(std::string_view bytes);

  [[nodiscard]] std::vector<std::string> names() const;
  /// As a .npy file.
  [[nodiscard]] std::string member(const std::string& name) const;

 private:
  std::shared_ptr<void> archive_;
};

/// A full variable, in Fortran order, or the ones of a sparse one.
struct MatVariable {
  std::optional<Array> full;
  std::optional<SparseRows> sparse;
};

/// Scalars are never candidates, and vectors only `with_vectors`.
MatVariable read_mat(std::string_view bytes, const std::string& wanted, const char* flag,
                     bool with_vectors);

/// Whether an entry of H is a one. Throws InputError unless it is 0 or 1.
bool is_one(double entry);

}  // namespace ldpc::app
