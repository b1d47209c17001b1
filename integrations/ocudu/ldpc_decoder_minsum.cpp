#include "ldpc_decoder_minsum.h"

#include "common/host_receiver.hpp"

namespace ocudu {
namespace {

class ldpc_decoder_minsum : public ldpc_decoder {
 public:
  std::optional<unsigned> decode(bit_buffer& output, span<const log_likelihood_ratio> input,
                                 crc_calculator* crc, const configuration& cfg) override {
    static_assert(sizeof(log_likelihood_ratio) == 1);
    const ldpc_integration::DematchedBlock block = {
        cfg.base_graph == ldpc_base_graph_type::BG1 ? 1 : 2,
        static_cast<std::size_t>(cfg.lifting_size), cfg.nof_filler_bits, kind_of(crc),
        static_cast<int>(cfg.max_iterations)};
    const std::optional<unsigned> iterations =
        receiver.decode(block, reinterpret_cast<const std::int8_t*>(input.data()), input.size(),
                        output.get_buffer().data());
    // Silence decodes to zeros, which would pass a CRC that the caller checks.
    const auto bytes = output.get_buffer();
    if (!iterations &&
        std::all_of(bytes.begin(), bytes.end(), [](std::uint8_t byte) { return byte == 0; }))
      output.one();
    return iterations;
  }

 private:
  static ldpc_nr_crc kind_of(const crc_calculator* crc) {
    if (crc == nullptr) return LDPC_NR_NO_CRC;
    if (crc->get_generator_poly() == crc_generator_poly::CRC16) return LDPC_NR_CRC16;
    return crc->get_generator_poly() == crc_generator_poly::CRC24A ? LDPC_NR_CRC24A
                                                                   : LDPC_NR_CRC24B;
  }

  // One block a call cannot repay a GPU's launch.
  ldpc_integration::HostReceiver receiver{"backend=cpu"};
};

}  // namespace

std::unique_ptr<ldpc_decoder> create_ldpc_decoder_minsum() {
  return std::make_unique<ldpc_decoder_minsum>();
}

}  // namespace ocudu
