#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gpu/specialised_budget.hpp"

namespace ldpc::gpu {

enum class Memory { none, shared, global };

/// A row of memory, with one word for each thread.
struct Place {
  Memory memory = Memory::none;
  std::size_t row = 0;
  /// Goes round the caches.
  bool is_streamed = false;
};

/// One message, or two packed ones, between iterations. With no memory it stays in a register.
struct MessageWord {
  std::size_t first = 0;
  /// The same as `first` for a single message.
  std::size_t last = 0;
  Place place = {};

  [[nodiscard]] bool is_pair() const { return last != first; }
};

/// Where each value of the specialised decoder lives.
struct Storage {
  Storage(const Wiring& wiring, const Demand& demand, const Budget& budget);

  /// A leaf column that nothing reads has no memory.
  std::vector<Place> columns;
  std::vector<MessageWord> words;
  /// For each shift that keeps its address, the edge that holds it.
  std::map<u32, std::size_t> address_keepers;
  /// For each layer, the registers that may hold loads for later ones.
  std::vector<std::size_t> free_registers;
  std::size_t shared_rows = 0;
  std::size_t global_rows = 0;

 private:
  Place take_row(Memory memory);
};

}  // namespace ldpc::gpu
