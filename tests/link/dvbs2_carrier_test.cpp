// The carrier receiver, on the project's own transmitter. tests/dvbs2 has an independent one.
#include "ldpc/dvbs2_carrier.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "ldpc/devices.hpp"
#include "ldpc/error.hpp"
#include "link/dvbs2/carrier_transmitter.hpp"
#include "link/dvbs2/physical_layer.hpp"
#include "link/dvbs2_support.hpp"
#include "support/backends.hpp"

namespace ldpc::test {
namespace {

using dvbs2::packet_bytes;

// Headers' codes of short frames without pilots. One more has pilots.
constexpr std::uint32_t dummy = 0;
constexpr std::uint32_t qpsk_1_4 = 6;
constexpr std::uint32_t qpsk_1_2 = 18;
constexpr std::uint32_t qpsk_3_4 = 30;
constexpr std::uint32_t psk8_3_4 = 58;
constexpr std::uint32_t apsk16_3_4 = 78;
constexpr std::uint32_t apsk32_3_4 = 98;
constexpr std::uint32_t very_low_snr = 131;

struct Received {
  Bytes bytes;
  std::vector<std::uint64_t> positions;
  std::vector<dvbs2::Status> status;
  std::string warnings;

  [[nodiscard]] std::size_t good() const {
    return std::ranges::count_if(status, &dvbs2::Status::ok);
  }
  friend bool operator==(const Received&, const Received&) = default;
};

class Carrier : public testing::Test {
 protected:
  /// Sets `symbols`, and the `starts` of all the frames.
  void send(const std::vector<std::uint32_t>& modes, std::size_t frames, float esn0_db) {
    dvbs2::CarrierTransmitter transmitter(packets, options.gold);
    symbols.clear();
    starts.clear();
    while (starts.size() < frames) {
      starts.push_back(symbols.size());
      transmitter.send(modes[(starts.size() - 1) % modes.size()], symbols);
    }
    whole = Bytes(packets.data(), &packets[transmitter.bytes_sent() / packet_bytes * packet_bytes]);
    for (auto& symbol : symbols) symbol += noise(esn0_db);
  }

  std::complex<float> noise(float esn0_db) {
    std::normal_distribution<float> part(0, std::sqrt(std::pow(10.0F, -esn0_db / 10) / 2));
    return {part(random), part(random)};
  }

  /// In calls of up to `most` symbols.
  Received receive(dvbs2::CarrierReceiver& receiver, std::size_t most = SIZE_MAX) {
    Received all;
    const auto add = [&](const dvbs2::CarrierResults& results) {
      all.bytes.insert(all.bytes.end(), results.bytes.begin(), results.bytes.end());
      for (const auto& frame : results.frames) {
        all.positions.push_back(frame.position);
        all.status.push_back(frame.status);
      }
      for (const auto& line : results.warnings) all.warnings += line + '\n';
    };
    for (std::span rest(symbols); !rest.empty();) {
      // A copy, so that a read outside it, or after the call, shows.
      const std::size_t count = std::min(most == SIZE_MAX ? most : random() % most, rest.size());
      add(receiver.receive(std::vector(rest.begin(), rest.begin() + std::ptrdiff_t(count)).data(),
                           count));
      rest = rest.subspan(count);
    }
    add(receiver.finish());
    return all;
  }

  Received receive(std::size_t most = SIZE_MAX, int threads = 1) {
    dvbs2::CarrierReceiver receiver(options, {}, {.backend = "cpu", .threads = threads});
    return receive(receiver, most);
  }

  /// Each packet must be one that was sent, and they must be in order.
  void expect_only_sent_packets(const Bytes& bytes) {
    ASSERT_EQ(bytes.size() % packet_bytes, 0);
    std::size_t sent = 0;
    for (std::size_t at = 0; at < bytes.size(); at += packet_bytes, sent += packet_bytes) {
      while (sent < whole.size() &&
             !std::equal(&bytes[at], &bytes[at] + packet_bytes, &whole[sent]))
        sent += packet_bytes;
      ASSERT_LT(sent, whole.size()) << "packet " << at / packet_bytes;
    }
  }

