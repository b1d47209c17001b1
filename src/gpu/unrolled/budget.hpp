#pragma once

#include <optional>

#include "gpu/unrolled/demand.hpp"

// A model of the unrolled decoder's time, and the use of registers and memory that it favours.
namespace ldpc::gpu {

/// How many of each thing go where. A word holds one message, a pair, or part of a compressed row.
struct Budget {
  Shape shape;
  std::size_t shared_columns = 0;
  /// The commonest shifts keep their address in a register.
  std::size_t kept_addresses = 0;
  std::size_t compressed_layers = 0;
  /// Of the other layers.
  std::size_t message_pairs = 0;
  std::size_t leaf_pairs = 0;
  /// Words that are not in registers; leaves go first, since they are only read.
  std::size_t shared_words = 0;
  std::size_t global_words = 0;
  std::size_t spare_registers = 0;
  /// One layer in this many is inlined; see calls.hpp.
  std::size_t inline_period = 1;
  /// By the model: a thread's instructions in an iteration, and the time of the batch.
  std::size_t instructions = 0;
  double time = 0;
};

/// Empty if no shape fits the device.
std::optional<Budget> best_budget(const Request& request, const Demand& demand);

}  // namespace ldpc::gpu
