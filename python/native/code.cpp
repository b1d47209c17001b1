#include <nanobind/stl/filesystem.h>

#include "bindings.hpp"

namespace ldpc::python {
namespace {

using Positions = std::vector<std::uint32_t>;

std::pair<Code, std::vector<std::string>> load_with_warnings(const std::filesystem::path& file,
                                                             const Options& options) {
  std::vector<std::string> warnings;
  auto settings = parse<LoadOptions>(options);
  settings.warn = [&](const std::string& line) { warnings.push_back(line); };
  return {Code::load(file, settings), warnings};
}

template <auto positions_of>
Positions listed(const Code& code) {
  const auto positions = (code.*positions_of)();
  return {positions.begin(), positions.end()};
}

template <auto derive>
Code derived(const Code& code, const Positions& positions) {
  return (code.*derive)(positions);
}

void encode_frames(const Encoder& encoder, const ConstBytes& messages, const Bytes& output,
                   bool codewords) {
  if (codewords) return encoder.encode_codewords(span_of(messages), span_of(output));
  encoder.encode(span_of(messages), span_of(output));
}

}  // namespace

void bind_code(nb::module_& module) {
  nb::class_<Code>(module, "Code")
      .def_static("named", &Code::named, WithoutGil())
      .def_static("names", &Code::names)
      .def_static("load", &load_with_warnings, WithoutGil())
      .def_static("from_rows", &Code::from_rows, WithoutGil())
      .def("punctured", &derived<&Code::punctured>, WithoutGil())
      .def("shortened", &derived<&Code::shortened>, WithoutGil())
      .def("tuned", &Code::tuned, WithoutGil())
      .def("name", &Code::name)
      .def("n", &Code::n)
      .def("m", &Code::m)
      .def("k", &Code::k, WithoutGil())
      .def("edges", &Code::edges)
      .def("sent", &Code::sent)
      .def("circulant_size", &Code::circulant_size)
      .def("info_positions", &listed<&Code::info_positions>, WithoutGil())
      .def("punctured_positions", &listed<&Code::punctured_positions>)
      .def("shortened_positions", &listed<&Code::shortened_positions>)
      .def("rows", &Code::rows, WithoutGil());

  nb::class_<Encoder>(module, "Encoder")
      .def(nb::init<const Code&>(), WithoutGil())
      .def("encode", &encode_frames, "messages"_a.noconvert(), "output"_a.noconvert(),
           "codewords"_a, WithoutGil());
}

}  // namespace ldpc::python
