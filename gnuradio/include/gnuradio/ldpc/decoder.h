// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>

#include <memory>
#include <string>

namespace gr::ldpc {

/// Float LLRs in, one bit a byte out. Frames are decoded in batches, and the first item of each
/// gets the tag "ldpc_status": a dictionary of `converged`, `iterations` and `had_nan`.
class decoder : virtual public gr::block {
 public:
  using sptr = std::shared_ptr<decoder>;

  /// `code` is a standard code's name or a matrix file. `options` are those of ldpc_stream_create,
  /// but a positive LLR means 1 unless they say "positive_is_one=false". With "output=llr" the
  /// block gives floats. `tuning` is a file from `ldpc tune -o`, or empty.
  static sptr make(const std::string& code, const std::string& options = "",
                   const std::string& tuning = "");
};

}  // namespace gr::ldpc
