// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>

#include <memory>
#include <string>

namespace gr::ldpc {

/// Turns each k message bits into the bits to send. Both are one bit a byte.
class encoder : virtual public gr::block {
 public:
  using sptr = std::shared_ptr<encoder>;

  /// `code` is a standard code's name or a matrix file.
  static sptr make(const std::string& code);
};

}  // namespace gr::ldpc
