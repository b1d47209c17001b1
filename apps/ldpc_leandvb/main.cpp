// The program that leandvb's --ldpc-helper starts: a frame of 8-bit LLRs in, and one out.
#include <fmt/format.h>
#include <unistd.h>

#include <vector>

#include "common/batches.hpp"
#include "common/code_options.hpp"
#include "ldpc/decoder.hpp"
#include "link/common/bits.hpp"
#include "modem/dvb_modes.hpp"

namespace ldpc::app {
namespace {

struct HelperSettings {
  std::uint32_t modcod = 0;
  bool is_short = false;
  /// leandvb starts several helpers for each mode that it meets.
  DecoderFlags decoder = {.options = {.output = Output::codeword}, .execution = {.backend = "cpu"}};
};

Code code_of(const HelperSettings& settings) {
  for (const modem::DvbMode& mode : modem::dvb_modes()) {
    const bool is_short = mode.code_bits < 64800;
    if (!mode.is_s2x() && mode.pls / 4 == settings.modcod && is_short == settings.is_short)
      return Code::named(mode.code);
  }
  throw InputError(fmt::format("DVB-S2 has no MODCOD {} with {} frames", settings.modcod,
                               settings.is_short ? "short" : "normal"));
}

void help_leandvb(const HelperSettings& settings) {
  const Code code = code_of(settings);
  Decoder decoder(code, settings.decoder.options, settings.decoder.execution);
  FrameReader reader("-", LlrFileFormat::i8, code.n());
  std::vector<std::uint8_t> word(packed_size(code.n()));
  std::vector<std::int8_t> llrs(code.n());
  for_each_batch(reader, 1, [&](const Frames& frame) {
    decoder.decode(frame.llrs(), word);
    for (std::size_t bit = 0; bit < llrs.size(); ++bit)
      llrs[bit] = link::read_bit(word.data(), bit) ? -127 : 127;
    // leandvb gives up after a short read, so a frame must leave in one write.
    if (write(STDOUT_FILENO, llrs.data(), llrs.size()) != std::ssize(llrs))
      throw InputError("cannot write a whole frame");
  });
  if (!reader.fault().empty()) throw InputError(reader.fault());
}

}  // namespace
}  // namespace ldpc::app

int main(int argc, char** argv) {
  using namespace ldpc::app;
  return run_program(argc, argv, "ldpc_leandvb", "Decodes for leandvb --ldpc-helper",
                     [](Command program) {
                       auto& settings = program.state<HelperSettings>();
                       program.option("--modcod", settings.modcod, "From 1 to 28").required();
                       program.flag("--shortframes", settings.is_short, "Frames of 16200 bits");
                       settings.decoder.add_to(program);
                       program.on_run([&settings] { help_leandvb(settings); });
                     });
}
