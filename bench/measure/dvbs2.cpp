#include "ldpc/dvbs2.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <random>

#include "commands.hpp"
#include "common/code_options.hpp"
#include "link/dvbs2/modulation.hpp"
#include "measure/report.hpp"
#include "measure/timing.hpp"
#include "support/workers.hpp"

namespace ldpc::bench {
namespace {

struct ChainSettings {
  app::CodeArgument code;
  app::DecoderFlags decoder;
  dvbs2::Modulation modulation = dvbs2::Modulation::qpsk;
  float esn0_db = 0;
  std::size_t frames = 1000;
  bool json = false;
};

struct ChainResults {
  std::string backend;
  double seconds = 0;
  std::uint64_t frame_errors = 0;
  std::uint64_t undetected = 0;
  std::uint64_t corrected_frames = 0;
  std::uint64_t iterations = 0;
};

/// Each frame has a payload and noise of its own, which depend on its index alone.
void send_frame(const dvbs2::Transmitter& transmitter, std::size_t index, float esn0_db,
                std::span<std::uint8_t> payload, std::span<std::complex<float>> symbols) {
  boost::random::mt19937_64 random(index);
  std::ranges::generate(payload, std::ref(random));
  payload.back() &= 0xff << (8 * payload.size() - transmitter.payload_bits());
  transmitter.encode(payload, symbols);
  // Several times as fast as the standard library's.
  boost::random::normal_distribution<float> noise(0, std::sqrt(std::pow(10.0F, -esn0_db / 10) / 2));
  for (auto& symbol : symbols) symbol += std::complex{noise(random), noise(random)};
}

ChainResults time_chain(const Code& code, const ChainSettings& settings) {
  Execution execution = settings.decoder.execution;
  execution.total_frames = settings.frames;
  const dvbs2::Transmitter transmitter(code, settings.modulation);
  dvbs2::Receiver receiver(code, settings.modulation, settings.decoder.options, execution);
  const std::size_t batch = std::min(settings.frames, receiver.preferred_batch());
  const std::size_t bytes = packed_size(receiver.payload_bits());
  std::vector<std::uint8_t> sent(batch * bytes);
  std::vector<std::uint8_t> decoded(sent.size());
  std::vector<std::complex<float>> symbols(batch * receiver.symbols());
  std::vector<dvbs2::Status> status(batch);

  const Clock clock;
  ChainResults results = {receiver.backend()};
  for (std::size_t first = 0; first < settings.frames; first += batch) {
    const std::size_t count = std::min(batch, settings.frames - first);
    Workers(thread_count(execution.threads)).for_each(count, [&](std::size_t, std::size_t i) {
      send_frame(transmitter, first + i, settings.esn0_db, {&sent[i * bytes], bytes},
                 {&symbols[i * receiver.symbols()], receiver.symbols()});
    });
    const double start = clock.now();
    receiver.decode({symbols.data(), count * receiver.symbols()}, {decoded.data(), count * bytes},
                    {status.data(), count});
    results.seconds += clock.now() - start;

    for (std::size_t i = 0; i < count; ++i) {
      const bool right =
          std::equal(&sent[i * bytes], &sent[i * bytes] + bytes, &decoded[i * bytes]);
      results.frame_errors += right && status[i].ok ? 0 : 1;
      results.undetected += !right && status[i].ok ? 1 : 0;
      results.corrected_frames += status[i].corrected > 0 ? 1 : 0;
      results.iterations += status[i].ldpc.iterations;
    }
  }
  return results;
}

/// Microseconds of one thread for a word with so many wrong bits.
double time_bch(const Code& code, std::size_t errors) {
  const dvbs2::Bch bch(code);
  std::mt19937 random;
  std::vector<std::uint8_t> payload(packed_size(bch.payload_bits()));
  std::ranges::generate(payload, std::ref(random));
  std::vector<std::uint8_t> word(packed_size(code.k()));
  bch.encode(payload, word);
  for (std::size_t i = 0; i < errors; ++i) word[word.size() - 1 - i * payload.size() / errors] ^= 1;
  const Timing timing = time_calls({.seconds = 0.02}, [&](std::size_t calls) {
    for (std::size_t call = 0; call < calls; ++call) bch.decode(word, payload);
  });
  return 1e6 * timing.median;
}

void run_dvbs2(const ChainSettings& settings) {
  if (settings.frames == 0) throw InputError("--frames must be at least 1");
  if (!(std::abs(settings.esn0_db) <= 100)) {
    throw InputError(fmt::format("--esn0 must be from -100 to 100 dB, not {}", settings.esn0_db));
  }
  const Code code = settings.code.load();
  const ChainResults results = time_chain(code, settings);
  const dvbs2::Bch bch(code);
  const auto frames = static_cast<double>(settings.frames);
  const double frame_us = 1e6 * results.seconds / frames;
  const double bits_per_s = 1e6 * static_cast<double>(bch.payload_bits()) / frame_us;
  const double iterations = static_cast<double>(results.iterations) / frames;
  const double clean_us = time_bch(code, 0);
  const double worst_us = time_bch(code, bch.correctable());
  const std::string modulation(name_of(settings.modulation));

  if (settings.json) {
    print_json(Record{{"code", code.name()},
                      {"modulation", modulation},
                      {"backend", results.backend},
                      {"esn0_db", double{settings.esn0_db}},
                      {"frames", std::uint64_t{settings.frames}},
                      {"frame_errors", results.frame_errors},
                      {"undetected", results.undetected},
                      {"corrected_frames", results.corrected_frames},
                      {"mean_iterations", iterations},
                      {"payload_bits_per_s", bits_per_s},
                      {"frame_us", frame_us},
                      {"bch_clean_us", clean_us},
                      {"bch_worst_us", worst_us}});
    return;
  }
  print_line(fmt::format(
      "{} {} at {:.2f} dB on {}: {} of {} frames failed, {} undetected, {} mended by BCH; "
      "{:.1f} iterations\n"
      "{:.4g} Gbit/s, {:.1f} us a frame; BCH takes one thread {:.1f} us, or {:.1f} with {} errors",
      code.name(), modulation, settings.esn0_db, results.backend, results.frame_errors,
      settings.frames, results.undetected, results.corrected_frames, iterations, bits_per_s / 1e9,
      frame_us, clean_us, worst_us, bch.correctable()));
}

}  // namespace

void add_dvbs2(app::Command program) {
  app::Command command = program.subcommand(
      "dvbs2", "Time the DVB-S2 receiver from symbols to payloads, and count its errors");
  auto& settings = command.state<ChainSettings>();
  settings.code.add_to(command);
  settings.decoder.add_to(command);
  command.option("--modulation", settings.modulation, "The constellation").required();
  command.option("--esn0", settings.esn0_db, "Es/N0 in dB, which the receiver is not told")
      .required();
  command.option("--frames", settings.frames, "Frames to send (default: 1000)");
  command.flag("--json", settings.json, "Print JSON");
  command.on_run([&settings] { run_dvbs2(settings); });
}

}  // namespace ldpc::bench
