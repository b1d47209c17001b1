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
        sent_(plan.code.sent()),
        output_bytes_(plan.output_bytes()),
        first_status_(std::max<std::size_t>(first_->info().preferred_batch, 1024)),
        second_status_(second_->info().preferred_batch),
        llrs_(second_status_.size() * sent_ * sizeof(float)),
        output_(second_status_.size() * output_bytes_) {
    failed_.reserve(second_status_.size());
  }

  [[nodiscard]] EngineInfo info() const override { return first_->info(); }

  void decode(const Batch& batch) override {
    failed_.clear();
    for (std::size_t done = 0; done < batch.frames; done += first_status_.size()) {
      const std::size_t count = std::min(first_status_.size(), batch.frames - done);
      FrameStatus* const status =
          batch.status != nullptr ? batch.status + done : first_status_.data();
      first_->decode({batch.format, llrs_of(batch, done), count, output_of(batch, done), status});
      for (std::size_t i = 0; i < count; ++i) {
        if (!status[i].converged) failed_.push_back(done + i);
        if (failed_.size() == second_status_.size()) retry_failed(batch);
      }
    }
    if (!failed_.empty()) retry_failed(batch);
  }

 private:
  [[nodiscard]] const std::byte* llrs_of(const Batch& batch, std::size_t frame) const {
    return static_cast<const std::byte*>(batch.llrs) + frame * sent_ * bytes_per_llr(batch.format);
  }

  [[nodiscard]] std::byte* output_of(const Batch& batch, std::size_t frame) const {
    return static_cast<std::byte*>(batch.output) + frame * output_bytes_;
  }

  void retry_failed(const Batch& batch) {
    std::byte* gathered = llrs_.data();
    for (const std::size_t frame : failed_) {
      gathered = std::copy(llrs_of(batch, frame), llrs_of(batch, frame + 1), gathered);
    }
    second_->decode(
        {batch.format, llrs_.data(), failed_.size(), output_.data(), second_status_.data()});
    for (std::size_t i = 0; i < failed_.size(); ++i) {
      std::copy_n(output_.data() + i * output_bytes_, output_bytes_, output_of(batch, failed_[i]));
      if (batch.status != nullptr) batch.status[failed_[i]] = second_status_[i];
    }
    failed_.clear();
  }

  std::unique_ptr<Engine> first_;
  std::unique_ptr<Engine> second_;
  std::size_t sent_;
  std::size_t output_bytes_;
  std::vector<FrameStatus> first_status_;
  std::vector<FrameStatus> second_status_;
  std::vector<std::byte> llrs_;
  std::vector<std::byte> output_;
  std::vector<std::size_t> failed_;
};

}  // namespace

std::unique_ptr<Engine> with_retry(const Plan& plan, std::unique_ptr<Engine> first,
                                   std::unique_ptr<Engine> second) {
  return std::make_unique<RetryEngine>(plan, std::move(first), std::move(second));
}

}  // namespace ldpc
