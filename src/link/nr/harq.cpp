#include "link/nr/harq.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "ldpc/error.hpp"

namespace ldpc::nr {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Followed by `reach` floats for each code block, and the CRC24A of all that.
struct SavedHeader {
  std::array<char, 8> magic = {'L', 'D', 'P', 'C', 'H', 'A', 'R', 'Q'};
  std::uint32_t version = 1;
  std::uint32_t transmissions = 0;
  std::uint32_t payload_bits = 0;
  std::uint32_t base_graph = 0;
  std::uint32_t code_blocks = 0;
  std::uint32_t reach = 0;

  [[nodiscard]] std::size_t floats() const { return std::size_t{code_blocks} * reach; }
  [[nodiscard]] std::size_t bytes() const { return sizeof(*this) + floats() * sizeof(float) + 3; }
};

[[noreturn]] void throw_damaged() { throw InputError("the HARQ buffer is damaged or cut short"); }

SavedHeader header_of(std::span<const std::uint8_t> saved) {
  const SavedHeader current;
  if (saved.size() < current.magic.size() ||
      std::memcmp(saved.data(), current.magic.data(), current.magic.size()) != 0) {
    throw InputError("not a HARQ buffer");
  }
  std::array<std::uint8_t, sizeof(SavedHeader)> start = {};
  if (saved.size() < start.size()) throw_damaged();
  std::copy_n(saved.begin(), start.size(), start.begin());
  const auto header = std::bit_cast<SavedHeader>(start);
  if (header.version != current.version) {
    throw InputError(fmt::format("the HARQ buffer has format version {}, and this release reads {}",
                                 header.version, current.version));
  }
  if (header.reach > SoftPool::cell_floats) throw_damaged();
  return header;
}

}  // namespace

void SoftBits::require_match(const Segments& wanted) const {
  if (transmissions == 0) return;
  if (segments->payload_bits != wanted.payload_bits) {
    throw InputError(fmt::format("the HARQ buffer holds a block of {} payload bits, not {}",
                                 segments->payload_bits, wanted.payload_bits));
  }
  if (segments->graph.number != wanted.graph.number) {
    throw InputError(fmt::format(
        "the HARQ buffer holds base graph {}: give a retransmission the first one's code rate",
        segments->graph.number));
  }
}

void SoftBits::prepare_on_host(const Segments& wanted) {
  segments = wanted;
  move_to_host();
  // With no earlier sums, one buffer is enough.
  if (transmissions == 0 && host_.size() > next_host_.size()) host_.swap(next_host_);
  next_host_.resize(std::max(next_host_.size(), std::size_t{wanted.blocks} * wanted.positions()));
}

void SoftBits::prepare_on_device(const Segments& wanted, const std::shared_ptr<SoftPool>& pool) {
  segments = wanted;
  if (pool_ != pool) move_to_device(pool);
  if (transmissions == 0 && cells_.size() > next_cells_.size()) cells_.swap(next_cells_);
  pool->take(next_cells_, wanted.blocks);
}

void SoftBits::accept(std::uint32_t new_reach) {
  host_.swap(next_host_);
  cells_.swap(next_cells_);
  if (pool_) pool_->give_back(next_cells_);
  reach = new_reach;
  if (transmissions < std::numeric_limits<std::uint32_t>::max()) ++transmissions;
}

void SoftBits::move_to_host() {
  if (pool_ && transmissions > 0) {
    host_.resize(std::size_t{segments->blocks} * segments->positions());
    read(host_.data(), segments->positions());
  }
  leave_device();
}

void SoftBits::move_to_device(const std::shared_ptr<SoftPool>& pool) {
  move_to_host();
  if (transmissions > 0) {
    try {
      pool->take(cells_, segments->blocks);
      pool->upload(cells_.data(), host_.data(), segments->blocks, reach, segments->positions());
    } catch (...) {
      pool->give_back(cells_);
      throw;
    }
  }
  pool_ = pool;
  host_ = std::vector<float>();
  next_host_ = std::vector<float>();
}

void SoftBits::read(float* to, std::size_t stride) const {
  if (transmissions == 0) return;
  if (pool_) {
    pool_->download(to, cells_.data(), segments->blocks, reach, stride);
    return;
  }
  for (std::size_t block = 0; block < segments->blocks; ++block) {
    std::copy_n(&host_[block * segments->positions()], reach, to + block * stride);
  }
}

void SoftBits::leave_device() {
  if (!pool_) return;
  pool_->give_back(cells_);
  pool_->give_back(next_cells_);
  pool_.reset();
}

struct HarqBuffer::Impl : SoftBits {};

HarqBuffer::HarqBuffer() : impl_(std::make_unique<Impl>()) {}
HarqBuffer::HarqBuffer(HarqBuffer&& other) noexcept = default;
HarqBuffer& HarqBuffer::operator=(HarqBuffer&& other) noexcept = default;
HarqBuffer::~HarqBuffer() = default;

void HarqBuffer::clear() { impl_->transmissions = impl_->reach = 0; }
std::size_t HarqBuffer::transmissions() const { return impl_->transmissions; }

std::vector<std::uint8_t> HarqBuffer::save() const {
  SavedHeader header;
  if (impl_->transmissions > 0) {
    header = {.transmissions = impl_->transmissions,
              .payload_bits = impl_->segments->payload_bits,
              .base_graph = static_cast<std::uint32_t>(impl_->segments->graph.number),
              .code_blocks = impl_->segments->blocks,
              .reach = impl_->reach};
  }
  std::vector<float> floats(header.floats());
  impl_->read(floats.data(), header.reach);

  std::vector<std::uint8_t> saved(header.bytes());
  std::memcpy(saved.data(), &header, sizeof(header));
  if (!floats.empty()) {
    std::memcpy(saved.data() + sizeof(header), floats.data(), floats.size() * sizeof(float));
  }
  crcs().crc24a.append(saved.data(), 8 * saved.size() - crcs().crc24a.bits());
  return saved;
}

HarqBuffer HarqBuffer::load(std::span<const std::uint8_t> saved) {
  const SavedHeader header = header_of(saved);
  if (header.bytes() != saved.size() || !crcs().crc24a.holds(saved.data(), 8 * saved.size())) {
    throw_damaged();
  }
  HarqBuffer buffer;
  if (header.transmissions == 0) return buffer;

  const Segments segments(header.payload_bits, header.base_graph == 1 ? nr_bg1 : nr_bg2);
  if (static_cast<int>(header.base_graph) != segments.graph.number ||
      header.code_blocks != segments.blocks || header.reach == 0 ||
      header.reach > segments.positions()) {
    throw_damaged();
  }
  SoftBits& soft = *buffer.impl_;
  soft.prepare_on_host(segments);
  const std::size_t block_bytes = header.reach * sizeof(float);
  for (std::size_t block = 0; block < segments.blocks; ++block) {
    float* const to = soft.next_on_host(block);
    std::memcpy(to, &saved[sizeof(header) + block * block_bytes], block_bytes);
    if (std::any_of(to, to + header.reach, [](float v) { return std::isnan(v); })) throw_damaged();
  }
  soft.accept(header.reach);
  soft.transmissions = header.transmissions;
  return buffer;
}

SoftBits& HarqAccess::soft_bits(HarqBuffer& buffer) { return *buffer.impl_; }

std::size_t saved_harq_size(std::span<const std::uint8_t> bytes) {
  return bytes.size() < sizeof(SavedHeader) ? sizeof(SavedHeader) : header_of(bytes).bytes();
}

}  // namespace ldpc::nr
