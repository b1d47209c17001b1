#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ldpc/llr.hpp"
#include "link/dvbs2/physical_layer.hpp"

namespace ldpc::dvbs2 {

/// Some of a carrier's symbols, from position `first` up to `end`.
struct Window {
  const std::byte* data = nullptr;
  LlrFormat format = LlrFormat::f32;
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  /// No more will follow.
  bool is_last = false;

  [[nodiscard]] const std::byte* at(std::uint64_t position) const {
    return data + (position - first) * 2 * bytes_per_llr(format);
  }
  /// What is not finite reads as 0.
  void read(std::uint64_t position, bool mirrors, std::span<Symbol> to) const;
};

struct FoundFrame {
  std::uint64_t position = 0;
  HeaderMatch header = {};
  bool is_mirrored = false;

  [[nodiscard]] const Signalling& signalling() const { return signalling_of(header.pls); }
  [[nodiscard]] std::uint64_t end() const { return position + signalling().symbols; }
};

/// Follows the frames from header to header, and searches where one is missing.
class FrameFinder {
 public:
  explicit FrameFinder(std::uint64_t position = 0)
      : searching_from_(position), lost_at_(position) {}

  /// The next frame that lies whole in the window, if there is one.
  std::optional<FoundFrame> next(const Window& window);
  /// The next window must start no later. It is never more than three frames back.
  [[nodiscard]] std::uint64_t first_needed() const { return searching_from_; }
  /// The symbols since the last frame in which no header was found.
  [[nodiscard]] std::uint64_t searched() const { return searching_from_ - lost_at_; }

 private:
  enum class Verdict { no, not_yet_known, yes };

  /// Both leave the frame in `found_`.
  Verdict follow(const Window& window, const FoundFrame& last);
  Verdict search(const Window& window);
  Verdict try_header(const Window& window, std::uint64_t position, bool is_mirrored);

  /// A search would start here: just after the last header, since a gap may have cut its frame
  /// short.
  std::uint64_t searching_from_;
  std::uint64_t lost_at_;
  std::optional<FoundFrame> last_;
  /// Its header has been read, and its data have not all come.
  std::optional<FoundFrame> found_;
  double usual_fit_ = 0;
};

}  // namespace ldpc::dvbs2
