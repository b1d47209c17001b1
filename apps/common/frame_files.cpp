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
  command.option("--array", array, "Which array, of a .mat or .npz input that holds several")
      .value_name("NAME");
  command.option("--status", status, "Where to write a table of each frame's result")
      .value_name("FILE");
}

void FrameFiles::protect(const std::string& path) const {
  if (would_replace_input(output, path) || would_replace_input(status, path)) {
    throw InputError(fmt::format("{} is an input, so no output may replace it",
                                 path == "-" ? "the file of standard input" : path));
  }
}

void FrameFiles::check_outputs() const {
  protect(input);
  if (!status.empty() && (is_same_file(output, status) || (output == "-" && status == "-"))) {
    throw InputError("--status and -o lead to the same place");
  }
}

FrameReader FrameFiles::read_llrs(std::size_t llrs) const {
  return {input, llr_format, llrs, array};
}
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
  const std::size_t frame_bytes = llrs * bytes_of(llr_format.value_or(LlrFileFormat::f32));
  return no_size ? 0 : (bytes + frame_bytes - 1) / frame_bytes;
}

void finish_frames(const FrameReader& reader, FrameWriter& writer, StatusWriter* status) {
  std::vector<OutputFile*> files = {&writer.finish()};
  if (status != nullptr && status->file() != nullptr) files.push_back(status->file());
  // A full disk must stop them all before any is in place.
  for (OutputFile* file : files) file->flush();
  if (reader.fault().empty()) {
    for (const OutputFile* file : files) {
      if (reader.frames() != 0 || !file->would_replace_content()) continue;
      throw InputError(
          fmt::format("the input holds no frames, so {} stays as it was", file->name()));
    }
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
