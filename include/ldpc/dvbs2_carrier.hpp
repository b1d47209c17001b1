#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ldpc/dvbs2.hpp"

namespace ldpc::dvbs2 {

/// I and then Q: as floats, or as integers of 16 or 8 bits.
enum class SymbolFormat { cf32, cs16, cs8 };

enum class CarrierOutput {
  ts,       ///< transport packets of 188 bytes; one that is damaged is dropped
  bbframes  ///< whole baseband frames, descrambled, with their headers and padding
};

struct CarrierOptions {
  SymbolFormat format = SymbolFormat::cf32;
  /// The number of the physical layer's scrambling code, below 262143.
  std::uint32_t gold = 0;
  CarrierOutput output = CarrierOutput::ts;
  /// On a carrier with several transport streams, the ISI of the one to take. By default, the
  /// first.
  std::optional<std::uint8_t> stream = std::nullopt;
};

/// One physical-layer frame that carried data.
struct CarrierFrame {
  /// The symbols before its header, since the receiver was made.
  std::uint64_t position = 0;
  /// As Code::named takes it. It lasts as long as the receiver, and ends in a null.
  std::string_view code;
  Modulation modulation = Modulation::qpsk;
  bool has_pilots = false;
  Status status = {};
  /// Its share of the output. That of `ts` may have begun in the frame before.
  std::size_t bytes = 0;
};

/// What a call gave. It lasts until the next one.
struct CarrierResults {
  std::span<const std::uint8_t> bytes;
  std::span<const CarrierFrame> frames;
  /// A line for each thing that is wrong with the signal or was skipped, the first time that it is.
  std::span<const std::string> warnings;
};

/// Receives a DVB-S2 or S2X carrier in all its modes, from one sample a symbol, with timing and
/// frequency locked. The input may start anywhere, have any amplitude and any constant phase, be
/// mirrored, and have gaps. The output does not depend on how it is cut into calls. One thread at a
/// time may use a receiver.
class LDPC_API CarrierReceiver {
 public:
  explicit CarrierReceiver(const CarrierOptions& carrier = {}, const DecoderOptions& options = {},
                           const Execution& execution = {});
  CarrierReceiver(CarrierReceiver&& other) noexcept;
  CarrierReceiver& operator=(CarrierReceiver&& other) noexcept;
  ~CarrierReceiver();

  /// Takes `count` symbols, and decodes the frames that they complete.
  CarrierResults receive(const void* symbols, std::size_t count);
  /// Ends the input, and gives the last packet. What comes next starts afresh.
  CarrierResults finish();

  /// On a GPU a new code starts on the CPU, with the same bits, while its kernels compile on
  /// another thread. This waits for those of the codes that have come so far.
  void finish_compiling();
  /// Host memory from which this receiver reads symbols fastest. It may outlive the receiver.
  [[nodiscard]] std::shared_ptr<void> allocate_host(std::size_t bytes);
  [[nodiscard]] std::string backend() const;
  /// Symbols a call at which the receiver is near its full speed.
  [[nodiscard]] std::size_t preferred_symbols() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ldpc::dvbs2
