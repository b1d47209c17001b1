#include "bindings.hpp"
#include "ldpc/ldpc.h"

namespace nb = nanobind;

NB_MODULE(_native, module) {
  const nb::exception<ldpc::Error> error(module, "Error");
  const nb::exception<ldpc::InputError> input(module, "InputError",
                                              nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  const nb::exception<ldpc::BackendError> backend(
      module, "BackendError", nb::make_tuple(error, nb::handle(PyExc_RuntimeError)));
  module.attr("version") = ldpc_version();
  module.def("option_names", [] {
    ldpc::DecoderSettings settings;
    std::vector<std::string_view> names;
    for (const auto& option : named_options(settings.options, settings.execution)) {
      names.push_back(option.name);
    }
    return names;
  });

  ldpc::python::bind_code(module);
  ldpc::python::bind_decoder(module);
  ldpc::python::bind_links(module);
  ldpc::python::bind_simulation(module);
}
