#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "ldpc/dvbs2_carrier.hpp"
#include "link/dvbs2/baseband.hpp"
#include "link/dvbs2/channel_tracker.hpp"
#include "link/dvbs2/frame_decoder.hpp"
#include "link/dvbs2/modulation.hpp"

namespace ldpc::dvbs2 {

class CarrierReceiver::Impl {
 public:
  Impl(const CarrierOptions& carrier, const DecoderOptions& options, const Execution& execution)
      : format_(part_format(carrier.format)),
        gives_packets_(carrier.output == CarrierOutput::ts),
        gold_(carrier.gold),
        scrambling_(gold_scrambling(carrier.gold)),
        decoder_(code_named("dvbs2:64800:3/4"), format_, scrambling_, options, execution),
        packets_(carrier.stream, bytes_, warnings_) {}

  FrameDecoder& decoder() { return decoder_; }

  /// The caller's symbols are decoded where they lie, but for a frame or two at each end.
  CarrierResults receive(const std::byte* symbols, std::size_t count, bool is_last) {
    bytes_.clear();
    frames_.clear();
    warnings_.lines.clear();
    const std::size_t symbol_bytes = 2 * bytes_per_llr(format_);
    const Window given = {symbols, format_, end_, end_ + count};
    end_ = given.end;
    try {
      const std::size_t joined = std::min(count, held_.empty() ? 0 : 3 * longest_frame);
      const std::uint64_t first_held = given.first - held_.size() / symbol_bytes;
      held_.insert(held_.end(), symbols, symbols + joined * symbol_bytes);
      const Window held = {held_.data(), format_, first_held, given.first + joined, is_last};
      if (!held_.empty()) scan(held);
      if (joined == count) {
        held_.erase(
            held_.begin(),
            held_.begin() + (held.at(std::min(finder_.first_needed(), held.end)) - held.data));
      } else {
        scan(given);
        held_.assign(given.at(finder_.first_needed()), given.at(given.end));
      }
    } catch (...) {
      start_afresh();
      throw;
    }
    if (is_last) {
      if (!has_seen_header_ && end_ > 0) warn_of_no_frames(end_);
      const std::size_t before = bytes_.size();
      start_afresh();
      if (!frames_.empty()) frames_.back().bytes += bytes_.size() - before;
    }
    return {bytes_, frames_, warnings_.lines};
  }

 private:
  using Kind = Warnings::Kind;

  void start_afresh() {
    packets_.interrupt();
    held_.clear();
    finder_ = FrameFinder(end_);
    tracker_ = {};
    next_position_ = UINT64_MAX;
  }

  const Code& code_named(std::string_view name) {
    auto found = codes_.find(name);
    if (found == codes_.end()) found = codes_.emplace(name, Code::named(name)).first;
    return found->second;
  }

  void scan(const Window& window) {
    decoder_.run(
        [&] {
          std::optional<FrameJob> job;
          while (const auto frame = finder_.next(window)) {
            if ((job = job_for(window, *frame))) break;
          }
          return job;
        },
        [&](const DecodedFrame& frame) { take(frame); });
    if (has_seen_very_low_snr_) {
      warnings_.give(Kind::very_low_snr,
                     [] { return "very-low-SNR frames are not supported, and are skipped"; });
    }
    if (finder_.searched() > 20 * longest_frame) warn_of_no_frames(finder_.searched());
  }

  /// This and `take` may run at once, so they share no member.
  std::optional<FrameJob> job_for(const Window& window, const FoundFrame& frame) {
    const Signalling& signalling = frame.signalling();
    has_seen_header_ = true;
    is_unbroken_ = is_unbroken_ && frame.position == next_position_;
    next_position_ = frame.end();
    const modem::Channel channel = tracker_.update(window, frame, scrambling_);
    if (signalling.kind == Signalling::Kind::very_low_snr) {
      has_seen_very_low_snr_ = true;
      is_unbroken_ = false;
    }
    if (signalling.mode == nullptr) return std::nullopt;

    const modem::DvbMode& mode = *signalling.mode;
    auto known = framings_.find(&mode);
    if (known == framings_.end())
      known =
          framings_.try_emplace(&mode, code_named(mode.code), public_form(mode.modulation)).first;
    modem::SymbolChannel undoing = known->second.demapper.undoing(channel);
    undoing.has_pilots = signalling.has_pilots ? 1 : 0;
    undoing.is_scrambled = 1;
    return FrameJob{&known->second,
                    window.at(frame.position + header_symbols),
                    signalling.symbols - header_symbols,
                    undoing,
                    channel.esn0,
                    frame,
                    std::exchange(is_unbroken_, true)};
  }

