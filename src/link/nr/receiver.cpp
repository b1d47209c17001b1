#include <algorithm>
#include <utility>
#include <vector>

#include "api/backends.hpp"
#include "ldpc/error.hpp"
#include "ldpc/nr.hpp"
#include "link/common/sizes.hpp"
#include "link/nr/slot_decoder.hpp"

namespace ldpc::nr {
namespace {

/// Joins the code blocks into the payload, and checks the CRCs.
Status assemble(const SlotEntry& entry, const DecodedBlocks& decoded, const Reception& reception) {
  const RateMatching& matching = entry.matching;
  const link::Crc& crc = crcs().of_transport_block(matching);
  link::Crc::Remainder remainder = {};
  Status whole = {.ok = true, .ldpc = {.converged = true}};
  reception.payload.back() = 0;
  for (std::size_t block = 0; block < matching.blocks; ++block) {
    const std::uint8_t* const bits = decoded.bits + (entry.first_block + block) * block_stride;
    const FrameStatus ldpc = decoded.status[entry.first_block + block];
    link::copy_bits(reception.payload.data(), matching.payload_start(block), bits, 0,
                    matching.payload_share(block));
    remainder = crc.divide(bits, matching.piece_bits, remainder);

    const bool crc_holds = matching.blocks == 1 ? remainder == link::Crc::Remainder{}
                                                : crcs().crc24b.holds(bits, matching.block_bits);
    const bool ok = crc_holds && (ldpc.converged || !link::all_zero(bits, matching.block_bits));
    if (!reception.code_blocks.empty()) reception.code_blocks[block] = {ok, ldpc};
    whole = {whole.ok && ok,
             {std::max(whole.ldpc.iterations, ldpc.iterations),
              whole.ldpc.converged && ldpc.converged, whole.ldpc.had_nan || ldpc.had_nan}};
  }
  whole.ok = whole.ok && remainder == link::Crc::Remainder{};
  return whole;
}

}  // namespace

struct Receiver::Impl {
  Impl(DecoderOptions options, const Execution& execution)
      : sign(std::exchange(options.positive_is_one, false) ? -1 : 1) {
    if (options.output != Output::info) throw InputError("a 5G receiver returns payloads alone");
    const Plan plan = make_plan(nr_code(nr_bg1, 384, nr_bg1.rows), options);
    byte_unit = plan.numbers.llr_step != 0 ? plan.numbers.llr_step : 1;
    use_device(plan, execution, [&](const std::shared_ptr<gpu::Device>& device) {
      decoder = make_device_slot_decoder(device, options, execution.variant);
    });
    if (!decoder) decoder = make_host_slot_decoder(options, execution);
  }

  Slot checked(std::span<const Reception> receptions) {
    Slot slot;
    slot.format = receptions.front().llrs.format();
    slot.factor = slot.format == LlrFormat::i8 ? sign * byte_unit : sign;
    entries.clear();
    buffers.clear();
    std::size_t llrs = 0;
    for (const Reception& reception : receptions) {
      if (reception.llrs.format() != slot.format) {
        throw InputError("the LLRs of one slot must share a format");
      }
      add_entry(reception, slot.code_blocks);
      slot.code_blocks += entries.back().matching.blocks;
      llrs += reception.llrs.size();
      if (llrs > most_slot_llrs || slot.code_blocks > most_slot_blocks) {
        throw InputError(fmt::format("a slot holds at most {} LLRs and {} code blocks",
                                     most_slot_llrs, most_slot_blocks));
      }
    }
    std::ranges::sort(buffers);
    if (std::ranges::adjacent_find(buffers) != buffers.end()) {
      throw InputError("two transport blocks of one slot share a HARQ buffer");
    }
    slot.entries = entries;
    return slot;
  }

  void add_entry(const Reception& reception, std::size_t first_block) {
    SlotEntry entry = {.matching = RateMatching(reception.block),
                       .llrs = reception.llrs.data(),
                       .first_block = static_cast<std::uint32_t>(first_block)};
    link::require_size("the input", reception.llrs.size(), reception.block.coded_bits, "LLRs");
    link::require_size("the payload", reception.payload.size(),
                       packed_size(reception.block.payload_bits), "bytes");
    if (!reception.code_blocks.empty()) {
      link::require_size("the code blocks' status", reception.code_blocks.size(),
                         entry.matching.blocks, "entries");
    }
    if (reception.harq != nullptr) {
      entry.soft = &HarqAccess::soft_bits(*reception.harq);
      entry.soft->require_match(entry.matching);
      entry.earlier_reach = entry.soft->reach;
      buffers.push_back(entry.soft);
    }
    entry.reach = std::max(entry.earlier_reach, entry.matching.reach());
    entries.push_back(entry);
  }

  float sign;
  /// The LLR of an 8-bit 1.
  float byte_unit = 1;
  std::unique_ptr<SlotDecoder> decoder;
  std::vector<SlotEntry> entries;
  std::vector<SoftBits*> buffers;
};

Receiver::Receiver(const DecoderOptions& options, const Execution& execution)
    : impl_(std::make_unique<Impl>(options, execution)) {}
Receiver::Receiver(Receiver&& other) noexcept = default;
Receiver& Receiver::operator=(Receiver&& other) noexcept = default;
Receiver::~Receiver() = default;

void Receiver::decode(std::span<const Reception> slot, std::span<Status> status) {
  link::require_size("the status", status.size(), slot.size(), "entries");
  if (slot.empty()) return;
  const DecodedBlocks decoded = impl_->decoder->decode(impl_->checked(slot));
  for (std::size_t i = 0; i < slot.size(); ++i) {
    const SlotEntry& entry = impl_->entries[i];
    status[i] = assemble(entry, decoded, slot[i]);
    if (entry.soft != nullptr) entry.soft->accept(entry.reach);
  }
}

Status Receiver::decode(const Reception& reception) {
  Status status;
  decode({&reception, 1}, {&status, 1});
  return status;
}

std::shared_ptr<void> Receiver::allocate_host(std::size_t bytes) {
  return impl_->decoder->allocate_host(bytes);
}

std::string Receiver::backend() const { return impl_->decoder->backend(); }

}  // namespace ldpc::nr
