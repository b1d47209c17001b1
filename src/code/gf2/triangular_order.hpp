#pragma once

#include <cstdint>
#include <vector>

#include "code/sparse_rows.hpp"

namespace ldpc {

/// For each column a new place, such that the last ones yield to substitution and leave few rows
/// over: 1.7% of n for a (3, 6) code (Richardson and Urbanke, 2001).
std::vector<std::uint32_t> triangular_places(const SparseRows& rows);

/// Much sooner than the message positions, which have to keep the columns' order.
std::size_t rank_of(const SparseRows& rows);

}  // namespace ldpc
