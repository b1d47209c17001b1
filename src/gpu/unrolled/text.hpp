#pragma once

#include <string>
#include <vector>

#include "gpu/unrolled/storage.hpp"

// How the steps of kernels/unrolled/decoder.h are spelled.
namespace ldpc::gpu {

std::string text_of(const KeptWord& word);
/// A step's last two arguments.
std::string text_of(const Place& place);

/// A step on an element of one of the thread's arrays, and its own word of a row.
std::string own_step(std::string_view step, std::string_view array, std::size_t edge,
                     const Place& place);

std::string read_step(const Spill& spill);
std::string write_step(const Spill& spill);

/// From a kept's words to its messages, and back. Empty if they are the same.
std::string unpack_step(const KeptMessages& kept);
std::string pack_step(const KeptMessages& kept);

/// Leaves out the empty steps.
std::string define_list(std::string_view name, const std::vector<std::string>& steps);

}  // namespace ldpc::gpu
