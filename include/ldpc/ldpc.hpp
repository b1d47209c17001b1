#pragma once

#include "ldpc/code.hpp"
#include "ldpc/decoder.hpp"
#include "ldpc/devices.hpp"
#include "ldpc/encoder.hpp"
#include "ldpc/error.hpp"
