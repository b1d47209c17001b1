#include <ldpc/ldpc.hpp>
#include <random>

int main() {
  const auto code = ldpc::Code::named("nr:bg1:z384");
  std::vector<uint8_t> message(code.k() / 8, 0x5A), sent(code.sent() / 8), decoded(code.k() / 8);
  ldpc::Encoder(code).encode(message, sent);

  std::mt19937 random;
  std::normal_distribution<float> noise(0, 1);
  std::vector<float> llrs(code.sent());
  for (size_t i = 0; i < llrs.size(); ++i)
    llrs[i] = ((sent[i / 8] << i % 8 & 0x80) ? -1 : 1) + noise(random);

  ldpc::Decoder(code).decode(llrs, decoded);
  return decoded == message ? 0 : 1;
}
