#include <nanobind/stl/complex.h>

#include "bindings.hpp"
#include "ldpc/dvbs2.hpp"
#include "ldpc/nr.hpp"

namespace ldpc::python {
namespace {

using Symbol = std::complex<float>;
using SlotEntry =
    std::tuple<nr::TransportBlock, Array<nb::ro>, Bytes, std::optional<nr::HarqBuffer*>>;

/// Each transport block's status, followed by those of its code blocks.
std::vector<std::vector<nr::Status>> decode_slot(nr::Receiver& receiver,
                                                 const std::vector<SlotEntry>& entries) {
  std::vector<std::vector<nr::Status>> results;
  results.reserve(entries.size());
  std::vector<nr::Reception> slot;
  for (const auto& [block, llrs, payload, harq] : entries) {
    const std::span statuses = results.emplace_back(1 + nr::segmentation(block).code_blocks);
    slot.push_back(
        {block, llrs_of(llrs), span_of(payload), harq.value_or(nullptr), statuses.subspan(1)});
  }
  std::vector<nr::Status> blocks(slot.size());
  receiver.decode(slot, blocks);
  for (std::size_t i = 0; i < blocks.size(); ++i) results[i].front() = blocks[i];
  return results;
}

template <typename Status>
auto bind_status(nb::module_& module, const char* name) {
  return nb::class_<Status>(module, name)
      .def_ro("ok", &Status::ok)
      .def_prop_ro("iterations", [](const Status& status) { return status.ldpc.iterations; })
      .def_prop_ro("converged", [](const Status& status) { return status.ldpc.converged; })
      .def_prop_ro("had_nan", [](const Status& status) { return status.ldpc.had_nan; });
}

void bind_nr(nb::module_& module) {
  bind_status<nr::Status>(module, "NrStatus");

  nb::class_<nr::TransportBlock>(module, "NrBlock")
      .def(nb::init<std::size_t, double, std::size_t, int, int, int, std::size_t>())
      .def("segmentation", [](const nr::TransportBlock& block) {
        const auto parts = nr::segmentation(block);
        return std::tuple(parts.base_graph, parts.code_blocks, parts.lifting_size,
                          parts.filler_bits);
      });

  nb::class_<nr::Transmitter>(module, "NrTransmitter")
      .def(nb::init<>())
      .def(
          "encode",
          [](nr::Transmitter& self, const nr::TransportBlock& block, const ConstBytes& payload,
             const Bytes& coded) { self.encode(block, span_of(payload), span_of(coded)); },
          "block"_a, "payload"_a.noconvert(), "coded"_a.noconvert(), WithoutGil());

  nb::class_<nr::HarqBuffer>(module, "HarqBuffer",
                             "The summed soft bits of one HARQ process, for one thread at a time.")
      .def(nb::init<>())
      .def("clear", &nr::HarqBuffer::clear, "Make way for a new transport block.")
      .def_prop_ro("transmissions", &nr::HarqBuffer::transmissions)
      .def("save",
           [](const nr::HarqBuffer& self) {
             const auto saved = self.save();
             return nb::bytes(saved.data(), saved.size());
           })
      .def_static("load", [](const nb::bytes& saved) {
        return nr::HarqBuffer::load({static_cast<const std::uint8_t*>(saved.data()), saved.size()});
      });

  nb::class_<nr::Receiver>(module, "NrReceiver")
      .def(
          "__init__",
          [](nr::Receiver* place, const Options& options) {
            const auto settings = parse<DecoderSettings>(options);
            new (place) nr::Receiver(settings.options, settings.execution);
          },
          WithoutGil())
      .def("decode", &decode_slot, "slot"_a.noconvert(), WithoutGil())
      .def("backend", &nr::Receiver::backend);
}

void bind_dvbs2(nb::module_& module) {
  using dvbs2::Modulation, dvbs2::Receiver, dvbs2::Transmitter;
  nb::enum_<Modulation>(module, "DvbModulation")
      .value("qpsk", Modulation::qpsk)
      .value("psk8", Modulation::psk8)
      .value("apsk16", Modulation::apsk16)
      .value("apsk32", Modulation::apsk32);

  bind_status<dvbs2::Status>(module, "DvbStatus")
      .def_ro("corrected", &dvbs2::Status::corrected)
      .def_ro("esn0_db", &dvbs2::Status::esn0_db);

  nb::class_<Transmitter>(module, "DvbTransmitter")
      .def(nb::init<const Code&, Modulation>(), WithoutGil())
      .def("payload_bits", &Transmitter::payload_bits)
      .def("symbols", &Transmitter::symbols)
      .def(
          "encode",
          [](const Transmitter& self, const ConstBytes& payloads, const Array<Symbol>& symbols) {
            self.encode(span_of(payloads), span_of(symbols));
          },
          "payloads"_a.noconvert(), "symbols"_a.noconvert(), WithoutGil());

  nb::class_<Receiver>(module, "DvbReceiver")
      .def(
          "__init__",
          [](Receiver* place, const Code& code, Modulation modulation, const Options& options) {
            const auto settings = parse<DecoderSettings>(options);
            new (place) Receiver(code, modulation, settings.options, settings.execution);
          },
          WithoutGil())
      .def("payload_bits", &Receiver::payload_bits)
      .def("symbols", &Receiver::symbols)
      .def("backend", &Receiver::backend)
      .def("preferred_batch", &Receiver::preferred_batch)
      .def(
          "decode",
          [](Receiver& self, const Array<const Symbol>& symbols, const Bytes& payloads,
             std::optional<double> esn0_db) {
            std::vector<dvbs2::Status> status(symbols.size() / self.symbols());
            self.decode(span_of(symbols), span_of(payloads), status, esn0_db);
            return status;
          },
          "symbols"_a.noconvert(), "payloads"_a.noconvert(), "esn0_db"_a.none(), WithoutGil());
}

}  // namespace

void bind_links(nb::module_& module) {
  bind_nr(module);
  bind_dvbs2(module);
}

}  // namespace ldpc::python
