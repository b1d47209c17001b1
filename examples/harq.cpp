// A 5G transport block on a channel so poor that it takes all four redundancy versions.
#include <algorithm>
#include <cstdio>
#include <ldpc/ldpc.hpp>
#include <random>
#include <vector>

int main() {
  ldpc::nr::TransportBlock block = {
      .payload_bits = 25104, .rate_1024 = 873, .coded_bits = 29448, .qm = 2};
  std::mt19937 random;
  std::vector<std::uint8_t> payload(ldpc::packed_size(block.payload_bits));
  std::ranges::generate(payload, std::ref(random));

  ldpc::nr::Transmitter transmitter;
  ldpc::nr::Receiver receiver;
  ldpc::nr::HarqBuffer harq;  // one for each HARQ process; `clear` it for new data

  std::vector<std::uint8_t> coded(ldpc::packed_size(block.coded_bits));
  std::vector<float> llrs(block.coded_bits);
  std::vector<std::uint8_t> decoded(payload.size());
  std::vector<ldpc::nr::Status> code_blocks(ldpc::nr::segmentation(block).code_blocks);
  const float sigma = 1.37F;
  std::normal_distribution<float> noise(0, sigma);

  for (const int rv : {0, 2, 3, 1}) {
    block.rv = rv;
    transmitter.encode(block, payload, coded);
    for (std::size_t i = 0; i < llrs.size(); ++i) {
      const float symbol = (coded[i / 8] << i % 8 & 0x80) != 0 ? -1 : 1;
      llrs[i] = 2 * (symbol + noise(random)) / (sigma * sigma);
    }

    const auto status = receiver.decode({block, llrs, decoded, &harq, code_blocks});
    std::printf("rv %d: %td of %zu code blocks pass, %s\n", rv,
                std::ranges::count(code_blocks, true, &ldpc::nr::Status::ok), code_blocks.size(),
                status.ok ? "ACK" : "NACK");
    if (status.ok) break;
  }
  return decoded == payload && harq.transmissions() == 4 ? 0 : 1;
}
