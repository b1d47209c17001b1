// The C functions of codes and encoders.
#include <vector>

#include "c/abi.hpp"

struct ldpc_encoder {
  ldpc::Encoder encoder;
};

// C linkage makes these the functions of ldpc.h, whatever their namespace.
namespace ldpc::c {
namespace {

template <typename Read>
ldpc_code read_code(Read read, const char* path, const char* options) {
  std::string warnings;
  auto settings = parse<LoadOptions>(options);
  settings.warn = [&](const std::string& line) { warnings += line + '\n'; };
  return {read(path, settings), warnings};
}

}  // namespace

extern "C" {

LDPC_API ldpc_result ldpc_code_named(const char* name, ldpc_code** code) {
  return create(code, [&] { return Code::named(non_null(name, "name")); });
}

LDPC_API ldpc_result ldpc_code_load(const char* path, const char* options, ldpc_code** code) {
  return create(code, [&] { return read_code(Code::load, non_null(path, "path"), options); });
}

LDPC_API ldpc_result ldpc_code_open(const char* name_or_path, const char* options,
                                    ldpc_code** code) {
  return create(
      code, [&] { return read_code(Code::open, non_null(name_or_path, "name_or_path"), options); });
}

LDPC_API ldpc_result ldpc_code_from_rows(size_t n, size_t m, const size_t* row_starts,
                                         const uint32_t* columns, ldpc_code** code) {
  return create(code, [&] {
    non_null(row_starts, "row_starts");
    non_null(columns, "columns");
    std::vector<std::vector<std::uint32_t>> rows;
    for (size_t row = 0; row < m; ++row) {
      if (row_starts[row] > row_starts[row + 1]) throw InputError("row_starts must not decrease");
      rows.emplace_back(columns + row_starts[row], columns + row_starts[row + 1]);
    }
    return Code::from_rows(n, rows);
  });
}

LDPC_API ldpc_result ldpc_code_punctured(const ldpc_code* code, const uint32_t* positions,
                                         size_t count, ldpc_code** punctured) {
  return create(punctured,
                [&] { return code_of(code).punctured(array_at(positions, count, "positions")); });
}

LDPC_API ldpc_result ldpc_code_shortened(const ldpc_code* code, const uint32_t* positions,
                                         size_t count, ldpc_code** shortened) {
  return create(shortened,
                [&] { return code_of(code).shortened(array_at(positions, count, "positions")); });
}

LDPC_API ldpc_result ldpc_code_tuned(const ldpc_code* code, const char* path, ldpc_code** tuned) {
  return create(tuned, [&] { return code_of(code).tuned(non_null(path, "path")); });
}

LDPC_API void ldpc_code_free(ldpc_code* code) { delete code; }

LDPC_API size_t ldpc_code_n(const ldpc_code* code) {
  return or_zero([&] { return code_of(code).n(); });
}

LDPC_API size_t ldpc_code_m(const ldpc_code* code) {
  return or_zero([&] { return code_of(code).m(); });
}

LDPC_API size_t ldpc_code_k(const ldpc_code* code) {
  return or_zero([&] { return code_of(code).k(); });
}

LDPC_API size_t ldpc_code_sent(const ldpc_code* code) {
  return or_zero([&] { return code_of(code).sent(); });
}

LDPC_API const uint32_t* ldpc_code_info_positions(const ldpc_code* code) {
  return or_zero([&] { return code_of(code).info_positions().data(); });
}

LDPC_API const char* ldpc_code_warnings(const ldpc_code* code) {
  return or_zero([&] { return non_null(code, "code")->warnings.c_str(); });
}

LDPC_API ldpc_result ldpc_encoder_create(const ldpc_code* code, ldpc_encoder** encoder) {
  return create(encoder, [&] { return Encoder(code_of(code)); });
}

LDPC_API void ldpc_encoder_free(ldpc_encoder* encoder) { delete encoder; }

LDPC_API ldpc_result ldpc_encode(const ldpc_encoder* encoder, const uint8_t* messages,
                                 size_t message_bytes, uint8_t* sent, size_t sent_bytes) {
  return guarded([&] {
    non_null(encoder, "encoder")
        ->encoder.encode(array_at(messages, message_bytes, "messages"),
                         array_at(sent, sent_bytes, "sent"));
  });
}

LDPC_API ldpc_result ldpc_encode_codewords(const ldpc_encoder* encoder, const uint8_t* messages,
                                           size_t message_bytes, uint8_t* codewords,
                                           size_t codeword_bytes) {
  return guarded([&] {
    non_null(encoder, "encoder")
        ->encoder.encode_codewords(array_at(messages, message_bytes, "messages"),
                                   array_at(codewords, codeword_bytes, "codewords"));
  });
}

}  // extern "C"
}  // namespace ldpc::c
