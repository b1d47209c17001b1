#include <algorithm>
#include <cstdio>
#include <fstream>

#include "code/checks.hpp"
#include "code/graph.hpp"
#include "ldpc/decoder.hpp"
#include "ldpc/encoder.hpp"
#include "support/frames.hpp"
#include "support/test_data.hpp"

namespace ldpc::test {
namespace {

Bytes from_hex(const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

/// Whether the sorted rows, one a line, have this SHA-256.
bool has_fingerprint(const Code& code, const std::string& hash) {
  Rows rows = code.rows();
  std::sort(rows.begin(), rows.end());
  std::string text;
  for (const auto& row : rows) {
    for (const std::uint32_t column : row) text.append(std::to_string(column)).push_back(' ');
    text.back() = '\n';
  }
  // NOLINTNEXTLINE(cert-env33-c): the hash comes from an independent tool
  FILE* pipe = popen(("sha256sum | grep -q ^" + hash).c_str(), "w");
  const bool written = std::fwrite(text.data(), 1, text.size(), pipe) == text.size();
  return pclose(pipe) == 0 && written;
}

TEST(Catalog, MatchesEveryFingerprint) {
  SKIP_WITHOUT_TEST_DATA();
  std::ifstream file(data_folder() / "standards/fingerprints.tsv");
  std::string name;
  std::string hash;
  std::getline(file, name);
  std::vector<std::string> names;
  std::vector<std::size_t> sizes(5);
  while (file >> name >> sizes[0] >> sizes[1] >> sizes[2] >> sizes[3] >> sizes[4] >> hash) {
    const Code code = Code::named(name);
    EXPECT_EQ(sizes, std::vector({code.n(), code.m(), code.k(), code.edges(),
                                  code.punctured_positions().size()}))
        << name;
    EXPECT_TRUE(has_fingerprint(code, hash)) << name;
    names.push_back(name);
  }
  EXPECT_EQ(names, Code::names());
  EXPECT_FALSE(has_fingerprint(Code::named("ft8"), hash));
}

TEST(Catalog, EveryCodeEncodesAndIsRecognisedFromItsRows) {
  ASSERT_EQ(Code::names().size(), 337U);
  for (const std::string& name : Code::names()) {
    const Code code = Code::named(name);
    EXPECT_EQ(code.circulant_size() == 1, name == "ft8" || name == "10gbase-t") << name;
    expect_valid_encoder(code, 2);
    expect_same_graph(Code::from_rows(code.n(), code.rows()), code);
  }
}

/// Every hundredth bit arrives wrong, and the magnitudes vary.
void expect_decoded_through_noise(const Code& code, const Bytes& sent, const Bytes& message) {
  std::vector<float> llrs(code.sent());
  for (std::size_t bit = 0; bit < llrs.size(); ++bit) {
    const float value = bit % 100 == 7 ? -1.0F : 2.0F + static_cast<float>(bit * 7 % 5);
    llrs[bit] = bit_at(sent, bit) ? -value : value;
  }
  Bytes decoded(message.size());
  Decoder(code, {}, {.backend = "reference"}).decode(llrs, decoded);
  EXPECT_TRUE(decoded == message) << code.name();
}

TEST(Catalog, ReproducesAndDecodesOtherEncodersCodewords) {
  SKIP_WITHOUT_TEST_DATA();
  for (const std::string family : {"nr", "wifi", "wimax", "dvbs2", "dvbs2x", "dvbt2", "ccsds",
                                   "10gbase-t", "ft8", "atsc3", "ccsds_c2_8160"}) {
    std::ifstream file(data_folder() / "vectors" / (family + ".txt"));
    const bool is_link_form = family == "ccsds_c2_8160";
    int cases = 0;
    for (std::string name, info, word; file >> name >> info >> word; ++cases) {
      const Code code = Code::named(is_link_form ? "ccsds:c2:8160" : name);
      const Encoder encoder(code);
      Bytes sent(packed_size(code.sent()));
      Bytes codeword(packed_size(code.n()));
      encoder.encode(from_hex(info), sent);
      encoder.encode_codewords(from_hex(info), codeword);
      EXPECT_TRUE((is_link_form ? sent : codeword) == from_hex(word)) << name;
      expect_decoded_through_noise(code, sent, from_hex(info));
    }
    EXPECT_GT(cases, 0) << family;
  }
}

TEST(Catalog, TakesAnyLetterCaseAndSuggestsTheNearestName) {
  EXPECT_EQ(Code::named("WiMAX:2304:2/3A").name(), "wimax:2304:2/3a");
  EXPECT_REFUSED(Code::named("wifi:1994:1/2"), "nearest is wifi:1944:1/2");
  EXPECT_REFUSED(Code::named("dvb-s2:64800:9/10"), "nearest is dvbs2:64800:9/10");
  EXPECT_REFUSED(Code::named("nr:bg1:384"), "nearest is nr:bg1:z384");
  EXPECT_REFUSED(Code::named("ar4ja"), "nearest is ar4ja:");
  EXPECT_REFUSED(Code::named("a\nb"), "a\\nb");
}

TEST(Catalog, KeepsTheFirstRowsOfA5gCode) {
  const Code code = Code::named("nr:bg1:z384:r5");
  EXPECT_EQ(code.n(), 27U * 384);
  EXPECT_EQ(code.sent(), 25U * 384);
  Rows first_rows = Code::named("nr:bg1:z384").rows();
  first_rows.resize(std::size_t{5} * 384);
  EXPECT_TRUE(code.rows() == first_rows);
  expect_valid_encoder(code, 1);
  EXPECT_REFUSED(Code::named("nr:bg1:z384:r3"), "4 to 46");
  EXPECT_REFUSED(Code::named("nr:bg2:z384:r43"), "4 to 42");
  EXPECT_REFUSED(Code::named("nr:bg2:z17:r5"), "lifting size");
}

TEST(Catalog, RateMatchesOne5gBlock) {
  struct Case {
    std::size_t k, e;
    const char* mother;
    std::size_t rows;
  };
  for (const auto& [k, e, mother_name, rows] : {Case{1000, 2000, "nr:bg2:z104", 12},
                                                {1000, 1100, "nr:bg1:z48", 5},
                                                {8448, 8500, "nr:bg1:z384", 4},
                                                {42, 100, "nr:bg2:z7", 11},
                                                {600, 9000, "nr:bg2:z72", 42},
                                                {5000, 30000, "nr:bg1:z240", 46},
                                                {3, 20, "nr:bg2:z2", 10}}) {
    const Code code = Code::named("nr:k" + std::to_string(k) + ":e" + std::to_string(e));
    const Code mother = Code::named(mother_name);
    const std::size_t z = mother.circulant_size();
    ASSERT_EQ(std::vector({code.k(), code.sent(), code.circulant_size(), code.m()}),
              std::vector({k, e, z, rows * z}));
    Bytes message = noisy_frames(code, 1, 0).messages;
    Bytes sent(packed_size(e));
    Encoder(code).encode(message, sent);
    message.resize(packed_size(mother.k()));
    Bytes whole(packed_size(mother.n()));
    Encoder(mother).encode_codewords(message, whole);
    // Bit selection: round and round the buffer, passing over the fillers.
    for (std::size_t step = 0, bit = 0; bit < e; ++step) {
      const std::size_t position = 2 * z + step % (mother.n() - 2 * z);
      if (position >= k && position < mother.k()) continue;
      ASSERT_EQ(bit_at(sent, bit++), bit_at(whole, position)) << code.name();
    }
  }
  EXPECT_REFUSED(Code::named("nr:k8449:e20000"), "at most 8448");
  EXPECT_REFUSED(Code::named("nr:k100:e99"), "k <= e");
  EXPECT_REFUSED(Code::named("nr:k100:e4000000000"), "k <= e <=");
}

TEST(Catalog, HasTheLinkFormOfC2) {
  const Code code = Code::named("CCSDS:C2:8160");
  EXPECT_EQ(code.k(), 7136U);
  EXPECT_EQ(code.sent(), 8160U);
  EXPECT_EQ(frame_layout_of(code).padding, 2U);
  expect_valid_encoder(code, 2);
}

}  // namespace
}  // namespace ldpc::test
