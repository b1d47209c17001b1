#pragma once

#include <string>
#include <vector>

#include "gpu/specialised_storage.hpp"

// How the steps of kernels/specialised_decoder.h are spelled.
namespace ldpc::gpu {

std::string text_of(const BundleWord& word);
/// A step's last two arguments.
std::string text_of(const Place& place);

/// A step on an element of one of the thread's arrays, and its own word of a row.
std::string own_step(std::string_view step, std::string_view array, std::size_t edge,
                     const Place& place);

std::string read_step(const Parcel& parcel);
std::string write_step(const Parcel& parcel);

/// From a bundle's words to its messages, and back. Empty if they are the same.
std::string unpack_step(const Bundle& bundle);
std::string pack_step(const Bundle& bundle);

/// Leaves out the empty steps.
std::string define_list(std::string_view name, const std::vector<std::string>& steps);

}  // namespace ldpc::gpu
