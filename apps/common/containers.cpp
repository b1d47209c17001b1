#include "common/containers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <matio.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "code/limits.hpp"
#include "ldpc/error.hpp"
#include "support/gunzip.hpp"

namespace ldpc::app {
namespace {

constexpr const char* too_large = "an array is limited to 1 GiB, unpacked too";

using MatFile = std::unique_ptr<mat_t, decltype(&Mat_Close)>;
using MatEntry = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

[[noreturn]] void refuse_damaged(const char* kind) {
  throw InputError(fmt::format("the {} file is damaged or cut short", kind));
}

/// matio neither reads a compressed variable's checksum nor limits what it unpacks.
void check_compressed_variables(std::string_view bytes) {
  constexpr std::size_t header_bytes = 128;
  constexpr std::size_t tag_bytes = 8;
  if (bytes.size() < header_bytes) refuse_damaged(".mat");
  const std::string_view version = bytes.substr(header_bytes - 4, 4);
  const bool is_little_endian = version == std::string_view("\0\1IM", 4);
  if (!is_little_endian && version != std::string_view("\1\0MI", 4)) return;
  const auto word_at = [&](std::size_t at) {
    std::size_t word = 0;
    for (std::size_t i = 0; i < 4; ++i)
      word = word << 8 | static_cast<unsigned char>(bytes[at + (is_little_endian ? 3 - i : i)]);
    return word;
  };
  for (std::size_t at = header_bytes; at + tag_bytes <= bytes.size();
       at += tag_bytes + word_at(at + 4)) {
    if (word_at(at) != MAT_T_COMPRESSED) continue;
    Gunzip gunzip;
    gunzip.feed(bytes.substr(at + tag_bytes, word_at(at + 4)));
    std::size_t unpacked = 0;
    while (const std::size_t piece = gunzip.next().size()) {
      unpacked += piece;
      if (unpacked > most_array_bytes) throw InputError(too_large);
    }
    gunzip.finish();
  }
}

/// matio reads files alone, and these bytes may have come from a pipe or from gzip.
MatFile open_mat(std::string_view bytes) {
  Mat_LogInitFunc("ldpc", [](int /*level*/, char* /*message*/) {});
  std::string path = std::filesystem::temp_directory_path() / "ldpc-XXXXXX";
  const int descriptor = mkstemp(path.data());
  const bool is_written =
      descriptor >= 0 && close(descriptor) == 0 &&
      std::ofstream(path, std::ios::binary).write(bytes.data(), std::ssize(bytes)).flush();
  MatFile file(is_written ? Mat_Open(path.c_str(), MAT_ACC_RDONLY) : nullptr, Mat_Close);
  unlink(path.c_str());
  if (!is_written) throw InputError("cannot write a temporary copy, " + path);
  if (!file) refuse_damaged(".mat");
  return file;
}

NpyHeader header_for(const matvar_t& variable) {
  const matio_types type = variable.data_type;
  const bool is_signed =
      type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
  const NpyHeader header{.kind = type == MAT_T_DOUBLE || type == MAT_T_SINGLE ? 'f'
                                 : is_signed                                  ? 'i'
                                                                              : 'u',
                         .width = Mat_SizeOf(type),
                         .shape = {variable.dims, variable.dims + variable.rank},
                         .is_fortran_order = true};
  if (header.width == 0 || header.width > 8) refuse_damaged(".mat");
  return header;
}

SparseRows sparse_ones(const matvar_t& variable) {
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  const NpyHeader header = header_for(variable);
  const std::size_t height = variable.dims[0];
  const std::size_t width = variable.dims[1];
  check_matrix_size(width, height, sparse.ndata);
  if (sparse.njc != width + 1) refuse_damaged(".mat");
  const std::string_view values(static_cast<const char*>(sparse.data), sparse.ndata * header.width);
  std::vector<Entry> ones;
  for (std::uint32_t column = 0; column < width; ++column) {
    if (sparse.jc[column] > sparse.jc[column + 1]) refuse_damaged(".mat");
    for (std::size_t at = sparse.jc[column]; at < sparse.jc[column + 1]; ++at) {
      if (at >= std::min(sparse.nir, sparse.ndata) || sparse.ir[at] >= height)
        refuse_damaged(".mat");
      if (is_one(header.value_at(values, at))) ones.push_back({sparse.ir[at], column});
    }
  }
  return rows_from_entries(height, width, std::move(ones));
}

}  // namespace

bool is_one(double entry) {
  if (entry != 0 && entry != 1)
    throw InputError(fmt::format("an entry is {}, and only matrices of 0 and 1 are read", entry));
  return entry == 1;
}

Array read_npy(std::string_view bytes) {
  const std::optional<NpyHeader> header =
      bytes.starts_with(npy_magic) ? parse_npy_header(bytes) : std::nullopt;
  if (!header || bytes.size() - header->bytes != header->elements() * header->width)
    refuse_damaged(".npy");
  return {*header, std::string(bytes.substr(header->bytes))};
}

std::string chosen_name(const std::vector<std::string>& names, const std::string& wanted,
                        const char* flag) {
  if (names.empty()) throw InputError("it holds no array of real numbers that would do");
  if (wanted.empty() ? names.size() == 1 : std::ranges::count(names, wanted) > 0)
    return wanted.empty() ? names[0] : wanted;
  throw InputError(fmt::format("it holds {:?}; choose one with {}",
                               fmt::format("{}", fmt::join(names, ", ")), flag));
}

Npz::Npz(std::string_view bytes) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip_t* const archive =
      source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr;
  if (archive == nullptr) {
    zip_source_free(source);
    refuse_damaged(".npz");
  }
  archive_ = std::shared_ptr<zip_t>(archive, zip_discard);
}

