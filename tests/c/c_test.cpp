#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "ldpc/decoder.hpp"
#include "ldpc/ldpc.h"
#include "support/frames.hpp"

namespace {

testing::AssertionResult refused(ldpc_result result, const std::string& cause) {
  const std::string message = ldpc_last_error();
  return testing::AssertionResult(result == LDPC_ERROR_INPUT &&
                                  message.find(cause) != std::string::npos)
         << "result " << result << ": " << message;
}

class Calls : public testing::Test {
 protected:
  static constexpr std::size_t frames = 6, sent = 648, bytes = 41;

  Calls() { ldpc_code_named("wifi:648:1/2", &code); }
  ~Calls() override {
    ldpc_code_free(code);
    ldpc_decoder_free(decoder);
    ldpc_stream_free(stream);
  }

  ldpc_code* code = nullptr;
  ldpc_decoder* decoder = nullptr;
  ldpc_stream* stream = nullptr;
  ldpc::Code same_code = ldpc::Code::named("wifi:648:1/2");
  ldpc::test::NoisyFrames noisy = ldpc::test::noisy_frames(same_code, frames, 3.5);
  std::vector<std::uint8_t> bits = std::vector<std::uint8_t>(frames * bytes);
  ldpc_frame_status status[frames] = {};
};

TEST_F(Calls, DecodeAfterTheCodeIsFreed) {
  ASSERT_EQ(ldpc_decoder_create(code, "backend=cpu", &decoder), LDPC_OK);
  ldpc_code_free(std::exchange(code, nullptr));
  EXPECT_EQ(ldpc_decoder_output_bytes(decoder), bytes);
  EXPECT_EQ(std::string(ldpc_decoder_backend(decoder), 3), "cpu");
  ASSERT_EQ(ldpc_decode(decoder, LDPC_F32, noisy.llrs.data(), frames * sent, bits.data(),
                        bits.size(), status),
            LDPC_OK);
  EXPECT_EQ(bits, noisy.messages);
  for (const auto& frame : status) EXPECT_TRUE(frame.converged && frame.iterations > 0);
}

TEST_F(Calls, OptionsGiveWhatTheStructsGive) {
  ASSERT_EQ(ldpc_decoder_create(code,
                                " schedule=flooding\tscale=0.7 early-stop=0 iterations=3 "
                                "llr_step=auto output=llr backend=reference\n",
                                &decoder),
            LDPC_OK);
  std::vector<float> posteriors(frames * sent), expected(frames * sent);
  ASSERT_EQ(ldpc_decode(decoder, LDPC_F32, noisy.llrs.data(), frames * sent, posteriors.data(),
                        posteriors.size() * sizeof(float), nullptr),
            LDPC_OK);
  const ldpc::DecoderOptions options{.schedule = ldpc::Schedule::flooding,
                                     .iterations = 3,
                                     .early_stop = false,
                                     .scale = 0.7F,
                                     .output = ldpc::Output::llr};
  ldpc::Decoder(same_code, options, {.backend = "reference"}).decode(noisy.llrs, expected);
  EXPECT_EQ(posteriors, expected);
}

TEST_F(Calls, BadOptionsNameTheirCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"iteration=3", "iterations"},   {"iterations", "name=value"},
      {"iterations=2.5", "whole"},     {"iterations=99999999999", "range"},
      {"iterations=-1", "iterations"}, {"scale=0,7", "a number"},
      {"scale=nan", "scale"},          {"rule=minsum", "min-sum"},
      {"early_stop=no", "true or"},    {"batch=-1", "0 or more"},
      {"capacity=4", "no option"}};
  for (const auto& [options, cause] : cases) {
    EXPECT_TRUE(refused(ldpc_decoder_create(code, options, &decoder), cause)) << options;
    EXPECT_EQ(decoder, nullptr);
  }
  EXPECT_EQ(ldpc_decoder_create(code, "backend=cuda:99", &decoder), LDPC_ERROR_BACKEND);
}

TEST_F(Calls, BadBuffersAreRefused) {
  ASSERT_EQ(ldpc_decoder_create(code, "backend=reference", &decoder), LDPC_OK);
  const float* llrs = noisy.llrs.data();
  std::uint8_t* out = bits.data();
  EXPECT_TRUE(refused(ldpc_decode(nullptr, LDPC_F32, llrs, sent, out, bytes, status), "decoder"));
  EXPECT_TRUE(refused(ldpc_decode(decoder, LDPC_F32, nullptr, sent, out, bytes, status), "llrs"));
  EXPECT_TRUE(refused(ldpc_decode(decoder, LDPC_F32, llrs, sent, nullptr, bytes, status), "null"));
  EXPECT_TRUE(refused(ldpc_decode(decoder, LDPC_F32, llrs, sent + 1, out, 1, status), "649 LLRs"));
  EXPECT_TRUE(refused(ldpc_decode(decoder, LDPC_F32, llrs, sent, out, 40, status), "need 41"));
  EXPECT_TRUE(
      refused(ldpc_decode(decoder, ldpc_llr_format(4), llrs, sent, out, bytes, status), "format"));
  EXPECT_EQ(ldpc_decode(decoder, LDPC_F32, nullptr, 0, nullptr, 0, nullptr), LDPC_OK);
  EXPECT_NE(ldpc_decode_device(decoder, LDPC_F32, llrs, sent, out, bytes, status, nullptr),
            LDPC_OK);
  EXPECT_EQ(ldpc_code_k(nullptr), 0U);
}

