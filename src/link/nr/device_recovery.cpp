#include "link/nr/device_recovery.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "gpu/kernel/source.hpp"

namespace ldpc::nr {

DeviceRecovery::DeviceRecovery(gpu::Device& device, gpu::Pipeline& pipeline,
                               const DecoderOptions& options)
    : device_(device),
      pipeline_(pipeline),
      options_(options),
      kernel_(device.compile(gpu::assemble("nr/recover.h"), "recover")) {}

void DeviceRecovery::reserve(std::size_t blocks) {
  jobs_.reserve(device_, blocks);
  order_.reserve(blocks);
  for (const auto& attempt : pipeline_.attempts()) {
    const std::size_t width = attempt->plan().arithmetic == Arithmetic::f32 ? sizeof(float) : 1;
    staged_.reserve(device_, blocks * SoftPool::cell_floats * width);
    descriptors_.reserve(device_, blocks * attempt->group_size() * sizeof(gpu::FrameDescriptor));
  }
}

DeviceRecovery& DeviceRecovery::reading(gpu::Queue& queue, const Slot& slot, gpu::Pointer llrs) {
  llrs_ = llrs;
  format_ = slot.format;
  factor_ = slot.factor;
  launches_.clear();
  std::uint32_t input = 0;
  for (const SlotEntry& entry : slot.entries) {
    const KnownCode& code = code_of(entry);
    for (std::uint32_t block = 0; block < entry.matching.blocks; ++block) {
      kernel::RecoveryJob& job = jobs_.on_host()[entry.first_block + block];
      job = job_for(entry, block, input);
      std::ranges::copy(code, std::begin(job.code));
    }
    input += entry.coded_bits();
  }
  // Blocks without HARQ go with the first launch, and never touch its pages.
  if (launches_.empty()) launches_.emplace_back();
  group_by_code(slot.code_blocks);
  jobs_.upload(queue, slot.code_blocks);
  return *this;
}

gpu::DecoderInput DeviceRecovery::load(gpu::Queue& queue, const gpu::Attempt& attempt,
                                       const gpu::Slice& slice) {
  const gpu::Grid grid{
      .blocks = slice.frames,
      .threads = std::min(device_.limits().profile().recovery_threads, kernel_->max_threads()),
      .awaits_its_turn = true};
  kernel::RecoveryLaunch launch{
      .number = 0,
      .attempt = static_cast<std::uint32_t>(attempt.number()),
      .format = static_cast<std::uint32_t>(format_),
      .factor = factor_,
      .keeps_floats = attempt.plan().arithmetic == Arithmetic::f32 ? 1U : 0U,
      .stride = SoftPool::cell_floats,
      .group_size = static_cast<std::uint32_t>(attempt.group_size())};
  for (const Pages& pages : launches_) {
    queue.launch(*kernel_, grid,
                 {launch, jobs_.on_device(), llrs_, pages.earlier, pages.kept, slice.listed,
                  staged_.on_device(), descriptors_.on_device(), slice.next_list});
    ++launch.number;
  }
  return {
      .frames = staged_.on_device(),
      .stride = SoftPool::cell_floats,
      .descriptors = descriptors_.on_device(),
      .count = attempt.number() == 0 ? first_descriptors_ : slice.frames * attempt.group_size()};
}

const DeviceRecovery::KnownCode& DeviceRecovery::code_of(const SlotEntry& entry) {
  if (const auto known = codes_.find(entry.code_key()); known != codes_.end()) return known->second;
  const Plan first = make_plan(entry.code(), options_);
  KnownCode code = {};
  for (const auto& attempt : pipeline_.attempts()) {
    const Plan& plan = first.of_attempt(attempt->number());
    code.at(attempt->number()) = {attempt->add_code(plan), gain::rule_of(plan, LlrFormat::f32)};
  }
  return codes_[entry.code_key()] = code;
}

kernel::RecoveryJob DeviceRecovery::job_for(const SlotEntry& entry, std::uint32_t block,
                                            std::uint32_t input) {
  const RateMatching& matching = entry.matching;
  kernel::RecoveryJob job = {};
  job.input = input + matching.coded_start(block);
  job.coded_bits = matching.coded_bits(block);
  job.qm = matching.qm;
  job.circle = matching.circle;
  job.first_place = matching.first_place;
  job.filler_start = matching.filler_start();
  job.filler_end = matching.filler_end();
  job.positions = matching.positions(entry.rows());
  if (entry.soft == nullptr) return job;

  const SoftPool::Cell& kept = entry.soft->next_on_device(block);
  const SoftPool::Cell& earlier = entry.earlier_reach > 0 ? entry.soft->on_device(block) : kept;
  job.launch = launch_for({earlier.page, kept.page});
  job.earlier = earlier.offset;
  job.earlier_reach = entry.earlier_reach;
  job.kept = kept.offset;
  job.kept_reach = entry.reach;
  return job;
}

std::uint32_t DeviceRecovery::launch_for(const Pages& pages) {
  const auto number = std::ranges::find(launches_, pages) - launches_.begin();
  if (number == std::ssize(launches_)) launches_.push_back(pages);
  return static_cast<std::uint32_t>(number);
}

// A group holds frames of one code, so the last of a code may have to stand in for more.
void DeviceRecovery::group_by_code(std::size_t blocks) {
  kernel::RecoveryJob* const jobs = jobs_.on_host();
  const auto table_of = [&](std::uint32_t block) { return jobs[block].code[0].table; };
  order_.resize(blocks);
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {},
                    [&](std::uint32_t block) { return std::pair(table_of(block), block); });

  const auto group_size = static_cast<std::uint32_t>(pipeline_.first_attempt().group_size());
  first_descriptors_ = 0;
  for (std::size_t i = 0; i < blocks; ++i) {
    kernel::RecoveryJob& job = jobs[order_[i]];
    const bool ends_code = i + 1 < blocks && table_of(order_[i + 1]) != table_of(order_[i]);
    job.first_descriptor = first_descriptors_;
    job.descriptors = ends_code ? group_size - first_descriptors_ % group_size : 1;
    first_descriptors_ += job.descriptors;
  }
}

}  // namespace ldpc::nr
