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

enum class Form { single, pair, squeezed };

/// The messages of the edges from `first` to `last`, as they are kept between iterations. A pair
/// has only those two.
struct Bundle {
  Form form = Form::single;
  std::size_t first = 0;
  std::size_t last = 0;
  /// One for each word. With no memory, it stays in a register.
  std::vector<Place> places = {{}};
};

/// Where each value of the specialised decoder lives.
struct Storage {
  Storage(const Wiring& wiring, const Demand& demand, const Budget& budget);

  /// A leaf column that nothing reads has no memory.
  std::vector<Place> columns;
  std::vector<Bundle> bundles;
  /// For each shift that keeps its address, the edge that holds it.
  std::map<u32, std::size_t> address_keepers;
  /// For each layer, the registers that may hold loads for later ones.
  std::vector<std::size_t> free_registers;
  std::size_t shared_rows = 0;
  std::size_t global_rows = 0;

 private:
  Place take_row(Memory memory);
  void place_bundles(const Demand& demand, const Budget& budget);
};

}  // namespace ldpc::gpu
