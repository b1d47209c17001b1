#include "oai/coding.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <span>
#include <string_view>
#include <thread>

#include "common/host_receiver.hpp"
#include "ldpc/nr.hpp"

namespace {

using ldpc_integration::HostReceiver;

/// The receivers that no thread is using.
struct Receivers {
  std::mutex mutex;
  std::vector<HostReceiver> idle;
  bool has_started = false;
  bool is_on_gpu = false;
};

Receivers& receivers() {
  static Receivers all;
  return all;
}

template <typename Work>
bool reported(const Work& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return false;
  }
}

template <typename Work>
void with_receiver(const Work& work) {
  Receivers& all = receivers();
  std::optional<HostReceiver> own;
  std::unique_lock lock(all.mutex);
  if (!all.idle.empty()) {
    own = std::move(all.idle.back());
    all.idle.pop_back();
  }
  lock.unlock();
  reported([&] { work(own ? *own : own.emplace("")); });
  lock.lock();
  if (own) all.idle.push_back(*std::move(own));
}

ldpc_nr_code_block block_of(const oai_segment& segment) {
  ldpc_nr_code_block block = {};
  block.base_graph = static_cast<int>(segment.BG);
  block.lifting_size = segment.Z;
  block.filler_bits = segment.F;
  block.coded_bits = segment.E;
  block.qm = static_cast<int>(segment.Qm);
  block.rv = static_cast<int>(segment.rv_index);
  block.buffer_bits = std::size_t{3} * segment.tbslbrm / (std::size_t{2} * std::max(segment.C, 1U));
  block.crc = segment.C > 1 ? LDPC_NR_CRC24B : segment.A > 3824 ? LDPC_NR_CRC24A : LDPC_NR_CRC16;
  return block;
}

std::size_t bytes_of(const ldpc_nr_code_block& block) {
  return (block.lifting_size * (block.base_graph == 1 ? 22 : 10) - block.filler_bits + 7) / 8;
}

ldpc_result decode_together(const HostReceiver& receiver, std::span<oai_decoding> jobs) {
  std::vector<ldpc_nr_code_block> blocks(jobs.size());
  std::vector<ldpc_nr_reception> receptions(jobs.size());
  std::vector<ldpc_nr_status> status(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    blocks[i] = block_of(jobs[i].segment);
    receptions[i] = {.transport_block = nullptr,
                     .code_block = &blocks[i],
                     .llrs = jobs[i].llr,
                     .output = jobs[i].c,
                     .output_bytes = bytes_of(blocks[i]),
                     .harq = nullptr,
                     .harq_memory = reinterpret_cast<std::uint16_t*>(jobs[i].d),
                     .harq_words = ldpc_nr_harq_words(&blocks[i]),
                     .afresh = *jobs[i].d_to_be_cleared ? 1 : 0,
                     .iterations = jobs[i].iterations,
                     .code_blocks = nullptr};
  }
  const ldpc_nr_slot slot = {receptions.data(), status.data(), jobs.size(), LDPC_I16, 0, nullptr};
  const ldpc_result result = ldpc_nr_decode(receiver.get(), &slot);
  for (std::size_t i = 0; i < jobs.size() && result == LDPC_OK; ++i) {
    jobs[i].ok = status[i].ok != 0;
    *jobs[i].d_to_be_cleared = false;
  }
  return result;
}

/// A retransmission that does not fit its buffer is of a block whose start was missed.
ldpc_result decode_alone(const HostReceiver& receiver, oai_decoding job, bool& ok) {
  ldpc_result result = decode_together(receiver, {&job, 1});
  bool afresh = true;
  job.d_to_be_cleared = &afresh;
  if (result == LDPC_ERROR_INPUT) result = decode_together(receiver, {&job, 1});
  ok = job.ok;
  return result;
}

std::vector<std::uint8_t> encoded(const ldpc_nr_code_block& block, const std::uint8_t* bits) {
  thread_local ldpc::nr::Transmitter transmitter;
  std::vector<std::uint8_t> coded((block.coded_bits + 7) / 8);
  transmitter.encode_block(
      {block.base_graph, block.lifting_size, block.filler_bits, block.coded_bits,
       std::max(block.qm, 1), block.rv, block.buffer_bits, ldpc::nr::Crc::none},
      {bits, bytes_of(block)}, coded);
  return coded;
}

constexpr std::uint8_t mirrored(std::uint8_t byte) {
  byte = byte << 4 | byte >> 4;
  byte = (byte & 0x33) << 2 | (byte >> 2 & 0x33);
  return (byte & 0x55) << 1 | (byte >> 1 & 0x55);
}

