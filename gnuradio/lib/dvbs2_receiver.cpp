// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/io_signature.h>
#include <gnuradio/ldpc/dvbs2_receiver.h>
#include <ldpc/dvbs2.h>

#include <algorithm>

#include "library.hpp"

namespace gr::ldpc {

class dvbs2_receiver_impl : public dvbs2_receiver {
 public:
  explicit dvbs2_receiver_impl(const std::string& options)
      : gr::block("ldpc_dvbs2_receiver", io_signature::make(1, 1, sizeof(gr_complex)),
                  io_signature::make(1, 1, 1)) {
    ldpc_dvbs2_carrier* made = nullptr;
    check(ldpc_dvbs2_carrier_create((options + " symbol_format=cf32").c_str(), &made));
    carrier_.reset(made);
    set_tag_propagation_policy(TPP_DONT);
  }

  // `unlock()` calls this too, but only a new run brings new buffers.
  bool start() override {
    if (run_.lock() != detail()) {
      check(ldpc_dvbs2_finish(carrier_.get(), &unsent_));
      unsent_ = {};
      has_ended_ = false;
    }
    run_ = detail();
    return true;
  }

  // The last packet comes out only once the input is known to have ended.
  void forecast(int /*outputs*/, gr_vector_int& required) override {
    required[0] = unsent_.bytes > 0 || (!has_ended_ && detail()->input(0)->done()) ? 0 : 1;
  }

  int general_work(int room, gr_vector_int& available, gr_vector_const_void_star& inputs,
                   gr_vector_void_star& outputs) override {
    if (unsent_.bytes == 0) receive(inputs[0], available[0]);
    const std::size_t count = std::min<std::size_t>(room, unsent_.bytes);
    std::copy_n(unsent_.data, count, static_cast<std::uint8_t*>(outputs[0]));
    unsent_.data += count;
    unsent_.bytes -= count;
    return static_cast<int>(count);
  }

 private:
  void receive(const void* symbols, int count) {
    const buffer_reader_sptr input = detail()->input(0);
    has_ended_ = count == 0 && input->done() && input->items_available() == 0;
    check(has_ended_ ? ldpc_dvbs2_finish(carrier_.get(), &unsent_)
                     : ldpc_dvbs2_receive(carrier_.get(), symbols, count, &unsent_));
    consume_each(count);
    if (*unsent_.warnings != '\0') d_logger->warn("{}", unsent_.warnings);
    std::uint64_t offset = nitems_written(0);
    for (std::size_t i = 0; i < unsent_.frame_count; offset += unsent_.frames[i++].bytes) {
      add_item_tag(0, offset, pmt::intern("dvbs2_frame"), describe(unsent_.frames[i]));
    }
  }

  static pmt::pmt_t describe(const ldpc_dvbs2_frame& frame) {
    pmt::pmt_t dictionary = pmt::make_dict();
    const auto add = [&](const char* key, const pmt::pmt_t& value) {
      dictionary = pmt::dict_add(dictionary, pmt::intern(key), value);
    };
    add("code", pmt::intern(frame.code));
    add("modulation", pmt::intern(frame.modulation));
    add("esn0_db", pmt::from_double(frame.esn0_db));
    add("iterations", pmt::from_long(frame.ldpc.iterations));
    add("ok", pmt::from_bool(frame.ok != 0));
    return dictionary;
  }

  owner<ldpc_dvbs2_carrier> carrier_{nullptr, ldpc_dvbs2_carrier_free};
  std::weak_ptr<block_detail> run_;
  /// What is left of the last call's results.
  ldpc_dvbs2_results unsent_ = {};
  bool has_ended_ = false;
};

dvbs2_receiver::sptr dvbs2_receiver::make(const std::string& options) {
  return gnuradio::make_block_sptr<dvbs2_receiver_impl>(options);
}

}  // namespace gr::ldpc
