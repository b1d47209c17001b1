#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ldpc/export.h"
#include "ldpc/llr.hpp"
#include "ldpc/options.hpp"
#include "ldpc/status.hpp"

/// The 5G NR shared channel of TS 38.212, between the payload and the scrambler. Bits are packed.
/// Bad arguments throw InputError and change nothing.
namespace ldpc::nr {

/// One transmission of a transport block.
struct TransportBlock {
  /// A, up to 2^21.
  std::size_t payload_bits = 0;
  /// The target code rate times 1024. It only chooses the base graph.
  double rate_1024 = 0;
  /// G, up to 2^24: a multiple of `qm * layers`.
  std::size_t coded_bits = 0;
  /// Bits per symbol: 1, 2, 4, 6, 8 or 10.
  int qm = 2;
  /// From 1 to 4.
  int layers = 1;
  /// The redundancy version, from 0 to 3.
  int rv = 0;
  /// The limit of each code block's circular buffer, in bits, or 0 for none.
  std::size_t nref = 0;
};

struct Segmentation {
  int base_graph = 0;
  std::size_t code_blocks = 0;
  std::size_t lifting_size = 0;
  /// In each code block.
  std::size_t filler_bits = 0;
};

LDPC_API Segmentation segmentation(const TransportBlock& block);

/// One thread at a time may use a transmitter.
class LDPC_API Transmitter {
 public:
  Transmitter();
  Transmitter(Transmitter&& other) noexcept;
  Transmitter& operator=(Transmitter&& other) noexcept;
  ~Transmitter();

  /// Turns `packed_size(payload_bits)` bytes into `packed_size(coded_bits)` bytes.
  void encode(const TransportBlock& block, std::span<const std::uint8_t> payload,
              std::span<std::uint8_t> coded);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// The soft bits of one HARQ process: the sum of its transmissions, in the caller's LLR units.
/// They stay on the device of the receiver that last used them, and may outlive it.
class LDPC_API HarqBuffer {
 public:
  HarqBuffer();
  HarqBuffer(HarqBuffer&& other) noexcept;
  HarqBuffer& operator=(HarqBuffer&& other) noexcept;
  ~HarqBuffer();

  /// Makes way for a new transport block, and keeps the memory.
  void clear();
  /// Transmissions combined since the last `clear`.
  [[nodiscard]] std::size_t transmissions() const;

  /// The buffer in a versioned format that is the same on every back end.
  [[nodiscard]] std::vector<std::uint8_t> save() const;
  /// Takes what `save` returned.
  static HarqBuffer load(std::span<const std::uint8_t> saved);

 private:
  friend struct HarqAccess;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// The result for a code block or a transport block.
struct Status {
  /// The CRC holds: the block's own, and for a transport block those of its code blocks too.
  bool ok = false;
  /// For a transport block: the most iterations, whether all converged, whether any held a NaN.
  FrameStatus ldpc = {};

  friend bool operator==(const Status&, const Status&) = default;
};

/// A received transport block, and where its results go.
struct Reception {
  TransportBlock block;
  /// `coded_bits` descrambled LLRs. The blocks of one call share a format.
  LlrSpan llrs;
  /// `packed_size(payload_bits)` bytes.
  std::span<std::uint8_t> payload;
  /// If not null, the LLRs are added to it and the sum is decoded.
  HarqBuffer* harq = nullptr;
  /// Empty, or one entry for each code block.
  std::span<Status> code_blocks = {};
};

/// Decodes transport blocks of any size and rate. Only construction compiles. One thread at a
/// time may use a receiver.
class LDPC_API Receiver {
 public:
  /// `options.output` must be Output::info.
  explicit Receiver(const DecoderOptions& options = {}, const Execution& execution = {});
  Receiver(Receiver&& other) noexcept;
  Receiver& operator=(Receiver&& other) noexcept;
  ~Receiver();

  /// Decodes all the blocks of a slot together. `status` holds one entry for each.
  void decode(std::span<const Reception> slot, std::span<Status> status);
  Status decode(const Reception& reception);

  /// Host memory from which this receiver reads LLRs fastest. It may outlive the receiver.
  [[nodiscard]] std::shared_ptr<void> allocate_host(std::size_t bytes);
  /// The back end in use, in the form that Execution::backend takes.
  [[nodiscard]] std::string backend() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ldpc::nr
