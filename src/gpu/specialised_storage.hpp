#pragma once

#include <algorithm>
#include <vector>

#include "gpu/specialised_budget.hpp"

namespace ldpc::gpu {

enum class Memory { none, shared, global };

/// A row of memory, with one word for each thread.
struct Place {
  Memory memory = Memory::none;
  std::size_t row = 0;
};

enum class Form { single, pair, squeezed };

/// The messages of the edges from `first` to `last`, as they are kept between iterations. A pair
/// has only those two.
struct Bundle {
  Form form = Form::single;
  std::size_t first = 0;
  std::size_t last = 0;

  [[nodiscard]] std::size_t words() const {
    return form == Form::squeezed ? SQUEEZED_WORDS(last - first + 1) : 1;
  }
};

/// One of a bundle's words.
struct BundleWord {
  Bundle bundle;
  std::size_t index = 0;
};

/// Words that wait in memory and move together: one, or WORDS_PER_QUAD in as many rows.
struct Parcel {
  Place place;
  std::vector<BundleWord> words;

  [[nodiscard]] std::size_t first_edge() const { return words.front().bundle.first; }
  /// A pair may reach past the bundles that start after it.
  [[nodiscard]] std::size_t last_edge() const {
    std::size_t last = 0;
    for (const BundleWord& word : words) last = std::max(last, word.bundle.last);
    return last;
  }
};

/// Where each value of the specialised decoder lives.
struct Storage {
  Storage(const Wiring& wiring, const Demand& demand, const Budget& budget);

  /// Of a graph position, as kernels/layout.h defines it.
  [[nodiscard]] u32 location_of(const Wiring& wiring, u32 position) const;

  /// The columns, then the spare rows. A leaf column that nothing reads has no memory.
  std::vector<Place> columns;
  std::vector<Bundle> bundles;
  /// The words that are in no parcel stay in registers.
  std::vector<Parcel> parcels;
  /// The shifts whose address stays in a register.
  std::vector<u32> kept_shifts;
  /// For each layer, the registers that may hold loads for later ones.
  std::vector<std::size_t> free_registers;
  std::size_t shared_rows = 0;
  std::size_t global_rows = 0;

 private:
  void take_rows(Place& place, std::size_t count);
  void evict(const std::vector<Bundle>& leaves, const std::vector<Bundle>& messages,
             const Budget& budget);
};

}  // namespace ldpc::gpu
