#include "link/nr/device_recovery.hpp"

#include <algorithm>
#include <utility>

#include "gpu/kernel/source.hpp"

namespace ldpc::nr {

DevicePass::DevicePass(std::shared_ptr<gpu::Device> device, const DecoderOptions& options,
                       Variant variant, std::size_t turn)
    : device_(std::move(device)),
      options_(options),
      turn_(turn),
      largest_{plan_for(nr_code(nr_bg1, 384, nr_bg1.rows)),
               plan_for(nr_code(nr_bg2, 384, nr_bg2.rows))},
      keeps_floats_(largest_.front().arithmetic == Arithmetic::f32),
      decoder_(device_, largest_, variant),
      recover_(device_->compile(
          gpu::assemble("nr/recover.h",
                        keeps_floats_ ? "#define KEEPS_FLOATS 1\n" : "#define KEEPS_FLOATS 0\n"),
          "recover")) {}

void DevicePass::reserve(std::size_t blocks) {
  jobs_.reserve(*device_, blocks);
  frames_.reserve(*device_, blocks * SoftPool::cell_floats * (keeps_floats_ ? sizeof(float) : 1));
  status_.reserve(*device_, blocks);
  mixed_frames_.reserve(blocks);
}

void DevicePass::learn(const SlotEntry& entry) {
  if (codes_.contains(entry.code_key())) return;
  const Plan plan = plan_for(entry.code());
  codes_[entry.code_key()] = {decoder_.add(plan), gain::rule_of(plan, LlrFormat::f32)};
}

void DevicePass::enqueue(gpu::Queue& queue, const Slot& slot, std::span<const DeviceBlock> blocks,
                         gpu::Pointer llrs, gpu::Pointer results) {
  mixed_frames_.clear();
  pages_.clear();
  kernel::RecoveryJob* job = jobs_.on_host();
  for (const DeviceBlock& block : blocks) {
    const KnownCode& code = codes_.at(block.entry->code_key());
    *job = job_for(block, code.rule);
    job->output = static_cast<std::uint32_t>(mixed_frames_.size() * SoftPool::cell_floats);
    job->flags =
        static_cast<std::uint32_t>(slot.code_blocks * block_stride + block.index_in_slot());
    mixed_frames_.push_back({code.table, job->output,
                             static_cast<std::uint32_t>(block.index_in_slot() * block_stride)});
    ++job;
  }
  jobs_.upload(queue, blocks.size());

  // Blocks without HARQ go with the first page, and never touch it.
  if (pages_.empty()) pages_.push_back(llrs);
  const std::size_t threads =
      std::min<std::size_t>(device_->limits().is_gpu ? 1024 : 64, recover_->max_threads());
  for (std::uint32_t page = 0; page < pages_.size(); ++page) {
    queue.launch(*recover_, {.blocks = blocks.size(), .threads = threads},
                 {jobs_.on_device(), llrs, static_cast<std::uint32_t>(slot.format), slot.factor,
                  page, pages_[page], frames_.on_device(), results});
  }
  decoder_.enqueue(queue, mixed_frames_, frames_.on_device(), results, status_.on_device());
  status_.download(queue, blocks.size());
}

Plan DevicePass::plan_for(const Code& code) const {
  Plan plan = make_plan(code, options_);
  for (std::size_t turn = 0; turn < turn_; ++turn) plan = Plan(*plan.retry);
  return plan;
}

kernel::RecoveryJob DevicePass::job_for(const DeviceBlock& block, const gain::GainRule& rule) {
  const SlotEntry& entry = *block.entry;
  const RateMatching& matching = entry.matching;
  kernel::RecoveryJob job = {};
  job.input = block.input + matching.coded_start(block.number);
  job.coded_bits = matching.coded_bits(block.number);
  job.qm = matching.qm;
  job.circle = matching.circle;
  job.first_place = matching.first_place;
  job.filler_start = matching.filler_start();
  job.filler_end = matching.filler_end();
  job.positions = matching.positions(entry.rows());
  job.rule = rule;
  if (entry.soft == nullptr) return job;

  const SoftPool::Cell& cell = entry.soft->on_device(block.number);
  job.page = number_of(cell.page);
  job.soft = cell.offset;
  job.reach = entry.reach;
  if (turn_ == 0) {
    job.keeps_sums = 1;
    job.earlier_reach = entry.earlier_reach;
  } else {
    // The first pass has added this transmission.
    job.coded_bits = 0;
    job.earlier_reach = entry.reach;
  }
  return job;
}

std::uint32_t DevicePass::number_of(gpu::Pointer page) {
  const auto number =
      std::ranges::find(pages_, page.handle, &gpu::Pointer::handle) - pages_.begin();
  if (number == std::ssize(pages_)) pages_.push_back(page);
  return static_cast<std::uint32_t>(number);
}

}  // namespace ldpc::nr
