#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "code/code_data.hpp"
#include "code/io/matrix_lines.hpp"
#include "code/sparse_rows.hpp"
#include "ldpc/code.hpp"

namespace ldpc {

/// `Code::load`, on a file's content. Errors start with `name` and the line.
Code parse_matrix(std::string_view text, const std::string& name, const LoadOptions& options);

// Each reader starts on the first line of data, and reads to the end of the file.

SparseRows read_alist(MatrixLines& lines);
SparseRows read_dense(MatrixLines& lines);
/// `banner` is the first line, in lower case.
SparseRows read_matrix_market(MatrixLines& lines, std::string_view banner);
/// `preamble` is the comments that Octave puts before the data.
SparseRows read_octave(MatrixLines& lines, std::string_view preamble);
CodeDefinition read_qc(MatrixLines& lines);
CodeDefinition read_base_matrix(MatrixLines& lines, std::size_t z);

/// H in the format that a file extension names: ".alist", ".qc" or ".mtx". Says through `warn`
/// what the format loses, and throws InputError if it cannot hold H.
std::string format_matrix(const Code& code, std::string_view extension,
                          const std::function<void(const std::string&)>& warn);

}  // namespace ldpc
