// The files of Radford Neal's LDPC software: 32-bit integers, low byte first. After a mark and the
// sizes, a negative one starts a row and a positive one is a column, both from 1. Zero ends them.

#include <fmt/format.h>

#include <cstring>

#include "code/io/matrix_formats.hpp"
#include "code/limits.hpp"
#include "ldpc/error.hpp"

namespace ldpc {

std::optional<SparseRows> read_pchk(std::string_view bytes) {
  if (!bytes.starts_with(std::string_view("\x80P\0\0", 4))) return std::nullopt;
  const auto next = [&]() -> std::int64_t {
    std::int32_t word = 0;
    if (bytes.size() < sizeof(word)) throw InputError("the .pchk file is cut short");
    std::memcpy(&word, bytes.data(), sizeof(word));
    bytes.remove_prefix(sizeof(word));
    return word;
  };
  next();
  const std::int64_t m = std::max<std::int64_t>(next(), 0);
  const std::int64_t n = std::max<std::int64_t>(next(), 0);
  check_matrix_size(n, m, 1);
  std::vector<Entry> ones;
  std::int64_t row = 0;
  for (std::int64_t word = next(); word != 0; word = next()) {
    if (word < 0) row = -word;
    if (row == 0 || row > m || word > n)
      throw InputError(fmt::format("an entry lies outside the {} x {} matrix", m, n));
    if (word > 0)
      ones.push_back({static_cast<std::uint32_t>(row - 1), static_cast<std::uint32_t>(word - 1)});
    check_matrix_size(n, m, std::max<std::size_t>(ones.size(), 1));
  }
  if (!bytes.empty()) throw InputError("more data follows the matrix's end");
  return rows_from_entries(m, n, std::move(ones));
}

}  // namespace ldpc
