#include "common/frame_files.hpp"

#include <fmt/core.h>

#include <vector>

namespace ldpc::app {

void FrameFiles::add_to_encoder(Command& command) {
  command.option("-i,--input", input, "Where to read (default: -, standard input)")
      .value_name("FILE");
  command.option("-o,--output", output, "Where to write (default: -, standard output)")
      .value_name("FILE");
  command.option("--bit-format", bit_format, "How bits are stored (default: packed)");
}

void FrameFiles::add_to_decoder(Command& command) {
  add_to_encoder(command);
  command.option("--llr-format", llr_format, "How LLRs are stored (default: f32)");
  command.option("--status", status, "Where to write a table of each frame's result")
      .value_name("FILE");
}

void FrameFiles::protect(const std::string& path) const {
  if (is_same_file(path, output) || (!status.empty() && is_same_file(path, status))) {
    throw InputError(fmt::format("{} is an input, so no output may replace it", path));
  }
}

void FrameFiles::check_outputs() const {
  protect(input);
  if (!status.empty() && (is_same_file(output, status) || (output == "-" && status == "-"))) {
    throw InputError("--status and -o lead to the same place");
  }
}

FrameReader FrameFiles::read_llrs(std::size_t llrs) const { return {input, llr_format, llrs}; }
FrameReader FrameFiles::read_bits(std::size_t bits) const { return {input, bit_format, bits}; }

FrameWriter FrameFiles::write_bits(std::size_t bits) const {
  check_outputs();
  return {output, bit_format, bits};
}

FrameWriter FrameFiles::write_floats(std::size_t floats) const {
  check_outputs();
  return {output, llr_format, floats};
}

std::size_t FrameFiles::expected_frames(std::size_t llrs) const {
  std::error_code no_size;
  const std::size_t bytes =
      std::filesystem::file_size(input == "-" ? "/dev/stdin" : input, no_size);
  const bool is_raw = llr_format && llr_format != LlrFileFormat::text;
  const FrameShape shape{llrs, is_raw ? static_cast<LlrFormat>(*llr_format) : LlrFormat::f32};
  return no_size ? 0 : (bytes + shape.bytes() - 1) / shape.bytes();
}

void finish_frames(const FrameReader& reader, FrameWriter& writer, StatusWriter* status) {
  std::vector<OutputFile*> files = {&writer.finish()};
  if (status != nullptr && status->file() != nullptr) files.push_back(status->file());
  // A full disk must stop them all before any is in place.
  for (OutputFile* file : files) file->flush();
  if (reader.fault().empty()) {
    for (OutputFile* file : files) file->commit();
    if (reader.frames() == 0) warn("the input holds no frames");
    if (reader.frames() != 0 && status != nullptr) status->summarise();
    return;
  }
  std::string message = reader.fault();
  for (std::size_t i = 0; i < files.size() && reader.frames() != 0; ++i) {
    const std::string name = files[i]->commit_partial();
    if (!name.empty()) message += fmt::format("; the results before it are in {}", name);
  }
  throw InputError(message);
}

}  // namespace ldpc::app
