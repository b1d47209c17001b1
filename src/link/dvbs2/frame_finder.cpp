#include "link/dvbs2/frame_finder.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "support/prefetch.hpp"

namespace ldpc::dvbs2 {
namespace {

// A header at Es/N0 = -2.35 dB, the lowest of any mode, fits by 0.37 ± 0.07. Other symbols fit a
// given code by more than f with the chance (1 - f)^89.
constexpr double least_expected_fit = 0.09;
constexpr double least_doubtful_fit = 0.15;
constexpr double least_fit_at_the_end = 0.24;
constexpr double least_certain_fit = 0.32;
/// Of a doubtful header and the one that it points to.
constexpr double least_fit_of_two = 0.42;

/// Only where the phases fit the start of a frame so well is the whole header read. A long search
/// is likely one through noise, and takes the higher bar to keep up.
constexpr float least_start_fit = 0.06F;
constexpr float least_start_fit_in_noise = 0.16F;
constexpr std::uint64_t thorough_symbols = 3 * longest_frame;

constexpr std::size_t search_step = 256;

template <typename Part>
void read_parts(const std::byte* from, double mirror, std::span<Symbol> to) {
  for (Symbol& symbol : to) {
    std::array<Part, 2> parts;  // NOLINT(*-member-init)
    std::memcpy(parts.data(), from, sizeof(parts));
    from += sizeof(parts);
    symbol = std::isfinite(parts[0]) && std::isfinite(parts[1])
                 ? Symbol(parts[0], mirror * parts[1])
                 : 0;
  }
}

/// How well the phases at each of some positions fit the start of a frame, plain and mirrored.
std::array<std::array<float, search_step>, 2> start_fits(const Window& window,
                                                         std::uint64_t first) {
  std::array<Symbol, search_step + start_symbols> symbols = {};
  window.read(
      first, false,
      std::span(symbols).first(std::min<std::uint64_t>(symbols.size(), window.end - first)));
  std::array<std::array<float, symbols.size()>, 2> phases = {};
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const Symbol unit = symbols[i] / (std::sqrt(power_of(symbols[i])) + 1e-300);
    phases[0][i] = static_cast<float>(unit.real());
    phases[1][i] = static_cast<float>(unit.imag());
  }
  // The even symbols lie on one axis and the odd ones on the other: I and Q of each of the two
  // sums.
  std::array<std::array<float, search_step>, 4> sums = {};
  for (std::size_t tap = 0; tap < 2 * start_symbols; ++tap) {
    const float sign = (start_of_frame >> (start_symbols - 1 - tap / 2) & 1) != 0 ? -1 : 1;
    for (std::size_t i = 0; i < search_step; ++i)
      sums[tap % 4][i] += sign * phases[tap % 2][i + tap / 2];
  }
  std::array<std::array<float, search_step>, 2> fits = {};
  for (std::size_t mirrored = 0; mirrored < 2; ++mirrored) {
    const float turn = mirrored != 0 ? -1 : 1;
    for (std::size_t i = 0; i < search_step; ++i) {
      const float re = sums[0][i] + turn * sums[3][i];
      const float im = sums[1][i] - turn * sums[2][i];
      fits[mirrored][i] = (re * re + im * im) / (start_symbols * start_symbols);
    }
  }
  return fits;
}

FoundFrame frame_at(const Window& window, std::uint64_t position, bool is_mirrored,
                    std::optional<std::uint32_t> expected = std::nullopt) {
  Header header;
  window.read(position, is_mirrored, header);
  return {position, match_header(header, expected), is_mirrored};
}

}  // namespace

void Window::read(std::uint64_t position, bool mirrors, std::span<Symbol> to) const {
  const auto reader = format == LlrFormat::i8    ? read_parts<std::int8_t>
                      : format == LlrFormat::i16 ? read_parts<std::int16_t>
                                                 : read_parts<float>;
  reader(at(position), mirrors ? -1 : 1, to);
}

std::optional<FoundFrame> FrameFinder::next(const Window& window) {
  for (;;) {
    if (!found_ && last_ && follow(window, *last_) == Verdict::not_yet_known) return std::nullopt;
    last_.reset();
    if (!found_ && search(window) != Verdict::yes) return std::nullopt;
    const FoundFrame frame = found_.value();
    if (frame.end() > window.end && !window.is_last) {
      searching_from_ = frame.position;
      return std::nullopt;
    }
    found_.reset();
    searching_from_ = lost_at_ = frame.position + 1;
    // At the end of the input, whole frames may follow the header of one that a gap cut short.
    if (frame.end() <= window.end) return last_ = frame;
  }
}

FrameFinder::Verdict FrameFinder::follow(const Window& window, const FoundFrame& last) {
  if (last.end() + header_symbols > window.end) {
    // The last frame may have been cut short, and hide a shorter one.
    return window.is_last ? Verdict::no : Verdict::not_yet_known;
  }
  const FoundFrame frame = frame_at(window, last.end(), last.is_mirrored, last.header.pls);
  if (frame.header.fit < std::max(least_expected_fit, 0.35 * usual_fit_)) return Verdict::no;
  const std::size_t symbol_bytes = 2 * bytes_per_llr(window.format);
  prefetch(window.at(frame.position), frame.signalling().symbols * symbol_bytes,
           header_symbols * symbol_bytes);
  usual_fit_ += (frame.header.fit - usual_fit_) / 8;
  found_ = frame;
  return Verdict::yes;
}

FrameFinder::Verdict FrameFinder::search(const Window& window) {
  while (searching_from_ + header_symbols <= window.end) {
    const auto fits = start_fits(window, searching_from_);
    for (std::size_t i = 0; i < search_step && searching_from_ + header_symbols <= window.end;
         ++i, ++searching_from_) {
      const float least =
          searched() < thorough_symbols ? least_start_fit : least_start_fit_in_noise;
      const bool is_mirrored = fits[1][i] > fits[0][i];
      if (fits[is_mirrored ? 1 : 0][i] < least) continue;
      const Verdict verdict = try_header(window, searching_from_, is_mirrored);
      if (verdict != Verdict::no) return verdict;
    }
  }
  return Verdict::not_yet_known;
}

FrameFinder::Verdict FrameFinder::try_header(const Window& window, std::uint64_t position,
                                             bool is_mirrored) {
  FoundFrame frame = frame_at(window, position, is_mirrored);
  if (frame.header.fit < least_doubtful_fit) return Verdict::no;
  // The code alone fits either way round.
  if (const FoundFrame other = frame_at(window, position, !is_mirrored);
      other.header.fit > frame.header.fit)
    frame = other;
  const double fit = frame.header.fit;
  if (fit < least_certain_fit) {
    const bool has_next = frame.end() + header_symbols <= window.end;
    if (!has_next && !window.is_last) return Verdict::not_yet_known;
    const double next_fit =
        has_next ? frame_at(window, frame.end(), frame.is_mirrored).header.fit : 0;
    const bool is_confirmed =
        has_next ? next_fit > least_doubtful_fit && fit + next_fit > least_fit_of_two
                 : fit > least_fit_at_the_end;
    if (!is_confirmed) return Verdict::no;
  }
  usual_fit_ = fit;
  found_ = frame;
  return Verdict::yes;
}

}  // namespace ldpc::dvbs2
