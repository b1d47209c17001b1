#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "ldpc/code.hpp"
#include "ldpc/options.hpp"
#include "ldpc/status.hpp"

/// DVB-S2 and S2X (EN 302 307) between the scrambled baseband frame and the data symbols. Bits are
/// packed, and frames lie back to back, each from a byte of its own. Bad arguments throw
/// InputError.
namespace ldpc::dvbs2 {

/// A code takes the modulations that the two standards give it. Any DVB code takes QPSK.
enum class Modulation { qpsk, psk8, apsk16, apsk32, apsk8, apsk64, apsk128, apsk256 };

/// The outer code of a `dvbs2:`, `dvbs2x:` or `dvbt2:` code. A word is the `code.k()` information
/// bits of the LDPC code. Immutable, cheap to copy and safe to share between threads.
class LDPC_API Bch {
 public:
  explicit Bch(const Code& code);

  /// Kbch.
  [[nodiscard]] std::size_t payload_bits() const;
  /// t, the errors that it corrects.
  [[nodiscard]] std::size_t correctable() const;

  /// Encodes one frame.
  void encode(std::span<const std::uint8_t> payload, std::span<std::uint8_t> word) const;
  /// Decodes one frame and returns the number of errors corrected. If there are too many it
  /// returns nothing, and the payload is the word's, uncorrected.
  std::optional<std::size_t> decode(std::span<const std::uint8_t> word,
                                    std::span<std::uint8_t> payload) const;

 private:
  friend struct BchAccess;
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

/// Immutable, cheap to copy and safe to share between threads.
class LDPC_API Transmitter {
 public:
  Transmitter(const Code& code, Modulation modulation);

  /// In a frame.
  [[nodiscard]] std::size_t payload_bits() const;
  [[nodiscard]] std::size_t symbols() const;

  /// Encodes, interleaves and maps whole frames onto a constellation of unit energy.
  void encode(std::span<const std::uint8_t> payloads, std::span<std::complex<float>> symbols) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

struct Status {
  /// The BCH code's verdict.
  bool ok = false;
  /// Bits that the BCH code corrected.
  std::uint8_t corrected = 0;
  FrameStatus ldpc = {};
  /// Es/N0 in dB, as given or as estimated.
  float esn0_db = 0;

  friend bool operator==(const Status&, const Status&) = default;
};

/// One thread at a time may use a receiver.
class LDPC_API Receiver {
 public:
  /// `options.output` must be Output::info, and `options.positive_is_one` false.
  Receiver(const Code& code, Modulation modulation, const DecoderOptions& options = {},
           const Execution& execution = {});
  Receiver(Receiver&& other) noexcept;
  Receiver& operator=(Receiver&& other) noexcept;
  ~Receiver();

  /// In a frame.
  [[nodiscard]] std::size_t payload_bits() const;
  [[nodiscard]] std::size_t symbols() const;

  /// Decodes whole frames of symbols, locked in phase and of any amplitude. Without `esn0_db`,
  /// the noise is estimated in each frame. `status` is empty, or holds one entry for each frame.
  void decode(std::span<const std::complex<float>> symbols, std::span<std::uint8_t> payloads,
              std::span<Status> status = {}, std::optional<float> esn0_db = std::nullopt);

  /// The back end in use, in the form that Execution::backend takes.
  [[nodiscard]] std::string backend() const;
  /// Frames a call at which the receiver is near its full speed.
  [[nodiscard]] std::size_t preferred_batch() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ldpc::dvbs2
