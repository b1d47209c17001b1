#pragma once

#include <memory>

#include "ocudu/phy/upper/channel_coding/ldpc/ldpc_decoder.h"

namespace ocudu {

/// OCUDU's decoder of one code block, on the ldpc library.
std::unique_ptr<ldpc_decoder> create_ldpc_decoder_minsum();

}  // namespace ocudu
