#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "api/backends.hpp"
#include "link/nr/slot_decoder.hpp"
#include "nr_support.hpp"
#include "support/backends.hpp"

namespace ldpc::test {
namespace {

/// All that a slot of transport blocks leaves behind.
struct SlotOutcome {
  std::vector<Bytes> payloads;
  std::vector<std::vector<nr::Status>> code_blocks;
  std::vector<nr::Status> status;
  std::vector<Bytes> soft_bits;
};

/// Counts compiles, and has room for few soft bits in one allocation.
class WatchedDevice final : public gpu::Device {
 public:
  explicit WatchedDevice(std::shared_ptr<gpu::Device> real)
      : real_(std::move(real)), limits_(real_->limits()) {}

  void limit_buffers(std::size_t bytes) { limits_.largest_buffer = bytes; }

  [[nodiscard]] std::string backend() const override { return real_->backend(); }
  [[nodiscard]] const gpu::Limits& limits() const override { return limits_; }
  gpu::Buffer allocate(std::size_t bytes) override { return real_->allocate(bytes); }
  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override {
    return real_->allocate_pinned(bytes);
  }
  std::unique_ptr<gpu::Kernel> compile(const gpu::Source& program,
                                       const std::string& entry) override {
    ++compiles;
    return real_->compile(program, entry);
  }
  [[nodiscard]] bool is_cached(const gpu::Source& program) const override {
    return real_->is_cached(program);
  }
  std::unique_ptr<gpu::Queue> make_queue() override { return real_->make_queue(); }
  void on_stream(void* stream, std::initializer_list<const void*> pointers,
                 const std::function<void(gpu::Queue&)>& enqueue) override {
    real_->on_stream(stream, pointers, enqueue);
  }
  void wait_for_streams() override { real_->wait_for_streams(); }

  int compiles = 0;

 private:
  std::shared_ptr<gpu::Device> real_;
  gpu::Limits limits_;
};

class NrOnDevice : public testing::TestWithParam<TestBackend> {
 protected:
  using Buffers = std::vector<nr::HarqBuffer>;

  void SetUp() override {
    if (GetParam().name.empty()) GTEST_SKIP() << "there is no " << GetParam().label << " device";
    for (const auto& block : blocks)
      payloads.push_back(random_packed_bits(block.payload_bits, random));
  }

  /// The slot's LLRs back to back, in a format. Floats have a NaN and an infinity among them.
  Bytes transmit(int rv, double esn0_db, LlrFormat format) {
    Bytes all;
    const auto append = [&all](auto value) {
      all.resize(all.size() + sizeof(value));
      std::memcpy(&all[all.size() - sizeof(value)], &value, sizeof(value));
    };
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      blocks[i].rv = rv;
      auto llrs = received(encoded(blocks[i], payloads[i]), blocks[i].coded_bits, esn0_db, random);
      if (format == LlrFormat::f32 && i % 2 == 1) {
        llrs[3] = NAN;
        llrs[5] *= INFINITY;
      }
      for (const float llr : llrs) {
        if (format == LlrFormat::f32) append(llr);
        if (format == LlrFormat::f16) append(small_half(llr));
        if (format == LlrFormat::i8) append(clipped_byte(llr));
      }
    }
    return all;
  }

  /// The first block goes without HARQ.
  SlotOutcome receive(nr::Receiver& receiver, const Bytes& llrs, LlrFormat format, Buffers& harq) {
    const auto pinned = receiver.allocate_host(llrs.size());
    auto* next = static_cast<std::uint8_t*>(pinned.get());
    std::ranges::copy(llrs, next);
    SlotOutcome outcome;
    std::vector<nr::Reception> slot;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      slot.push_back({blocks[i],
                      {next, blocks[i].coded_bits, format},
                      outcome.payloads.emplace_back(payloads[i].size()),
                      i == 0 ? nullptr : &harq[i],
                      outcome.code_blocks.emplace_back(nr::segmentation(blocks[i]).code_blocks)});
      next += blocks[i].coded_bits * bytes_per_llr(format);
    }
    outcome.status.resize(slot.size());
    receiver.decode(slot, outcome.status);
    for (const auto& buffer : harq) outcome.soft_bits.push_back(buffer.save());
    return outcome;
  }

  /// Two transmissions, of which the first fails for most blocks and the second mends some.
  void expect_as_reference(const DecoderOptions& options, std::span<const LlrFormat> formats) {
    nr::Receiver reference(options, {.backend = "reference"});
    nr::Receiver device(options, {.backend = GetParam().name});
    EXPECT_EQ(device.backend(), GetParam().name);
    Buffers reference_harq(blocks.size());
    Buffers device_harq(blocks.size());
    for (const LlrFormat format : formats) {
      std::vector<std::ptrdiff_t> passed;
      for (const int rv : {0, 2}) {
        const Bytes llrs = transmit(rv, 0, format);
        const SlotOutcome expected = receive(reference, llrs, format, reference_harq);
        const SlotOutcome got = receive(device, llrs, format, device_harq);
        EXPECT_TRUE(got.soft_bits == expected.soft_bits) << "rv " << rv;
        EXPECT_TRUE(got.payloads == expected.payloads) << "rv " << rv;
        EXPECT_TRUE(got.code_blocks == expected.code_blocks) << "rv " << rv;
        passed.push_back(std::ranges::count(got.status, true, &nr::Status::ok));
      }
      EXPECT_LT(passed.front(), passed.back());
      for (auto& buffer : reference_harq) buffer.clear();
      for (auto& buffer : device_harq) buffer.clear();
    }
  }

