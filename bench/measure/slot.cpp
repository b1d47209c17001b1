#include "measure/slot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "commands.hpp"
#include "common/code_options.hpp"
#include "ldpc/nr.hpp"
#include "measure/report.hpp"
#include "measure/timing.hpp"
#include "sim/transmitter.hpp"

namespace ldpc::bench {
namespace {

/// 1.2 Mbit in all, before each is rounded up to a transport block size.
constexpr std::array<std::size_t, 16> wanted_payloads = {
    300000, 240000, 180000, 130000, 100000, 75000, 55000, 40000,
    28000,  20000,  13000,  9000,   5000,   3000,  1496,  504};

struct Scheme {
  int qm;
  double rate_1024;
};

/// From TS 38.214, table 5.1.3.1-2. Large blocks have good channels.
constexpr std::array<Scheme, 18> schemes = {{{8, 948},
                                             {8, 885},
                                             {8, 841},
                                             {8, 754},
                                             {8, 682.5},
                                             {6, 873},
                                             {6, 772},
                                             {6, 666},
                                             {6, 567},
                                             {6, 466},
                                             {4, 616},
                                             {4, 490},
                                             {4, 378},
                                             {2, 602},
                                             {2, 449},
                                             {2, 308},
                                             {2, 193},
                                             {2, 120}}};
/// Each schedule gives every block the next scheme, so the codes change with every slot.
constexpr std::size_t schedules = 1 + schemes.size() - wanted_payloads.size();
/// Together they are larger than a processor's own caches.
constexpr std::size_t distinct_slots = 3 * schedules;

std::size_t rounded_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

/// The size is rounded as in TS 38.214, clause 5.1.3.2.
nr::TransportBlock scheduled(std::size_t bits, Scheme scheme) {
  const std::size_t room = scheme.rate_1024 <= 256 ? 3816 : 8424;
  const std::size_t code_blocks = rounded_up(bits + 24, room) / room;
  const std::size_t total = rounded_up(bits + 24, 8 * code_blocks);
  const auto coded = static_cast<std::size_t>(static_cast<double>(total) * 1024 / scheme.rate_1024);
  return {total - 24, scheme.rate_1024, rounded_up(coded, scheme.qm), scheme.qm};
}

/// Short blocks get the further margin that they need.
double ebn0_db_for(const nr::TransportBlock& block, double gap_db) {
  const std::size_t count = nr::segmentation(block).code_blocks;
  const std::size_t k = block.payload_bits / count;
  const Code code = Code::named(fmt::format("nr:k{}:e{}", k, block.coded_bits / count));
  return sim::capacity_ebn0_db(code) + gap_db + 25 / std::sqrt(k);
}

class ReceivedSlot {
 public:
  ReceivedSlot(std::size_t index, const SlotSettings& settings, nr::Receiver& receiver) {
    std::array<nr::TransportBlock, wanted_payloads.size()> blocks;
    std::size_t coded_bits = 0;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      blocks[i] = scheduled(wanted_payloads[i], schemes[i + index % schedules]);
      coded_bits += blocks[i].coded_bits;
    }
    llrs_ = settings.pageable ? std::make_shared<std::int8_t[]>(coded_bits)
                              : receiver.allocate_host(coded_bits);

    std::mt19937 random(index);
    auto* next = static_cast<std::int8_t*>(llrs_.get());
    for (const nr::TransportBlock& block : blocks) {
      const auto& payload = sent_.emplace_back(
          send_through_noise(block, ebn0_db_for(block, settings.gap_db), random, next));
      receptions.push_back(
          {block, {next, block.coded_bits}, decoded_.emplace_back(payload.size())});
      next += block.coded_bits;
    }
  }

  /// Wipes the payload, so that the next slot has to write it again.
  bool take_verdict(std::size_t block) {
    const bool right = decoded_[block] == sent_[block];
    std::ranges::fill(decoded_[block], 0);
    return right;
  }

  std::vector<nr::Reception> receptions;

