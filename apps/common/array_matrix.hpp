#pragma once

#include <string>
#include <string_view>

#include "code/sparse_rows.hpp"

namespace ldpc::app {

/// H from a .npy, .npz or .mat file. `wanted` names one of several, or is empty.
SparseRows matrix_in_arrays(std::string_view bytes, const std::string& wanted);

}  // namespace ldpc::app
