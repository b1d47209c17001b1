#pragma once

#include <optional>
#include <vector>

#include "gpu/design.hpp"
#include "gpu/specialised_wiring.hpp"

// A model of the specialised decoder's time, and the use of registers and memory that it favours.
namespace ldpc::gpu {

/// What one thread must keep and do, whatever the block's shape.
struct Demand {
  Demand(const Request& request, const Wiring& wiring, bool knows_status);

  /// The columns that need a row, and their loads and stores in an iteration, the busiest first.
  std::vector<std::pair<std::size_t, std::size_t>> columns;
  /// Each shift but 0, and how often its address is needed, the commonest first.
  std::vector<std::pair<u32, std::size_t>> shifts;
  std::vector<std::size_t> message_edges;
  /// These keep their bit's input, which is never written again.
  std::vector<std::size_t> leaf_edges;
  bool can_pack = true;
  /// Registers for the layer at hand.
  std::vector<std::size_t> working_registers;
  std::size_t reserved_registers = 0;
  std::size_t largest_degree = 0;
  std::size_t logic_instructions = 0;
  std::size_t barriers = 0;
};

/// How many of each thing go where. A word holds one message or a packed pair.
struct Budget {
  Shape shape;
  std::size_t shared_columns = 0;
  /// The commonest shifts keep their address in a register.
  std::size_t kept_addresses = 0;
  std::size_t message_pairs = 0;
  std::size_t leaf_pairs = 0;
  /// Words that are not in registers; leaves go first, since they are only read.
  std::size_t shared_words = 0;
  std::size_t global_words = 0;
  /// Of the global ones.
  std::size_t streamed_words = 0;
  std::size_t spare_registers = 0;
};

/// Empty if no shape fits the device.
std::optional<Budget> best_budget(const Request& request, const Demand& demand);

}  // namespace ldpc::gpu