  void take(const DecodedFrame& frame) {
    const FrameJob& sent = frame.job;
    const std::size_t before = bytes_.size();
    if (!sent.continues || !frame.status.ok) packets_.interrupt();
    if (frame.status.ok) {
      scramble_baseband(frame.payload);
      if (gives_packets_) {
        packets_.add(frame.payload);
      } else {
        bytes_.insert(bytes_.end(), frame.payload.begin(), frame.payload.end());
      }
    }
    const Signalling& signalling = sent.found.signalling();
    frames_.push_back({sent.found.position, frame.job.framing->code.name(),
                       public_form(signalling.mode->modulation), signalling.has_pilots,
                       frame.status, bytes_.size() - before});
    doubt(sent.found, frame);
  }

  void doubt(const FoundFrame& found, const DecodedFrame& frame) {
    if (found.is_mirrored && frame.status.ok) {
      warnings_.give(Kind::mirrored, [] {
        return "the spectrum is mirrored, as it is when I and Q are swapped or one is negated; "
               "decoding it so";
      });
    }
    has_decoded_ = has_decoded_ || frame.status.ok;
    const Framing& framing = *frame.job.framing;
    const double at_capacity =
        std::exp2(static_cast<double>(framing.code.k()) / static_cast<double>(framing.symbols)) - 1;
    const bool is_clear = found.header.fit > 2 * at_capacity * (1 - found.header.fit);
    if (!has_decoded_ && is_clear && ++clear_failures_ == 2) {
      warnings_.give(Kind::wrong_gold, [&] {
        return fmt::format(
            "the headers are clear but the frames fail: the Gold code may not be {}, or the "
            "frequency not locked",
            gold_);
      });
    }
  }

  void warn_of_no_frames(std::uint64_t symbols) {
    warnings_.give(Kind::no_frames, [&] {
      return fmt::format(
          "no frame header in {} symbols: the input needs one sample a symbol, in the given format "
          "and locked in timing and frequency; superframes are not supported, and are skipped",
          symbols);
    });
  }

  LlrFormat format_;
  bool gives_packets_;
  std::uint32_t gold_;
  std::vector<std::int8_t> scrambling_;
  std::map<std::string_view, Code> codes_;
  std::map<const modem::DvbMode*, Framing> framings_;
  FrameDecoder decoder_;

  /// The symbols so far, and the last of them, which a frame may yet need.
  std::uint64_t end_ = 0;
  std::vector<std::byte> held_;
  FrameFinder finder_;
  ChannelTracker tracker_;
  std::uint64_t next_position_ = UINT64_MAX;
  bool is_unbroken_ = false;
  bool has_seen_very_low_snr_ = false;

  std::vector<std::uint8_t> bytes_;
  std::vector<CarrierFrame> frames_;
  Warnings warnings_;
  PacketAssembler packets_;
  bool has_seen_header_ = false;
  bool has_decoded_ = false;
  std::size_t clear_failures_ = 0;
};

CarrierReceiver::CarrierReceiver(const CarrierOptions& carrier, const DecoderOptions& options,
                                 const Execution& execution)
    : impl_(std::make_unique<Impl>(carrier, options, execution)) {}
CarrierReceiver::CarrierReceiver(CarrierReceiver&& other) noexcept = default;
CarrierReceiver& CarrierReceiver::operator=(CarrierReceiver&& other) noexcept = default;
CarrierReceiver::~CarrierReceiver() = default;

CarrierResults CarrierReceiver::receive(const void* symbols, std::size_t count) {
  if (symbols == nullptr && count > 0) throw InputError("the symbols must not be null");
  return impl_->receive(static_cast<const std::byte*>(symbols), count, false);
}

CarrierResults CarrierReceiver::finish() { return impl_->receive(nullptr, 0, true); }
void CarrierReceiver::finish_compiling() { impl_->decoder().finish_compiling(); }
std::shared_ptr<void> CarrierReceiver::allocate_host(std::size_t bytes) {
  return impl_->decoder().allocate_host(bytes);
}
std::string CarrierReceiver::backend() const { return impl_->decoder().backend(); }

std::size_t CarrierReceiver::preferred_symbols() const {
  return 4 * impl_->decoder().chunk_frames() * longest_frame * 2 / 3;
}

}  // namespace ldpc::dvbs2
