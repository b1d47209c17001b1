#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "ldpc/nr.h"

// What the adapters share. It is C++17 on the C interface, so that it compiles inside their hosts.
namespace ldpc_integration {

inline void require_ok(ldpc_result result) {
  if (result != LDPC_OK) throw std::runtime_error(std::string("ldpc: ") + ldpc_last_error());
}

/// A code block whose rate matching the host has undone itself.
struct DematchedBlock {
  int base_graph = 1;
  std::size_t lifting_size = 384;
  std::size_t filler_bits = 0;
  ldpc_nr_crc crc = LDPC_NR_NO_CRC;
  int iterations = 0;

  [[nodiscard]] std::size_t message_bits() const {
    return lifting_size * (base_graph == 1 ? 22 : 10);
  }
};

class HostReceiver {
 public:
  /// The options in the environment's LDPC_OPTIONS override the `defaults`.
  explicit HostReceiver(const std::string& defaults) {
    const char* const chosen = std::getenv("LDPC_OPTIONS");
    ldpc_nr_receiver* made = nullptr;
    require_ok(ldpc_nr_receiver_create((defaults + ' ' + (chosen != nullptr ? chosen : "")).c_str(),
                                       &made));
    receiver_.reset(made);
  }

  [[nodiscard]] ldpc_nr_receiver* get() const { return receiver_.get(); }

  /// `llrs` start after the punctured columns, and have the fillers in their places, and zeros
  /// where nothing was sent. Writes all the message's bits. Returns the iterations, if the block
  /// passed.
  std::optional<unsigned> decode(const DematchedBlock& block, const std::int8_t* llrs,
                                 std::size_t count, std::uint8_t* bits) {
    const std::size_t z = block.lifting_size;
    const std::size_t filler_end = block.message_bits() - 2 * z;
    // Fillers that reach into the punctured columns can go as ordinary bits.
    const std::size_t fillers = block.filler_bits < filler_end ? block.filler_bits : 0;
    if (count < filler_end)
      throw std::runtime_error("ldpc: a code block has fewer LLRs than message bits");
    const auto is_zero = [](std::int8_t llr) { return llr == 0; };
    constexpr std::size_t stride = 64;
    while (count >= filler_end + stride &&
           std::count_if(llrs + count - stride, llrs + count, is_zero) == stride)
      count -= stride;
    while (count > filler_end && is_zero(llrs[count - 1])) --count;
    if (fillers > 0) {
      sent_.assign(llrs, llrs + filler_end - fillers);
      sent_.insert(sent_.end(), llrs + filler_end, llrs + count);
    }

    ldpc_nr_code_block own = {};
    own.base_graph = block.base_graph;
    own.lifting_size = z;
    own.filler_bits = fillers;
    own.coded_bits = count - fillers;
    own.crc = block.crc;
    ldpc_nr_reception reception = {};
    reception.code_block = &own;
    reception.llrs = fillers > 0 ? sent_.data() : llrs;
    reception.output = bits;
    reception.output_bytes = (block.message_bits() - fillers + 7) / 8;
    reception.iterations = block.iterations;
    ldpc_nr_status status = {};
    const ldpc_nr_slot slot = {&reception, &status, 1, LDPC_I8, 0, nullptr};
    require_ok(ldpc_nr_decode(get(), &slot));
    std::fill(bits + reception.output_bytes, bits + (block.message_bits() + 7) / 8, 0);
    return status.ok != 0 ? std::optional<unsigned>(status.ldpc.iterations) : std::nullopt;
  }

 private:
  std::unique_ptr<ldpc_nr_receiver, void (*)(ldpc_nr_receiver*)> receiver_{nullptr,
                                                                           ldpc_nr_receiver_free};
  std::vector<std::int8_t> sent_;
};

}  // namespace ldpc_integration
