#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ldpc/export.h"

namespace ldpc {

/// A shifted identity: ones at row `row*Z + i`, column `column*Z + (i + shift) % Z`.
struct Block {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  std::uint32_t shift = 0;
};

struct LoadOptions {
  /// Circulant size, for a base matrix that does not state it.
  std::size_t circulant_size = 0;
  /// The alist gives the checks first.
  bool transposed = false;
  /// Receives each warning about the file, as one line.
  std::function<void(const std::string&)> warn = nullptr;
};

/// The standard that a code comes from.
enum class Standard {
  none,
  nr,
  wifi,
  wimax,
  dvbs2,
  dvbs2x,
  dvbt2,
  ar4ja,
  ccsds,
  ethernet,  ///< 10GBASE-T
  ft8,
  atsc3
};

/// The rate by which a standard calls a code, unreduced. A short DVB code's true rate is lower.
struct NominalRate {
  std::uint32_t numerator = 0;
  std::uint32_t denominator = 1;

  friend bool operator==(const NominalRate&, const NominalRate&) = default;
};

struct CodeData;

/// A parity-check matrix H, and which of its bits are sent. Immutable, cheap to copy and safe to
/// share between threads. Bad arguments and files throw InputError.
class LDPC_API Code {
 public:
  /// A standard code, such as "nr:bg1:z384" or "dvbs2:64800:1/2", in any letter case.
  static Code named(std::string_view name);
  /// The names of the standard codes.
  static std::vector<std::string> names();
  /// A matrix file. Its format is recognised by content.
  static Code load(const std::filesystem::path& file, const LoadOptions& options = {});
  /// A standard code if there is one of that name, and otherwise a file.
  static Code open(const std::string& name_or_file, const LoadOptions& options = {});
  /// Any matrix with `n` columns: each row lists the columns of its ones.
  static Code from_rows(std::size_t n, const std::vector<std::vector<std::uint32_t>>& rows);
  /// A quasi-cyclic matrix. Blocks may share a place if their shifts differ.
  static Code from_blocks(std::size_t circulant_size, std::size_t block_rows,
                          std::size_t block_columns, std::span<const Block> blocks);

  /// This code with more codeword bits left unsent.
  [[nodiscard]] Code punctured(std::span<const std::uint32_t> positions) const;
  /// This code with some information bits fixed at zero and left unsent.
  [[nodiscard]] Code shortened(std::span<const std::uint32_t> positions) const;
  /// This code with the order and the weights that `ldpc tune -o` wrote. Decoders take them unless
  /// they are given a scale or an offset.
  [[nodiscard]] Code tuned(const std::filesystem::path& file) const;

  [[nodiscard]] const std::string& name() const;
  /// `none` for a matrix from a file or from rows. Puncturing and shortening keep it.
  [[nodiscard]] Standard standard() const;
  /// 0/1 where the code's name has none.
  [[nodiscard]] NominalRate nominal_rate() const;
  /// Columns of H, with the punctured and shortened ones.
  [[nodiscard]] std::size_t n() const;
  /// Rows of H, with the redundant ones.
  [[nodiscard]] std::size_t m() const;
  /// Message bits. For a matrix that is no standard code, the first call finds the rank.
  [[nodiscard]] std::size_t k() const;
  /// Ones in H.
  [[nodiscard]] std::size_t edges() const;
  /// LLRs in a frame.
  [[nodiscard]] std::size_t sent() const;
  /// 1 for a matrix that is not quasi-cyclic.
  [[nodiscard]] std::size_t circulant_size() const;

  /// The codeword positions of the k message bits, ascending.
  [[nodiscard]] std::span<const std::uint32_t> info_positions() const;
  [[nodiscard]] std::span<const std::uint32_t> punctured_positions() const;
  [[nodiscard]] std::span<const std::uint32_t> shortened_positions() const;
  /// H in its own row order: the ascending columns of each row.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> rows() const;

 private:
  friend struct CodeAccess;
  explicit Code(std::shared_ptr<const CodeData> data);
  std::shared_ptr<const CodeData> data_;
};

/// Bytes in a frame of packed bits. Bit 0 is the most significant bit of the first byte, and the
/// last byte is padded with zeros.
constexpr std::size_t packed_size(std::size_t bits) { return (bits + 7) / 8; }

}  // namespace ldpc
