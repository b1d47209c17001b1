#include "ldpc/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "code/gf2/parity_solver.hpp"
#include "code/graph.hpp"
#include "ldpc/error.hpp"

namespace ldpc {
namespace {

/// Which codeword bits a frame holds, as runs that can be copied a word at a time.
struct BitRuns {
  struct Run {
    std::size_t in_frame;
    std::size_t in_codeword;
    std::size_t length;
  };
  std::vector<Run> runs;
  std::size_t frame_bits = 0;

  void append(std::span<const std::uint32_t> positions) {
    for (const std::uint32_t position : positions) {
      if (runs.empty() || runs.back().in_codeword + runs.back().length != position) {
        runs.push_back({frame_bits, position, 0});
      }
      ++runs.back().length;
      ++frame_bits;
    }
  }
};

/// Between packed bytes and words, either way.
void swap_word_bytes(std::span<bit_words::Word> words) {
  if constexpr (std::endian::native == std::endian::little) {
    for (bit_words::Word& word : words) word = __builtin_bswap64(word);
  }
}

}  // namespace

struct Encoder::Impl {
  std::unique_ptr<ParitySolver> solver;
  BitRuns message;
  BitRuns sent;
  BitRuns codeword;

  void encode(std::span<const std::uint8_t> messages, const BitRuns& wanted,
              std::span<std::uint8_t> output) const {
    using bit_words::Word;
    const std::size_t message_bytes = packed_size(message.frame_bits);
    const std::size_t output_bytes = packed_size(wanted.frame_bits);
    const std::size_t frames = messages.size() / message_bytes;
    if (messages.size() % message_bytes != 0) {
      throw InputError(fmt::format("{} bytes are not a whole number of {}-byte messages",
                                   messages.size(), message_bytes));
    }
    if (output.size() != frames * output_bytes) {
      throw InputError(fmt::format("{} encoded frames take {} bytes, but the output has {}", frames,
                                   frames * output_bytes, output.size()));
    }

    const std::size_t stride = bit_words::words_for(codeword.frame_bits) + 1;
    std::vector<Word> codewords;
    std::vector<Word> message_words(bit_words::words_for(message.frame_bits) + 1);
    std::vector<Word> output_words;
    for (std::size_t first = 0; first < frames; first += ParitySolver::max_frames) {
      const std::size_t count = std::min(frames - first, ParitySolver::max_frames);
      codewords.assign(count * stride, 0);
      for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(message_words.data(), &messages[(first + i) * message_bytes], message_bytes);
        swap_word_bytes(message_words);
        for (const auto [from, to, length] : message.runs) {
          bit_words::add_bits(&codewords[i * stride], to, message_words.data(), from, length);
        }
      }
      solver->complete(codewords, stride);
      for (std::size_t i = 0; i < count; ++i) {
        output_words.assign(bit_words::words_for(wanted.frame_bits) + 1, 0);
        for (const auto [to, from, length] : wanted.runs) {
          bit_words::add_bits(output_words.data(), to, &codewords[i * stride], from, length);
        }
        swap_word_bytes(output_words);
        std::memcpy(&output[(first + i) * output_bytes], output_words.data(), output_bytes);
      }
    }
  }
};

Encoder::Encoder(const Code& code) {
  if (code.k() == 0) throw InputError("the matrix has rank n, so it can carry no message");
  auto impl = std::make_shared<Impl>();
  impl->solver = make_block_solver(code);
  if (!impl->solver) impl->solver = make_general_solver(code);

  impl->message.append(code.info_positions());
  impl->codeword = {{{0, 0, code.n()}}, code.n()};
  const FrameLayout& layout = frame_layout_of(code);
  const std::size_t carried = layout.bits.size() + layout.repeated;
  while (impl->sent.frame_bits < carried) {
    const std::size_t count = std::min(layout.bits.size(), carried - impl->sent.frame_bits);
    impl->sent.append(std::span(layout.bits).first(count));
  }
  impl->sent.frame_bits += layout.padding;
  impl_ = std::move(impl);
}

void Encoder::encode(std::span<const std::uint8_t> messages, std::span<std::uint8_t> sent) const {
  impl_->encode(messages, impl_->sent, sent);
}

void Encoder::encode_codewords(std::span<const std::uint8_t> messages,
                               std::span<std::uint8_t> codewords) const {
  impl_->encode(messages, impl_->codeword, codewords);
}

}  // namespace ldpc