 private:
  std::shared_ptr<void> llrs_;
  std::vector<std::vector<std::uint8_t>> sent_;
  std::vector<std::vector<std::uint8_t>> decoded_;
};

SlotResults time_slots(nr::Receiver& receiver, std::vector<ReceivedSlot>& slots,
                       std::span<nr::HarqBuffer> harq, std::size_t count) {
  const Clock clock;
  SlotResults results;
  std::array<nr::Status, wanted_payloads.size()> status;
  for (std::size_t turn = 0; turn < count; ++turn) {
    ReceivedSlot& slot = slots[turn % slots.size()];
    for (std::size_t i = 0; i < harq.size(); ++i) {
      harq[i].clear();
      slot.receptions[i].harq = &harq[i];
    }
    const double start = clock.now();
    receiver.decode(slot.receptions, status);
    results.microseconds.push_back(1e6 * (clock.now() - start));

    for (std::size_t i = 0; i < status.size(); ++i) {
      const bool right = slot.take_verdict(i);
      ++results.blocks;
      results.payload_bits += slot.receptions[i].block.payload_bits;
      results.block_errors += right && status[i].ok ? 0 : 1;
      results.undetected += !right && status[i].ok ? 1 : 0;
      results.most_iterations =
          std::max<std::uint64_t>(results.most_iterations, status[i].ldpc.iterations);
    }
  }
  return results;
}

void run_slot(const SlotSettings& settings) {
  if (settings.slots < 1 || settings.slots > 10'000'000) {
    throw InputError(fmt::format("--slots must be from 1 to 10000000, not {}", settings.slots));
  }
  if (!(std::abs(settings.gap_db) <= 30)) {
    throw InputError(fmt::format("--gap must be from -30 to 30 dB, not {}", settings.gap_db));
  }
  const SlotResults results = measure_slots(settings);
  if (settings.json) {
    print_json(Record{{"backend", results.backend},
                      {"slots", std::uint64_t{settings.slots}},
                      {"payload_bits", results.payload_bits / settings.slots},
                      {"median_us", results.median()},
                      {"p99_us", results.p99()},
                      {"longest_us", results.microseconds.back()},
                      {"first_us", results.first_microseconds},
                      {"most_iterations", results.most_iterations},
                      {"blocks", results.blocks},
                      {"block_errors", results.block_errors},
                      {"undetected", results.undetected}});
    return;
  }
  print_line(fmt::format(
      "{} slots of {} bits on {}: median {:.0f} us, 99th percentile {:.0f} us, longest {:.0f} us\n"
      "the first slot, with every code new: {:.0f} us\n"
      "{} of {} transport blocks failed, {} undetected; at most {} iterations",
      settings.slots, results.payload_bits / settings.slots, results.backend, results.median(),
      results.p99(), results.microseconds.back(), results.first_microseconds, results.block_errors,
      results.blocks, results.undetected, results.most_iterations));
}

}  // namespace

std::vector<std::uint8_t> send_through_noise(const nr::TransportBlock& block, double ebn0_db,
                                             std::mt19937& random, std::int8_t* llrs) {
  std::vector<std::uint8_t> payload(block.payload_bits / 8);
  std::ranges::generate(payload, std::ref(random));
  std::vector<std::uint8_t> coded(packed_size(block.coded_bits));
  nr::Transmitter().encode(block, payload, coded);
  const double mean = 4 * std::pow(10, ebn0_db / 10) * block.rate_1024 / 1024;
  std::normal_distribution<float> zero_sent(static_cast<float>(4 * mean),
                                            static_cast<float>(4 * std::sqrt(2 * mean)));
  for (std::size_t i = 0; i < block.coded_bits; ++i) {
    const long steps = std::lrint(std::clamp(zero_sent(random), -127.0F, 127.0F));
    llrs[i] = static_cast<std::int8_t>((coded[i / 8] << i % 8 & 0x80) != 0 ? -steps : steps);
  }
  return payload;
}

SlotResults measure_slots(const SlotSettings& settings) {
  nr::Receiver receiver(settings.decoder.options, settings.decoder.execution);
  std::vector<ReceivedSlot> slots;
  while (slots.size() < std::min(distinct_slots, settings.slots))
    slots.emplace_back(slots.size(), settings, receiver);
  std::vector<nr::HarqBuffer> harq(settings.harq ? wanted_payloads.size() : 0);

  const SlotResults warm_up = time_slots(receiver, slots, harq, slots.size());
  SlotResults results = time_slots(receiver, slots, harq, settings.slots);
  std::ranges::sort(results.microseconds);
  results.backend = receiver.backend();
  results.first_microseconds = warm_up.microseconds.front();
  return results;
}

void add_slot(app::Command program) {
  app::Command command = program.subcommand(
      "slot", "Time a 5G slot of 1.2 Mbit, from 8-bit LLRs to checked payloads in host memory");
  auto& settings = command.state<SlotSettings>();
  settings.decoder.add_to(command);
  command.option("--slots", settings.slots, "Slots to time (default: 1000)");
  command.option("--gap", settings.gap_db, "dB from capacity, for a long block (default: 2)");
  command.flag("--harq", settings.harq, "Keep each block's soft bits in a HARQ buffer");
  command.flag("--pageable", settings.pageable, "Put the LLRs in ordinary memory, not pinned");
  command.flag("--json", settings.json, "Print JSON");
  command.on_run([&settings] { run_slot(settings); });
}

}  // namespace ldpc::bench
