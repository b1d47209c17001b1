#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "common/code_options.hpp"
#include "ldpc/nr.hpp"

namespace ldpc::bench {

struct SlotSettings {
  app::DecoderFlags decoder = {};
  std::size_t slots = 1000;
  double gap_db = 2;
  bool harq = false;
  bool pageable = false;
  bool json = false;
};

struct SlotResults {
  std::string backend;
  /// Ascending.
  std::vector<double> microseconds;
  double first_microseconds = 0;
  std::uint64_t blocks = 0;
  std::uint64_t payload_bits = 0;
  std::uint64_t block_errors = 0;
  std::uint64_t undetected = 0;
  std::uint64_t most_iterations = 0;

  [[nodiscard]] double median() const { return microseconds[microseconds.size() / 2]; }
  [[nodiscard]] double p99() const { return microseconds[(99 * microseconds.size() - 1) / 100]; }
};

/// Times a new receiver on slots of 1.2 Mbit in 16 transport blocks.
SlotResults measure_slots(const SlotSettings& settings);

/// Returns a random payload, and writes its LLRs after BPSK over AWGN, at 4 steps for an LLR of 1.
std::vector<std::uint8_t> send_through_noise(const nr::TransportBlock& block, double ebn0_db,
                                             std::mt19937& random, std::int8_t* llrs);

}  // namespace ldpc::bench