/// R is a rate's two digits.
std::size_t columns_for(int base_graph, int rate) {
  if (base_graph == 1) return rate == 89 ? 27 : rate == 23 ? 35 : 68;
  return rate == 23 ? 17 : rate == 13 ? 32 : 52;
}

}  // namespace

bool oai_start() {
  Receivers& all = receivers();
  const std::lock_guard lock(all.mutex);
  return all.has_started || reported([&] {
           const std::string_view backend =
               ldpc_nr_receiver_backend(all.idle.emplace_back("").get());
           all.is_on_gpu = backend.starts_with("cuda") || backend.starts_with("opencl");
           // One for each of the host's threads, so that no slot waits for one to be made.
           while (!all.is_on_gpu &&
                  all.idle.size() < std::min(std::thread::hardware_concurrency(), 16U))
             all.idle.emplace_back("");
           all.has_started = true;
         });
}

void oai_stop() {
  Receivers& all = receivers();
  const std::lock_guard lock(all.mutex);
  all.idle.clear();
  all.has_started = false;
}

bool oai_wants_whole_slots() { return receivers().is_on_gpu; }

void oai_decode(oai_decoding* jobs, size_t count) {
  for (oai_decoding& job : std::span(jobs, count)) job.ok = false;
  with_receiver([&](const HostReceiver& receiver) {
    if (const ldpc_result result = decode_together(receiver, {jobs, count});
        result != LDPC_ERROR_INPUT) {
      return ldpc_integration::require_ok(result);
    }
    // One bad segment must not cost the others.
    for (oai_decoding& job : std::span(jobs, count)) {
      reported([&] { ldpc_integration::require_ok(decode_alone(receiver, job, job.ok)); });
    }
  });
}

bool oai_encode(const oai_segment* segment, const uint8_t* c, uint8_t* output, size_t first_bit) {
  return reported([&] {
    const std::vector<std::uint8_t> coded = encoded(block_of(*segment), c);
    const std::size_t shift = first_bit % 8;
    std::uint8_t* const to = output + first_bit / 8;
    for (std::size_t i = 0; i < coded.size(); ++i) to[i] |= mirrored(coded[i]) << shift;
    for (std::size_t i = 1, end = (shift + segment->E + 7) / 8; i < end; ++i)
      to[i] |= mirrored(coded[i - 1]) >> (8 - shift);
  });
}

int oai_decode_codeword(int BG, int Z, int R, int k_prime, ldpc_nr_crc crc, int iterations,
                        const int8_t* llrs, uint8_t* bits) {
  std::optional<unsigned> taken;
  with_receiver([&](HostReceiver& receiver) {
    ldpc_integration::DematchedBlock block = {BG, static_cast<std::size_t>(Z), 0, crc, iterations};
    // The host works in whole bytes.
    const std::size_t bytes = (static_cast<std::size_t>(k_prime) + 7) / 8;
    std::array<std::uint8_t, 1056> message = {};
    if (Z > 384 || bytes > (block.message_bits() + 7) / 8)
      throw std::runtime_error("ldpc: the segment is too long");
    block.filler_bits = block.message_bits() - std::min(8 * bytes, block.message_bits());
    taken = receiver.decode(block, llrs + 2 * block.lifting_size, (columns_for(BG, R) - 2) * Z,
                            message.data());
    std::copy_n(message.begin(), bytes, bits);
  });
  return taken ? std::min(static_cast<int>(*taken), iterations - 1) : iterations + 1;
}

bool oai_encode_codewords(int BG, int Z, uint8_t* const* segments, size_t count, uint8_t* output) {
  return reported([&] {
    ldpc_nr_code_block block = {};
    block.base_graph = BG;
    block.lifting_size = Z;
    block.coded_bits = (columns_for(BG, 0) - 2) * Z;
    for (std::size_t segment = 0; segment < count; ++segment) {
      const std::vector<std::uint8_t> coded = encoded(block, segments[segment]);
      for (std::size_t i = 0; i < block.coded_bits; i += 8) {
        // The product has bit 7 - j at the top of byte j.
        std::uint64_t eight = (coded[i / 8] * 0x8040201008040201 >> 7 & 0x0101010101010101)
                              << segment;
        std::uint64_t earlier = 0;
        const std::size_t length = std::min<std::size_t>(8, block.coded_bits - i);
        if (segment > 0) std::memcpy(&earlier, output + i, length);
        eight |= earlier;
        std::memcpy(output + i, &eight, length);
      }
    }
  });
}
