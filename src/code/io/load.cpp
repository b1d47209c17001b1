// Reads a matrix file, and tells its format from its content.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "code/io/matrix_formats.hpp"
#include "code/limits.hpp"
#include "code/table.hpp"
#include "ldpc/error.hpp"

namespace ldpc {
namespace {

std::string read_matrix_file(const std::filesystem::path& path) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
  };
  const auto check_size = [&](std::size_t size) {
    if (size > max_matrix_file_bytes) refuse("a matrix file is limited to 1 GiB");
  };
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse(std::generic_category().message(errno));
  std::string text;
  std::error_code no_size;
  if (const std::size_t size = std::filesystem::file_size(path, no_size); !no_size)
    check_size(size);
  std::array<char, 65536> piece{};
  while (file) {
    file.read(piece.data(), piece.size());
    if (file.bad()) refuse(std::generic_category().message(errno));
    const std::string_view bytes(piece.data(), file.gcount());
    check_size(text.size() + bytes.size());
    text += bytes;
    // The parser will say that this is no text.
    if (bytes.find('\0') != std::string_view::npos) break;
  }
  return text;
}

/// The fields of the line that comes `ahead` lines after this one; 0 if it is missing or damaged.
std::size_t fields_ahead(MatrixLines lines, int ahead) {
  try {
    while (ahead-- > 0) lines.next();
    return lines.size();
  } catch (const InputError&) {
    return 0;
  }
}

/// A header of two or three sizes could also be the first row of a matrix that narrow.
bool is_header(const MatrixLines& lines, std::size_t given_z) {
  double least = max_code_bits;
  double most = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const double value = number_in(lines.field(i)).value_or(0);
    least = std::min(least, value);
    most = std::max(most, value);
  }
  for (const int ahead : {1, 2}) {
    const std::size_t fields = fields_ahead(lines, ahead);
    if (fields != 0 && fields != lines.size() && (least >= 1 || most > 1)) return true;
  }
  return least >= 1 && (given_z == 0 ? most > 1 : most >= static_cast<double>(given_z));
}

class MatrixLoader {
 public:
  MatrixLoader(std::string_view text, const std::string& name, const LoadOptions& options)
      : text_(text), name_(name), options_(options), lines_(text) {}

  Code load() {
    try {
      CodeDefinition definition = read();
      definition.name = std::filesystem::path(name_).filename().string();
      Code code = CodeAccess::make(std::move(definition));
      if (looks_transposed(code)) {
        warn(fmt::format("it has more checks ({}) than bits ({}); {}", code.m(), code.n(),
                         options_.transposed ? "try without --transposed"
                                             : "if it gives the checks first, use --transposed"));
      }
      return code;
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, line {}: {}", name_,
                                   std::max<std::size_t>(lines_.number(), 1), error.what()));
    }
  }

 private:
  void warn(const std::string& message) const {
    if (options_.warn) options_.warn(name_ + ": " + message);
  }

  /// A matrix with many redundant checks still leaves a fair share of its bits free.
  [[nodiscard]] bool looks_transposed(const Code& code) const {
    constexpr std::size_t quick_rank_checks = 10000;
    if (!is_expanded_ || code.m() <= code.n()) return false;
    return code.m() > quick_rank_checks || code.k() < code.n() / 4 + 1;
  }

  CodeDefinition read() {
    constexpr std::size_t max_heading_lines = 10;
    lines_.require_next("any matrix");
    for (std::size_t count = 0; lines_.is_heading() && count < max_heading_lines; ++count) {
      const std::size_t number = lines_.number();
      const std::string first = quoted_field(lines_.field(0));
      lines_.require_next("any matrix");
      headings_.push_back(fmt::format("line {} ({}) is taken for a heading", number, first));
    }
    CodeDefinition definition = read_data();
    for (const std::string& heading : headings_) warn(heading);
    return definition;
  }

  CodeDefinition read_data() {
    const std::size_t z = options_.circulant_size;
    const std::string preamble = lower_case(text_.substr(0, lines_.field(0).data() - text_.data()));
    if (const std::size_t at = preamble.find("%matrixmarket"); at != std::string::npos) {
      const auto banner = split_text(std::string_view(preamble).substr(at), "\r\n")[0];
      return expanded(read_matrix_market(lines_, banner));
    }
    const bool is_octave = preamble.find("# name:") != std::string::npos &&
                           preamble.find("# type:") != std::string::npos;
    if (is_octave && z == 0) return expanded(read_octave(lines_, preamble));
    if (lines_.size() == 2 && is_header(lines_, z)) return expanded(read_alist(lines_));
    const bool is_qc = lines_.size() == 3 && is_header(lines_, z);
    if (!is_qc && z == 0) return expanded(read_dense(lines_));

    if (options_.transposed) throw InputError("--transposed does not apply to a table of shifts");
    if (is_qc && z != 0 && number_in(lines_.field(2)) != static_cast<double>(z)) {
      throw InputError(fmt::format("the header's circulant size is not the {} of --z", z));
    }
    return is_qc ? read_qc(lines_) : read_base_matrix(lines_, z);
  }

  CodeDefinition expanded(const SparseRows& rows) {
    is_expanded_ = true;
    auto matrix = std::make_shared<Matrix>(options_.transposed ? matrix_from_rows(rows.transposed())
                                                               : matrix_from_rows(rows));
    if (options_.circulant_size != 0 && options_.circulant_size != matrix->graph.z) {
      warn("--z is ignored, as this is no base matrix");
    }
    return {"", std::move(matrix)};
  }

  std::string_view text_;
  const std::string& name_;
  const LoadOptions& options_;
  MatrixLines lines_;
  std::vector<std::string> headings_;
  bool is_expanded_ = false;
};

}  // namespace

Code parse_matrix(std::string_view text, const std::string& name, const LoadOptions& options) {
  return MatrixLoader(text, name, options).load();
}

Code Code::load(const std::filesystem::path& file, const LoadOptions& options) {
  return parse_matrix(read_matrix_file(file), file.string(), options);
}

}  // namespace ldpc
