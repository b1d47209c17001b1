#include "api/retry.hpp"

#include <algorithm>
#include <vector>

namespace ldpc {
namespace {

class RetryEngine final : public Engine {
 public:
  RetryEngine(const Plan& plan, std::unique_ptr<Engine> first, std::unique_ptr<Engine> second)
      : first_(std::move(first)),
        second_(std::move(second)),
        // Many batches, since the threads wait for each other at the end of a call.
        failed_(std::max<std::size_t>(8 * first_->info().preferred_batch,
                                      llrs_per_call / plan.code.sent())) {}

  [[nodiscard]] DecoderInfo info() const override { return first_->info(); }

  void decode(const Batch& batch) override {
    for (std::size_t done = 0; done < batch.frames; done += failed_.size()) {
      FailedFrames failed{failed_.data()};
      Batch part = batch;
      part.first = batch.first + done;
      part.frames = std::min(failed_.size(), batch.frames - done);
      part.failed = &failed;
      first_->decode(part);
      if (failed.count == 0) continue;

      part = batch;
      part.first = 0;
      part.frames = failed.count;
      part.listed = failed.frames;
      second_->decode(part);
    }
  }

 private:
  static constexpr std::size_t llrs_per_call = std::size_t{1} << 22;

  std::unique_ptr<Engine> first_;
  std::unique_ptr<Engine> second_;
  std::vector<std::size_t> failed_;
};

}  // namespace

std::unique_ptr<Engine> with_retry(const Plan& plan, std::unique_ptr<Engine> first,
                                   std::unique_ptr<Engine> second) {
  return std::make_unique<RetryEngine>(plan, std::move(first), std::move(second));
}

}  // namespace ldpc
