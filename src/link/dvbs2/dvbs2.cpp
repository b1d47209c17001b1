#include "ldpc/dvbs2.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "ldpc/decoder.hpp"
#include "ldpc/encoder.hpp"
#include "ldpc/error.hpp"
#include "link/common/bits.hpp"
#include "link/common/sizes.hpp"
#include "link/dvbs2/modulation.hpp"
#include "modem/constellation.hpp"
#include "modem/demapper.hpp"
#include "support/names.hpp"
#include "support/workers.hpp"

namespace ldpc::dvbs2 {
namespace {

/// What both directions know of a frame.
struct Framing {
  Framing(const Code& code, Modulation wanted)
      : bch(code),
        modulation(general_form(wanted)),
        symbols(code.sent() / modem::bits_per_symbol(modulation)),
        payload_bytes(packed_size(bch.payload_bits())),
        word_bytes(packed_size(code.k())) {
    if (wanted != Modulation::qpsk && !modem::is_dvbs2_mode(modulation, code)) {
      throw InputError(
          fmt::format("DVB-S2 has no {} mode with the code {}", name_of(modulation), code.name()));
    }
    if (code.sent() % modem::bits_per_symbol(modulation) != 0) {
      throw InputError(fmt::format("{} bits are not a whole number of symbols", code.sent()));
    }
  }

  [[nodiscard]] std::size_t frames_in(std::size_t symbol_count, std::size_t bytes) const {
    if (symbol_count % symbols != 0) {
      throw InputError(
          fmt::format("{} symbols are not a whole number of frames of {}", symbol_count, symbols));
    }
    link::require_size("the payloads", bytes, symbol_count / symbols * payload_bytes, "bytes");
    return symbol_count / symbols;
  }

  Bch bch;
  modem::Modulation modulation;
  std::size_t symbols;
  std::size_t payload_bytes;
  std::size_t word_bytes;
};

const DecoderOptions& for_payloads(const DecoderOptions& options) {
  if (options.output != Output::info) throw InputError("a DVB receiver returns payloads alone");
  if (options.positive_is_one) throw InputError("symbols have no LLR sign to choose");
  return options;
}

}  // namespace

struct Transmitter::Impl : Framing {
  Impl(const Code& code, Modulation wanted)
      : Framing(code, wanted),
        encoder(code),
        points(modem::constellation(modulation, code)),
        order(modem::interleaver(modulation, code)) {}

  Encoder encoder;
  std::vector<std::complex<float>> points;
  std::vector<std::uint32_t> order;
};

Transmitter::Transmitter(const Code& code, Modulation modulation)
    : impl_(std::make_shared<const Impl>(code, modulation)) {}

std::size_t Transmitter::payload_bits() const { return impl_->bch.payload_bits(); }
std::size_t Transmitter::symbols() const { return impl_->symbols; }

void Transmitter::encode(std::span<const std::uint8_t> payloads,
                         std::span<std::complex<float>> symbols) const {
  const std::size_t frames = impl_->frames_in(symbols.size(), payloads.size());
  const std::size_t bits = modem::bits_per_symbol(impl_->modulation);
  std::vector<std::uint8_t> word(impl_->word_bytes);
  std::vector<std::uint8_t> sent(packed_size(impl_->order.size()));
  for (std::size_t frame = 0; frame < frames; ++frame) {
    impl_->bch.encode(payloads.subspan(frame * impl_->payload_bytes, impl_->payload_bytes), word);
    impl_->encoder.encode(word, sent);
    const std::uint32_t* next = impl_->order.data();
    for (auto& symbol : symbols.subspan(frame * impl_->symbols, impl_->symbols)) {
      std::size_t label = 0;
      for (std::size_t bit = 0; bit < bits; ++bit) {
        label = 2 * label + (link::read_bit(sent.data(), *next++) ? 1 : 0);
      }
      symbol = impl_->points[label];
    }
  }
}

/// Frames pass in batches through three stages: demapping, LDPC, BCH. With several threads the
/// stages of successive batches overlap, so that a GPU and the host work at the same time.
struct Receiver::Impl : Framing {
  /// About 70 MB of LLRs, and two long frames for each unit of a large GPU.
  static constexpr std::size_t most_batch_llrs = std::size_t{264} * 64800;

  struct Call {
    std::span<const std::complex<float>> symbols;
    std::span<std::uint8_t> payloads;
    std::span<Status> status;
    std::optional<double> esn0;
    std::size_t frames;
  };

  struct Buffers {
    std::shared_ptr<float> llrs;
    std::shared_ptr<std::uint8_t> words;
    std::vector<FrameStatus> status;
  };

