#pragma once

#include <cstddef>

namespace ldpc {

/// The limits that docs/codes.md states.
inline constexpr std::size_t max_code_bits = std::size_t{1} << 22;
inline constexpr std::size_t max_code_checks = std::size_t{1} << 22;
inline constexpr std::size_t max_code_edges = std::size_t{1} << 25;
inline constexpr std::size_t max_matrix_file_bytes = std::size_t{1} << 30;
/// Checks that the general encoder solves densely. Memory grows with the square, time the cube.
inline constexpr std::size_t max_dense_checks = std::size_t{1} << 16;

/// Throws InputError for a matrix that is empty or past a limit. Call it before allocating.
void check_matrix_size(std::size_t n, std::size_t m, std::size_t edges);

}  // namespace ldpc
