#include <fmt/format.h>

#include <vector>

#include "code/code_data.hpp"
#include "commands.hpp"
#include "common/batches.hpp"
#include "common/code_options.hpp"
#include "common/frame_files.hpp"
#include "common/priors.hpp"
#include "ldpc/decoder.hpp"
#include "plan/relay.hpp"
#include "support/names.hpp"

namespace ldpc::app {
namespace {

enum class Method { relay, plain };

constexpr std::array<std::string_view, 2> names_of(Method /*any*/) { return {"relay", "plain"}; }

struct SyndromeSettings {
  CodeArgument code;
  FrameFiles files;
  std::string priors;
  std::optional<double> probability;
  std::string observables;
  Method method = Method::relay;
  RelayOptions relay;
  DecoderFlags decoder = {.options = {.output = Output::codeword}};
  /// For each method, a flag that was given and that only it takes.
  std::array<std::string, 2> own_flags;
};

/// Turns syndromes into errors of n bits.
struct ErrorFinder {
  std::size_t batch;
  std::function<void(std::span<const std::uint8_t>, std::span<std::uint8_t>,
                     std::span<FrameStatus>)>
      find;
};

std::vector<double> priors_for(const SyndromeSettings& settings, const Code& code) {
  if (settings.priors.empty() == !settings.probability)
    throw InputError("give either --priors FILE or --p P");
  std::vector<double> priors = settings.probability ? std::vector(code.n(), *settings.probability)
                                                    : load_priors(settings.priors);
  if (priors.size() != code.n()) {
    throw InputError(fmt::format("{} holds {} priors, but the matrix has {} columns",
                                 settings.priors, priors.size(), code.n()));
  }
  return priors;
}

ErrorFinder make_finder(const SyndromeSettings& settings, const Code& code,
                        const Execution& execution) {
  const std::vector<double> priors = priors_for(settings, code);
  if (settings.method == Method::relay) {
    const auto relay = std::make_shared<RelayDecoder>(code, priors, settings.relay, execution);
    return {relay->preferred_batch(), [relay](auto... spans) { relay->decode(spans...); }};
  }
  const std::vector<double> all = llrs_of_priors(priors);
  const FrameLayout& layout = frame_layout_of(code);
  std::vector<float> llrs(code.sent());
  for (std::size_t i = 0; i < layout.bits.size(); ++i)
    llrs[i] = static_cast<float>(all[layout.bits[i]]);
  const auto decoder = std::make_shared<Decoder>(code, settings.decoder.options, execution);
  constexpr std::size_t solved_at_once = 64;
  return {std::max(decoder->preferred_batch(), solved_at_once),
          [decoder, llrs](auto... spans) { decoder->decode_syndromes(llrs, spans...); }};
}

std::optional<SparseRows> observables_by_column(const SyndromeSettings& settings,
                                                const Code& code) {
  if (settings.observables.empty()) return std::nullopt;
  CodeArgument matrix;
  matrix.text = settings.observables;
  return columns_of_observables(matrix.load(), code);
}

void decode_syndromes(const SyndromeSettings& settings) {
  const Method other = settings.method == Method::relay ? Method::plain : Method::relay;
  if (const std::string& flag = settings.own_flags.at(static_cast<std::size_t>(other));
      !flag.empty()) {
    throw InputError(fmt::format("the option {} is for --method {}", flag, name_of(other)));
  }
  const Code code = settings.code.load();
  for (const std::string& file :
       {settings.code.text, settings.code.tuning, settings.priors, settings.observables})
    settings.files.protect(file);
  const std::optional<SparseRows> observables = observables_by_column(settings, code);
  Execution execution = settings.decoder.execution;
  execution.total_frames = settings.files.expected_frames_of(packed_size(code.m()));
  const ErrorFinder finder = make_finder(settings, code, execution);

  const std::size_t error_bytes = packed_size(code.n());
  FrameWriter writer = settings.files.write_bits(observables ? observables->width : code.n());
  StatusWriter status_writer(settings.files.status, false, {},
                             settings.decoder.options.osd.has_value());
  FrameReader reader = settings.files.read_bits(code.m());
  constexpr std::size_t most_batch_bytes = std::size_t{1} << 28;
  std::vector<std::uint8_t> errors;
  std::vector<std::uint8_t> flips;
  std::vector<FrameStatus> status;
  for_each_batch(
      reader, std::min(finder.batch, most_batch_bytes / error_bytes), [&](const Frames& syndromes) {
        errors.resize(syndromes.count() * error_bytes);
        status.resize(syndromes.count());
        finder.find(syndromes.bytes, errors, status);
        const std::size_t flip_bytes = observables ? packed_size(observables->width) : 0;
        flips.resize(status.size() * flip_bytes);
        for (std::size_t shot = 0; shot < status.size(); ++shot) {
          if (observables)
            observables->add_up_rows(&errors[shot * error_bytes], &flips[shot * flip_bytes]);
          status_writer.write(status[shot]);
        }
        writer.write(std::span<const std::uint8_t>(observables ? flips : errors));
        status_writer.flush();
      });
  finish_frames(reader, writer, &status_writer);
}

}  // namespace

void add_decode_syndromes(Command program) {
  Command command =
      program.subcommand("decode-syndromes", "Find a likely error for each syndrome of m bits");
  auto& settings = command.state<SyndromeSettings>();
  settings.code.add_to(command);
  settings.files.add_to_encoder(command);
  settings.files.add_status(command);
  command
      .option("--priors", settings.priors,
              "The probability of an error in each column, as text or .npy")
      .value_name("FILE");
  command.option("--p", settings.probability, "One probability for all");
  command
      .option("--observables", settings.observables,
              "Write the rows of this matrix that the error flips")
      .value_name("MATRIX");
  command.option("--method", settings.method, "Relay-BP (default), or the ordinary decoder");
  const auto only_for = [&settings](Method method) {
    return [&settings, method](const NamedOption& option, const std::string& text) {
      option.set(text);
      if (option.name != "backend" && option.name != "threads")
        settings.own_flags.at(static_cast<std::size_t>(method)) = option.name;
    };
  };
  add_flags(command, named_options(settings.relay), only_for(Method::relay));
  settings.decoder.add_to(command, only_for(Method::plain));
  command.on_run([&settings] { decode_syndromes(settings); });
}

}  // namespace ldpc::app