  Impl(const Code& code, Modulation wanted, const DecoderOptions& options,
       const Execution& execution)
      : Framing(code, wanted),
        sent(code.sent()),
        demapper(modulation, code),
        decoder(code, for_payloads(options), execution),
        batch(std::min(decoder.preferred_batch(), most_batch_llrs / sent)),
        workers(thread_count(execution.threads)) {
    for (const std::size_t hint : {execution.batch, execution.total_frames}) {
      if (hint != 0) batch = std::min(batch, hint);
    }
    for (Buffers& one : buffers) {
      one = {std::static_pointer_cast<float>(decoder.allocate_host(batch * sent * sizeof(float))),
             std::static_pointer_cast<std::uint8_t>(decoder.allocate_host(batch * word_bytes)),
             std::vector<FrameStatus>(batch)};
    }
  }

  void decode(const Call& call) {
    // Batch -1 and -2 wrap around, and so are empty like those past the end.
    const std::size_t batches = (call.frames + batch - 1) / batch;
    const auto frames_of = [&](std::size_t index) {
      return index < batches ? std::min(batch, call.frames - index * batch) : 0;
    };
    for (std::size_t step = 0; step < batches + 2; ++step) {
      const std::size_t to_demap = frames_of(step);
      const std::size_t to_decode = frames_of(step - 1);
      workers.for_each(1 + to_demap + frames_of(step - 2),
                       [&](std::size_t /*thread*/, std::size_t job) {
                         if (job == 0) {
                           decode_ldpc(buffers[(step - 1) % 2], to_decode);
                         } else if (job <= to_demap) {
                           demap(call, step * batch + job - 1);
                         } else {
                           decode_bch(call, (step - 2) * batch + job - 1 - to_demap);
                         }
                       });
    }
  }

  void demap(const Call& call, std::size_t frame) {
    const double esn0 =
        demapper.demap(call.symbols.subspan(frame * symbols, symbols), call.esn0,
                       buffers[frame / batch % 2].llrs.get() + frame % batch * sent);
    if (!call.status.empty())
      call.status[frame].esn0_db = static_cast<float>(10 * std::log10(esn0));
  }

  void decode_ldpc(Buffers& of, std::size_t frames) {
    decoder.decode({of.llrs.get(), frames * sent}, {of.words.get(), frames * word_bytes},
                   {of.status.data(), frames});
  }

  void decode_bch(const Call& call, std::size_t frame) {
    const Buffers& of = buffers[frame / batch % 2];
    const auto payload = call.payloads.subspan(frame * payload_bytes, payload_bytes);
    const auto corrected =
        bch.decode({of.words.get() + frame % batch * word_bytes, word_bytes}, payload);
    if (call.status.empty()) return;
    Status& status = call.status[frame];
    status.ldpc = of.status[frame % batch];
    status.ok =
        corrected && (status.ldpc.converged || !link::all_zero(payload.data(), bch.payload_bits()));
    status.corrected = static_cast<std::uint8_t>(corrected.value_or(0));
  }

  std::size_t sent;
  modem::Demapper demapper;
  Decoder decoder;
  std::size_t batch;
  /// For the even batches and the odd ones.
  std::array<Buffers, 2> buffers;
  Workers workers;
};

Receiver::Receiver(const Code& code, Modulation modulation, const DecoderOptions& options,
                   const Execution& execution)
    : impl_(std::make_unique<Impl>(code, modulation, options, execution)) {}
Receiver::Receiver(Receiver&& other) noexcept = default;
Receiver& Receiver::operator=(Receiver&& other) noexcept = default;
Receiver::~Receiver() = default;

std::size_t Receiver::payload_bits() const { return impl_->bch.payload_bits(); }
std::size_t Receiver::symbols() const { return impl_->symbols; }
std::string Receiver::backend() const { return impl_->decoder.backend(); }

std::size_t Receiver::preferred_batch() const {
  return impl_->workers.size() > 1 ? 4 * impl_->batch : impl_->batch;
}

void Receiver::decode(std::span<const std::complex<float>> symbols,
                      std::span<std::uint8_t> payloads, std::span<Status> status,
                      std::optional<float> esn0_db) {
  const std::size_t frames = impl_->frames_in(symbols.size(), payloads.size());
  if (!status.empty()) link::require_size("the status", status.size(), frames, "entries");
  std::optional<double> esn0;
  if (esn0_db) {
    if (!(*esn0_db >= -30 && *esn0_db <= 100)) {
      throw InputError(fmt::format("Es/N0 must be from -30 to 100 dB, not {}", *esn0_db));
    }
    esn0 = std::pow(10.0, *esn0_db / 10.0);
  }
  impl_->decode({symbols, payloads, status, esn0, frames});
}

}  // namespace ldpc::dvbs2