  std::mt19937 random;
  std::vector<nr::TransportBlock> blocks = varied_blocks();
  std::vector<Bytes> payloads;
};

TEST_P(NrOnDevice, EveryFormatGivesTheReferencesBits) {
  expect_as_reference({.iterations = 6}, std::array{LlrFormat::f32, LlrFormat::f16, LlrFormat::i8});
}

/// Each of these compiles a kernel of its own.
using NrOptionsOnDevice = NrOnDevice;

TEST_P(NrOptionsOnDevice, ARetryWithAFixedStepGivesTheReferencesBits) {
  expect_as_reference({.iterations = 4, .llr_step = 0.25F, .retry = Rule::n_best},
                      std::array{LlrFormat::f32});
}

TEST_P(NrOptionsOnDevice, FloatArithmeticGivesTheReferencesBits) {
  expect_as_reference({.arithmetic = Arithmetic::f32, .iterations = 6}, std::array{LlrFormat::f32});
}

TEST_P(NrOnDevice, SoftBitsFollowTheReceiverAndOutliveIt) {
  nr::Receiver host({.iterations = 6}, {.backend = "cpu"});
  Buffers moving(blocks.size());
  Buffers staying(blocks.size());
  for (const int rv : {0, 2, 3, 1}) {
    const Bytes llrs = transmit(rv, -3, LlrFormat::f32);
    nr::Receiver receiver({.iterations = 6}, {.backend = rv == 3 ? "cpu" : GetParam().name});
    const SlotOutcome got = receive(receiver, llrs, LlrFormat::f32, moving);
    EXPECT_TRUE(got.soft_bits == receive(host, llrs, LlrFormat::f32, staying).soft_bits);
    if (rv == 1) {
      EXPECT_EQ(got.payloads.back(), payloads.back());
    }
  }
}

TEST_P(NrOnDevice, NoLiftingSizeCompilesAndSoftBitsMayLieInManyPages) {
  const auto device = std::make_shared<WatchedDevice>(
      first_device(make_plan(Code::named("nr:bg1:z384"), {}), {.backend = GetParam().name}));
  const auto decoder = nr::make_device_slot_decoder(device, {.iterations = 6}, Variant::automatic);
  const int compiles = device->compiles;
  device->limit_buffers(40 * nr::SoftPool::cell_floats * sizeof(float));

  // For each graph and lifting size that a block can have, one block with rows of its own.
  std::vector<nr::SlotEntry> entries;
  std::vector<std::vector<float>> llrs;
  payloads.clear();
  for (const double rate_1024 : {200, 800}) {
    for (std::size_t bits = 8; bits <= (rate_1024 == 200 ? 3824 : 8424); bits += 8) {
      const nr::TransportBlock block = {bits, rate_1024, bits * (10 + entries.size() % 7) / 8 + 60,
                                        1};
      const nr::RateMatching matching(block);
      if (!entries.empty() && entries.back().matching.z == matching.z) continue;
      payloads.push_back(random_packed_bits(bits, random));
      llrs.push_back(received(encoded(block, payloads.back()), block.coded_bits, 7, random));
      entries.push_back({.matching = matching,
                         .llrs = llrs.back().data(),
                         .reach = matching.reach(),
                         .first_block = static_cast<std::uint32_t>(entries.size())});
    }
  }
  ASSERT_GT(entries.size(), 80);
  std::vector<nr::SoftBits> soft(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].soft = &soft[i];
  decoder->decode({entries, entries.size()});

  // A transmission of erasures leaves the sums to speak for themselves.
  for (auto& entry : entries) {
    entry.soft->accept(entry.reach);
    entry.earlier_reach = entry.reach;
  }
  for (auto& one : llrs) std::ranges::fill(one, 0.0F);
  const nr::DecodedBlocks decoded = decoder->decode({entries, entries.size()});
  for (std::size_t i = 0; i < entries.size(); ++i) {
    EXPECT_TRUE(
        std::equal(payloads[i].begin(), payloads[i].end(), decoded.bits + i * nr::block_stride))
        << entries[i].code().name();
  }
  EXPECT_EQ(device->compiles, compiles);
}

std::string backend_label(const testing::TestParamInfo<TestBackend>& test) {
  return test.param.label;
}

// An OpenCL compile for a CPU takes minutes.
INSTANTIATE_TEST_SUITE_P(Gpu, NrOnDevice, testing::Values(gpu_backends().front()), backend_label);
INSTANTIATE_TEST_SUITE_P(SlowGpu, NrOnDevice, testing::Values(gpu_backends().back()),
                         backend_label);
INSTANTIATE_TEST_SUITE_P(SlowGpu, NrOptionsOnDevice, testing::ValuesIn(gpu_backends()),
                         backend_label);

}  // namespace
}  // namespace ldpc::test