  std::mt19937 random;
  Bytes packets = random_packets(4000, random);
  dvbs2::CarrierOptions options;
  std::vector<std::complex<float>> symbols;
  std::vector<std::uint64_t> starts;
  /// The packets that were sent to their ends.
  Bytes whole;
  const std::vector<std::uint32_t> mixed = {qpsk_1_2,       psk8_3_4 + 1, dummy,       apsk16_3_4,
                                            apsk32_3_4 + 1, apsk32_3_4,   qpsk_1_4 + 1};
};

TEST_F(Carrier, ModesMayChangeInEveryFrameAtAnyGainAndGoldCode) {
  options.gold = 123456;
  send(mixed, 35, 14);
  for (const std::complex<float> gain : {std::polar(1e-12F, 2.0F), std::polar(1e20F, 1.0F)}) {
    for (auto& symbol : symbols) symbol *= gain;
    const Received received = receive();
    EXPECT_TRUE(received.bytes == whole);
    EXPECT_EQ(received.status.size(), 30);
    EXPECT_EQ(received.warnings, "");
    EXPECT_NEAR(received.status.back().esn0_db, 14, 0.5);
  }
}

TEST_F(Carrier, CallsAndThreadsChangeNothing) {
  send(mixed, 70, 13);
  symbols.erase(symbols.begin() + 200'000, symbols.begin() + 201'234);
  const Received at_once = receive();
  EXPECT_GT(at_once.good(), 40);
  for (const std::size_t most : {50, 5000, 150'000}) EXPECT_TRUE(receive(most) == at_once) << most;
  EXPECT_TRUE(receive(SIZE_MAX, 3) == at_once);
}

TEST_F(Carrier, TheWeakestModeIsFoundFromAnyStart) {
  for (const std::uint32_t mode : {qpsk_1_4, qpsk_1_4 + 1}) {
    for (int trial = 0; trial < 5; ++trial) {
      send({mode}, 20, -2);
      symbols.erase(symbols.begin(), symbols.begin() + 100 + random() % 8000);
      const Received received = receive();
      EXPECT_GE(received.good(), 18) << mode;
      expect_only_sent_packets(received.bytes);
    }
  }
}

TEST_F(Carrier, AGapCostsOnlyTheFramesThatItTouches) {
  for (const char* kind : {"cut", "silence", "noise", "whole frame"}) {
    send({psk8_3_4}, 12, 10);
    const auto first = symbols.begin() + std::ptrdiff_t(starts[5]);
    if (kind == std::string("cut")) symbols.erase(first + 1000, first + 1777);
    if (kind == std::string("silence")) symbols.insert(first + 1000, 100'001, {});
    if (kind == std::string("noise")) std::generate(first, first + 5000, [&] { return noise(0); });
    if (kind == std::string("whole frame")) symbols.erase(first, first + std::ptrdiff_t(starts[1]));
    // The receiver locks again at another phase.
    for (auto& symbol : std::span(symbols).last(6 * starts[1])) symbol *= std::polar(0.5F, 1.0F);
    const Received received = receive();
    EXPECT_EQ(received.good(), 11) << kind;
    EXPECT_GE(received.bytes.size(), whole.size() - 9 * packet_bytes) << kind;
    expect_only_sent_packets(received.bytes);
  }
}

TEST_F(Carrier, ImpulsesSpoilNeitherHeadersNorTheEstimate) {
  send({apsk16_3_4, apsk16_3_4 + 1}, 12, 11.5);
  for (const std::uint64_t start : starts) {
    for (const std::size_t at : {3, 50, 700, 90 + 1440 + 5, 2222}) symbols[start + at] = noise(-40);
  }
  symbols[starts[4] + 7] = {NAN, INFINITY};
  const Received received = receive();
  EXPECT_TRUE(received.bytes == whole);
  for (const auto& frame : received.status) EXPECT_NEAR(frame.esn0_db, 11.5, 1.2);
}

TEST_F(Carrier, NoiseGivesNoPacketsAndNearTheThresholdNoneIsWrong) {
  send({psk8_3_4}, 60, 7.7);
  const Received received = receive();
  EXPECT_GT(received.good(), 5);
  EXPECT_LT(received.good(), 55);
  EXPECT_EQ(received.positions, starts);
  expect_only_sent_packets(received.bytes);

  std::ranges::generate(symbols, [&] { return noise(0); });
  EXPECT_TRUE(receive().status.empty());
  EXPECT_NE(receive().warnings.find("no frame header"), std::string::npos);
}

TEST_F(Carrier, WarningsNameWhatIsWrong) {
  const auto warns_of = [&](const char* text) {
    return receive().warnings.find(text) != std::string::npos;
  };
  send({qpsk_1_2, very_low_snr}, 7, 10);
  EXPECT_TRUE(warns_of("very-low-SNR"));
  EXPECT_EQ(receive().good(), 4);

  send(mixed, 7, 15);
  for (auto& symbol : symbols) symbol = {symbol.imag(), symbol.real()};
  EXPECT_TRUE(warns_of("mirrored"));
  EXPECT_TRUE(receive().bytes == whole);

  options.gold = 1;
  EXPECT_TRUE(warns_of("Gold code"));
  options.gold = 262143;
  EXPECT_THROW(receive(), InputError);
}

TEST_F(Carrier, BasebandFramesComeWhole) {
  options.output = dvbs2::CarrierOutput::bbframes;
  send({qpsk_1_2}, 3, 5);
  const Bytes frames = receive().bytes;
  ASSERT_EQ(frames.size(), 3 * 7032 / 8);
  EXPECT_TRUE(std::equal(&frames[11], &frames[10 + packet_bytes], &packets[1]));
}

TEST_F(Carrier, ASlowlyDriftingPhaseLosesNoFrameNearTheThreshold) {
  constexpr std::uint32_t long_psk8_3_4_with_pilots = 57;
  constexpr std::size_t frames = 100;
  packets = random_packets(33 * frames, random);
  send({long_psk8_3_4_with_pilots}, frames, 8.1F);
  constexpr float radians_per_frame = 0.005F;
  for (std::size_t i = 0; i < symbols.size(); ++i)
    symbols[i] *=
        std::polar(1.0F, radians_per_frame * static_cast<float>(i) / static_cast<float>(starts[1]));
  EXPECT_EQ(receive().good(), frames);
}

class CarrierOnDevice : public Carrier, public testing::WithParamInterface<TestBackend> {};

TEST_P(CarrierOnDevice, GivesWhatTheHostGivesWhileItCompilesAndAfter) {
  if (GetParam().name.empty()) GTEST_SKIP() << "no such back end";
  const bool is_real = !GetParam().label.ends_with("emulated") &&
                       std::ranges::any_of(devices(), [](const DeviceInfo& device) {
                         return device.is_gpu && device.backend.starts_with(GetParam().name);
                       });
  // These share a code, which is all that a stand-in has time to build.
  std::vector<std::uint32_t> modes = {psk8_3_4 + 1, apsk16_3_4, qpsk_3_4};
  // OpenCL drivers build one kernel at a time.
  const std::uint32_t step = GetParam().label == "cuda" ? 7 : 49;
  for (std::uint32_t pls = 132; is_real && pls < 250; pls += step) {
    if (dvbs2::signalling_of(pls).mode != nullptr) modes.push_back(pls);
  }
  send(modes, is_real ? 100 : 6, is_real ? 17 : 11);
  symbols[starts[1] + 500] = NAN;
  Received on_host = receive();
  EXPECT_GT(on_host.good(), starts.size() / 2);
  dvbs2::CarrierReceiver receiver(options, {},
                                  {.backend = GetParam().name, .batch = is_real ? 16U : 4});
  EXPECT_TRUE(receive(receiver) == on_host);
  receiver.finish_compiling();
  for (std::uint64_t& position : on_host.positions) position += symbols.size();
  EXPECT_TRUE(receive(receiver) == on_host);
}

INSTANTIATE_TEST_SUITE_P(, CarrierOnDevice, testing::ValuesIn(gpu_backends()),
                         [](const auto& test) { return test.param.label; });

}  // namespace
}  // namespace ldpc::test