std::vector<std::string> Npz::names() const {
  auto* const archive = static_cast<zip_t*>(archive_.get());
  std::vector<std::string> all;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
    const char* const found = zip_get_name(archive, index, 0);
    const std::string_view name = found != nullptr ? found : "";
    if (name.ends_with(".npy")) all.emplace_back(name.substr(0, name.size() - 4));
  }
  return all;
}

std::string Npz::member(const std::string& name) const {
  auto* const archive = static_cast<zip_t*>(archive_.get());
  zip_stat_t facts = {};
  if (zip_stat(archive, (name + ".npy").c_str(), 0, &facts) != 0) refuse_damaged(".npz");
  if (facts.size > most_array_bytes) throw InputError(too_large);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive, facts.index, 0), zip_fclose);
  // Only a read past the end checks the CRC.
  std::string bytes(facts.size, '\0');
  char more = 0;
  if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(file.get(), &more, 1) != 0) {
    refuse_damaged(".npz");
  }
  return bytes;
}

MatVariable read_mat(std::string_view bytes, const std::string& wanted, const char* flag,
                     bool with_vectors) {
  check_compressed_variables(bytes);
  const MatFile file = open_mat(bytes);
  std::vector<std::string> names;
  std::vector<MatEntry> entries;
  while (MatEntry entry{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
    if (entry->name == nullptr || entry->dims == nullptr || entry->isComplex != 0 ||
        entry->class_type < MAT_C_SPARSE || entry->class_type > MAT_C_UINT64)
      continue;
    const auto long_axes = std::count_if(entry->dims, entry->dims + entry->rank,
                                         [](std::size_t size) { return size > 1; });
    if (entry->rank != 2 || long_axes < (with_vectors ? 1 : 2)) continue;
    names.emplace_back(entry->name);
    entries.push_back(std::move(entry));
  }
  matvar_t& variable =
      *entries.at(std::ranges::find(names, chosen_name(names, wanted, flag)) - names.begin());
  const bool is_sparse = variable.class_type == MAT_C_SPARSE;
  if (is_sparse) check_matrix_size(variable.dims[1], variable.dims[0], 1);
  if (!is_sparse && variable.dims[0] > most_array_bytes / Mat_SizeOfClass(variable.class_type) /
                                           std::max<std::size_t>(variable.dims[1], 1))
    throw InputError(too_large);
  if (Mat_VarReadDataAll(file.get(), &variable) != 0 || variable.data == nullptr)
    refuse_damaged(".mat");
  if (is_sparse) return {.full = std::nullopt, .sparse = sparse_ones(variable)};
  const NpyHeader header = header_for(variable);
  if (variable.nbytes != header.elements() * header.width) refuse_damaged(".mat");
  return {.full = Array{header, {static_cast<const char*>(variable.data), variable.nbytes}},
          .sparse = std::nullopt};
}

}  // namespace ldpc::app
