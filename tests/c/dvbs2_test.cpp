#include "ldpc/dvbs2.h"

#include <gtest/gtest.h>

#include "link/dvbs2_support.hpp"

namespace {

TEST(Dvbs2InC, ACarrierOfIntegersGivesItsPacketsAndModes) {
  const ldpc::test::ShortCarrier sent;
  ldpc_dvbs2_carrier* carrier = nullptr;
  EXPECT_EQ(ldpc_dvbs2_carrier_create("gold=262143", &carrier), LDPC_ERROR_INPUT);
  ASSERT_EQ(ldpc_dvbs2_carrier_create("backend=cpu symbol_format=cs16", &carrier), LDPC_OK);
  ldpc::test::Bytes packets;
  std::string modes;
  ldpc_dvbs2_results results = {};
  const auto keep = [&] {
    packets.insert(packets.end(), results.data, results.data + results.bytes);
    for (const ldpc_dvbs2_frame& frame : std::span(results.frames, results.frame_count)) {
      modes += std::string(frame.code) + ' ' + frame.modulation + (frame.ok != 0 ? ';' : '!');
    }
    EXPECT_STREQ(results.warnings, "");
  };
  const auto parts = sent.parts<std::int16_t>(3000);
  ASSERT_EQ(ldpc_dvbs2_receive(carrier, parts.data(), parts.size() / 2, &results), LDPC_OK);
  keep();
  ASSERT_EQ(ldpc_dvbs2_finish(carrier, &results), LDPC_OK);
  keep();
  ldpc_dvbs2_carrier_free(carrier);
  EXPECT_EQ(packets, sent.packets);
  const std::string both = "dvbs2:16200:1/2 qpsk;dvbs2:16200:3/4 8psk;";
  EXPECT_EQ(modes, both + both);
}

}  // namespace
