#include "measure/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "ldpc/devices.hpp"
#include "ldpc/error.hpp"
#include "measure/frames.hpp"
#include "support/workers.hpp"

namespace ldpc::bench {
namespace {

/// A multiple of the preferred batch: a few milliseconds on a GPU, and within a CPU's cache.
std::size_t large_batch(const Decoder& decoder, int threads) {
  const bool on_gpu = !decoder.info().device.empty() && is_gpu(decoder.backend());
  const std::size_t llrs = on_gpu ? 1 << 28 : thread_count(threads) << 18;
  const std::size_t preferred = decoder.preferred_batch();
  return preferred * std::max<std::size_t>(llrs / (preferred * decoder.code().sent()), 1);
}

}  // namespace

bool is_gpu(const std::string& backend) {
  return std::ranges::any_of(devices(), [&](const DeviceInfo& device) {
    return device.is_gpu && device.backend == backend;
  });
}

void Trial::Buffer::write(std::span<const std::byte> from, std::size_t offset) {
  if (on_device) return on_device->write(from, offset);
  std::ranges::copy(from, static_cast<std::byte*>(on_host.get()) + offset);
}

void Trial::Buffer::read(std::span<std::byte> to) const {
  if (on_device) return on_device->read(to);
  std::copy_n(static_cast<const std::byte*>(on_host.get()), to.size(), to.begin());
}

Trial::Trial(const Code& code, const Workload& workload) : workload_(workload) {
  const Clock wall;
  const double start = wall.now();
  Decoder& decoder = decoder_.emplace(workload.make_decoder(code, workload));
  result_.ready_seconds = wall.now() - start;
  decoder.finish_compiling();
  result_.code = code.name();
  result_.decoder = decoder.info();

  const Execution& execution = workload.execution;
  const bool has_device = !result_.decoder.device.empty();
  if (!has_device && workload.memory == Memory::device) {
    throw InputError("--memory device needs a CUDA or OpenCL back end");
  }
  if (workload.clock.thread_time && (has_device || execution.threads != 1)) {
    throw InputError("--thread-time needs a CPU back end and --threads 1");
  }
  const bool takes_floats =
      workload.options.arithmetic == Arithmetic::f32 || workload.options.rule == Rule::sum_product;
  result_.memory = has_device && workload.memory != Memory::host ? Memory::device : Memory::host;
  result_.ebn0_db = workload.ebn0_db.value_or(easy_ebn0_db(code));
  result_.format = workload.format.value_or(takes_floats ? LlrFormat::f32 : LlrFormat::i8);
  result_.frames = execution.batch > 0 ? execution.batch : large_batch(decoder, execution.threads);
  const std::size_t frame_bytes = code.sent() * bytes_per_llr(result_.format);
  constexpr std::size_t most_bytes = std::size_t{1} << 33;
  if (result_.frames > most_bytes / frame_bytes) {
    throw InputError(fmt::format("a batch of {} frames is over 8 GiB of LLRs", result_.frames));
  }
  output_ = allocate(result_.frames * packed_size(code.k()));
  status_ = allocate(result_.frames * sizeof(FrameStatus));
  fill_batch(frame_bytes);
}

Trial::Buffer Trial::allocate(std::size_t bytes) {
  if (result_.memory == Memory::device) return {.on_device = decoder_->allocate_device(bytes)};
  return {.on_host = decoder_->allocate_host(bytes)};
}

void Trial::fill_batch(std::size_t frame_bytes) {
  Frames frames = make_frames(decoder_->code(), result_.frames, result_.ebn0_db, result_.format,
                              workload_.options.llr_step.value_or(0.25F));
  messages_ = std::move(frames.messages);
  const std::size_t bytes = result_.frames * frame_bytes;
  llrs_ = allocate(bytes);
  // Few large copies, however short the frames.
  std::vector<std::uint8_t> tile;
  while (tile.size() < std::min<std::size_t>(bytes, 1 << 22)) {
    tile.insert(tile.end(), frames.llr_bytes.begin(), frames.llr_bytes.end());
  }
  for (std::size_t offset = 0; offset < bytes; offset += tile.size()) {
    llrs_.write(std::as_bytes(std::span(tile).first(std::min(tile.size(), bytes - offset))),
                offset);
  }
}

void Trial::run(std::size_t calls, bool with_status) {
  const Code& code = decoder_->code();
  const std::size_t frames = result_.frames;
  for (std::size_t call = 0; call < calls; ++call) {
    if (result_.memory == Memory::device) {
      decoder_->decode_device(*llrs_.on_device, result_.format, frames, *output_.on_device,
                              with_status ? &*status_.on_device : nullptr);
    } else {
      decoder_->decode(
          {llrs_.on_host.get(), frames * code.sent(), result_.format},
          {static_cast<std::uint8_t*>(output_.on_host.get()), frames * packed_size(code.k())},
          {static_cast<FrameStatus*>(status_.on_host.get()), with_status ? frames : 0});
    }
  }
  decoder_->wait();
}

Measurement Trial::measure() {
  const Code& code = decoder_->code();
  Measurement result = result_;
  // Only a status tells how many iterations run.
  std::vector<FrameStatus> status(result.frames);
  run(1, true);
  status_.read(std::as_writable_bytes(std::span(status)));
  const std::size_t bytes = packed_size(code.k());
  std::vector<std::uint8_t> output(result.frames * bytes);
  output_.write(std::as_bytes(std::span(output)), 0);

  result.timing =
      time_calls(workload_.clock, [&](std::size_t calls) { run(calls, workload_.status); });
  output_.read(std::as_writable_bytes(std::span(output)));
  for (std::size_t at = 0; at < output.size(); at += bytes) {
    if (std::memcmp(&output[at], &messages_[at % messages_.size()], bytes) != 0) {
      ++result.frame_errors;
    }
  }
  const auto frames = static_cast<double>(result.frames);
  double iterations = 0;
  for (const FrameStatus& frame : status) iterations += frame.iterations;
  result.mean_iterations = iterations / frames;
  result.info_bits_per_s = frames * static_cast<double>(code.k()) / result.timing.median;
  result.edge_updates_per_s = iterations * static_cast<double>(code.edges()) / result.timing.median;
  return result;
}

}  // namespace ldpc::bench
