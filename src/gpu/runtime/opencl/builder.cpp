#include "gpu/runtime/opencl/builder.hpp"

#include <fmt/core.h>

#include "gpu/runtime/kernel_cache.hpp"

namespace ldpc::opencl {

ProgramBuilder::ProgramBuilder(void* context, void* device, bool is_nvidia)
    : context_(context), device_(device), is_nvidia_(is_nvidia) {
  for (const unsigned property : {device_name, device_version, device_driver_version}) {
    identity_ += ask<std::string>(loader().device_info, device, property) + '\n';
  }
}

std::string ProgramBuilder::options_for(const gpu::Source& source) const {
  const std::string options = "-cl-std=CL1.2 -w";
  if (!is_nvidia_ || source.register_limit == 0) return options;
  return fmt::format("{} -cl-nv-maxrregcount={}", options, source.register_limit);
}

std::string ProgramBuilder::key_of(const gpu::Source& source) const {
  return identity_ + options_for(source) + '\n' + source.text;
}

bool ProgramBuilder::is_cached(const gpu::Source& source) const {
  return gpu::read_cached(key_of(source)).has_value();
}

std::shared_ptr<void> ProgramBuilder::from_binary(const std::string& binary,
                                                  const std::string& options) const {
  const Loader& cl = loader();
  const char* bytes = binary.data();
  const std::size_t size = binary.size();
  int status = 0;
  void* const handle =
      cl.program_from_binary(context_, 1, &device_, &size, &bytes, nullptr, &status);
  if (status != 0) return nullptr;
  const std::shared_ptr<void> program = owned(handle, cl.release_program);
  status = cl.build.unchecked(handle, 1, &device_, options.c_str(), nullptr, nullptr);
  return status == 0 ? program : nullptr;
}

std::shared_ptr<void> ProgramBuilder::build(const gpu::Source& source) const {
  const Loader& cl = loader();
  const std::string options = options_for(source);
  const std::string key = key_of(source);
  if (const auto cached = gpu::read_cached(key)) {
    if (auto built = from_binary(*cached, options)) return built;
  }
  const char* text = source.text.c_str();
  std::shared_ptr<void> built = owned(
      create("program", cl.program_from_source, context_, 1, &text, nullptr), cl.release_program);
  if (cl.build.unchecked(built.get(), 1, &device_, options.c_str(), nullptr, nullptr) != 0) {
    throw BackendError("the OpenCL compiler failed: " +
                       gpu::first_error_in(ask<std::string>(cl.build_info, built.get(), device_,
                                                            program_build_log)));
  }
  std::string binary(ask<std::size_t>(cl.program_info, built.get(), program_binary_sizes), '\0');
  char* bytes = binary.data();
  cl.program_info(built.get(), program_binaries, sizeof(bytes), &bytes, nullptr);
  gpu::write_cached(key, binary);
  return built;
}

}  // namespace ldpc::opencl