TEST_F(Calls, StreamBetweenThreadsReturnsEveryFrame) {
  ASSERT_EQ(ldpc_stream_create(code, LDPC_F32, "backend=cpu batch=4 capacity=4 max_latency_us=1000",
                               &stream),
            LDPC_OK);
  ASSERT_EQ(ldpc_stream_output_bytes(stream), bytes);
  std::size_t left_over = 0;
  std::jthread producer([&] {
    for (std::size_t at = 0; at < frames * sent; at += 243) {
      EXPECT_EQ(ldpc_stream_push(stream, &noisy.llrs[at], 243), LDPC_OK);
    }
    EXPECT_EQ(ldpc_stream_push(stream, noisy.llrs.data(), 5), LDPC_OK);
    EXPECT_EQ(ldpc_stream_close(stream, &left_over), LDPC_OK);
  });
  std::vector<std::uint8_t> received;
  for (std::size_t count = 1; count > 0;) {
    EXPECT_EQ(ldpc_stream_pull(stream, bits.data(), status, 2, &count), LDPC_OK);
    received.insert(received.end(), bits.data(), bits.data() + count * bytes);
  }
  producer.join();
  EXPECT_EQ(received, noisy.messages);
  EXPECT_EQ(left_over, 5U);
}

TEST_F(Calls, StreamPollsAfterAFlush) {
  ASSERT_EQ(ldpc_stream_create(code, LDPC_F32, "backend=cpu batch=8", &stream), LDPC_OK);
  std::size_t count = 0;
  ASSERT_EQ(ldpc_stream_try_push(stream, noisy.llrs.data(), frames * sent, &count), LDPC_OK);
  EXPECT_EQ(count, frames * sent);
  ASSERT_EQ(ldpc_stream_flush(stream), LDPC_OK);
  ASSERT_EQ(ldpc_stream_poll(stream, bits.data(), nullptr, frames, &count), LDPC_OK);
  EXPECT_EQ(count, frames);
  EXPECT_EQ(bits, noisy.messages);
}

TEST_F(Calls, PunctureAndShorten) {
  const std::uint32_t positions[] = {0, 5};
  ldpc_code *punctured = nullptr, *shortened = nullptr;
  ASSERT_EQ(ldpc_code_punctured(code, positions, 2, &punctured), LDPC_OK);
  ASSERT_EQ(ldpc_code_shortened(code, positions, 2, &shortened), LDPC_OK);
  EXPECT_EQ(ldpc_code_sent(punctured), sent - 2);
  EXPECT_EQ(ldpc_code_k(punctured), 324U);
  EXPECT_EQ(ldpc_code_k(shortened), 322U);
  EXPECT_EQ(ldpc_code_info_positions(shortened)[0], 1U);
  ldpc_code_free(punctured);
  ldpc_code_free(shortened);
}

TEST(Codes, HammingFromRowsAndFromAFileEncodeAlike) {
  const std::size_t starts[] = {0, 4, 8, 12};
  const std::uint32_t columns[] = {0, 1, 3, 4, 0, 2, 3, 5, 1, 2, 3, 6};
  const std::string path = testing::TempDir() + "c_hamming.txt";
  std::ofstream(path) << "1 1 0 1 1 0 0\n1 0 1 1 0 1 0\n0 1 1 1 0 0 1\n";
  ldpc_code* codes[2] = {};
  ASSERT_EQ(ldpc_code_from_rows(7, 3, starts, columns, &codes[0]), LDPC_OK);
  ASSERT_EQ(ldpc_code_load(path.c_str(), "transposed=false", &codes[1]), LDPC_OK);
  std::filesystem::remove(path);
  for (ldpc_code* code : codes) {
    EXPECT_EQ(ldpc_code_n(code), 7U);
    EXPECT_EQ(ldpc_code_m(code), 3U);
    EXPECT_STREQ(ldpc_code_warnings(code), "");
    ldpc_encoder* encoder = nullptr;
    ASSERT_EQ(ldpc_encoder_create(code, &encoder), LDPC_OK);
    const std::uint8_t message = 0b1000'0000;
    std::uint8_t word = 0;
    EXPECT_EQ(ldpc_encode_codewords(encoder, &message, 1, &word, 1), LDPC_OK);
    EXPECT_EQ(word, 0b1000'1100);
    ldpc_encoder_free(encoder);
    ldpc_code_free(code);
  }
}

TEST(LastError, BelongsToItsThread) {
  ldpc_code* code = nullptr;
  EXPECT_TRUE(refused(ldpc_code_named("first", &code), "first"));
  std::jthread([&] {
    EXPECT_STREQ(ldpc_last_error(), "");
    EXPECT_TRUE(refused(ldpc_code_load("second", nullptr, &code), "second"));
  }).join();
  EXPECT_TRUE(refused(LDPC_ERROR_INPUT, "first"));
}

}  // namespace
