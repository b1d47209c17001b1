#include <algorithm>
#include <vector>

#include "commands.hpp"
#include "common/code_options.hpp"
#include "common/frame_files.hpp"
#include "common/progress_line.hpp"
#include "ldpc/encoder.hpp"

namespace ldpc::app {
namespace {

enum class Encoded { sent, codeword };

constexpr std::array<std::string_view, 2> names_of(Encoded /*any*/) { return {"sent", "codeword"}; }

struct EncodeSettings {
  CodeArgument code;
  FrameFiles files;
  Encoded emit = Encoded::sent;
};

void encode_frames(const EncodeSettings& settings) {
  // A code of very low rate turns a small piece of input into much output.
  constexpr std::size_t most_frames = 64;
  const Code code = settings.code.load();
  const Encoder encoder = [&] {
    const ProgressLine progress("solving the matrix");
    return Encoder(code);
  }();
  const bool is_whole = settings.emit == Encoded::codeword;
  const std::size_t bits = is_whole ? code.n() : code.sent();
  for (const std::string& file : settings.code.files()) settings.files.protect(file);
  FrameWriter writer = settings.files.write_bits(bits);
  FrameReader reader = settings.files.read_bits(code.k());
  std::vector<std::uint8_t> words;
  while (const auto frames = reader.next()) {
    for (std::size_t first = 0; first < frames->count(); first += most_frames) {
      const std::size_t count = std::min(most_frames, frames->count() - first);
      const std::size_t bytes = frames->shape.bytes();
      const auto messages = frames->bytes.subspan(first * bytes, count * bytes);
      words.resize(count * packed_size(bits));
      is_whole ? encoder.encode_codewords(messages, words) : encoder.encode(messages, words);
      writer.write(words);
    }
  }
  finish_frames(reader, writer);
}

}  // namespace

void add_encode(Command program) {
  Command command = program.subcommand("encode", "Encode frames of k message bits");
  auto& settings = command.state<EncodeSettings>();
  settings.code.add_to(command);
  settings.files.add_to_encoder(command);
  command.option("--emit", settings.emit, "The bits to send (default), or all n");
  command.on_run([&settings] { encode_frames(settings); });
}

}  // namespace ldpc::app
