// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/ldpc/decoder.h>
#include <gnuradio/ldpc/dvbs2_receiver.h>
#include <gnuradio/ldpc/encoder.h>
#include <pybind11/pybind11.h>

namespace py = pybind11;

template <typename Block>
using block_class = py::class_<Block, gr::block, gr::basic_block, std::shared_ptr<Block>>;

PYBIND11_MODULE(ldpc_python, module) {
  using gr::ldpc::decoder, gr::ldpc::dvbs2_receiver, gr::ldpc::encoder;
  py::module::import("gnuradio.gr");
  block_class<encoder>(module, "encoder").def(py::init(&encoder::make));
  block_class<decoder>(module, "decoder").def(py::init(&decoder::make));
  block_class<dvbs2_receiver>(module, "dvbs2_receiver").def(py::init(&dvbs2_receiver::make));
}
