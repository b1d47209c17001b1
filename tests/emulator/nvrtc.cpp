// The emulated NVRTC. Its CUBIN and PTX are the source itself, which the emulated driver compiles.
// EMULATED_NVRTC_12 and EMULATED_NVRTC_13 may list the architectures that each copy knows.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace {

constexpr int invalid_option = 5;
constexpr int builtins_are_missing = 7;

std::vector<int> architectures() {
  const char* const given = std::getenv("EMULATED_NVRTC_" MAJOR);
  std::istringstream list(given != nullptr ? given : "75 90");
  return {std::istream_iterator<int>(list), {}};
}

int size_as(const std::string& kind, const std::string& program, std::size_t* size) {
  *size = program.starts_with("// " + kind) ? program.size() + 1 : 0;
  return 0;
}

}  // namespace

extern "C" {

int nvrtcVersion(int* major, int* minor) {
  // No real compiler has this version, so the two never share a cached kernel.
  *major = *minor = 0;
  return 0;
}

int nvrtcGetNumSupportedArchs(int* count) {
  *count = static_cast<int>(architectures().size());
  return 0;
}

int nvrtcGetSupportedArchs(int* list) {
  std::ranges::copy(architectures(), list);
  return 0;
}

const char* nvrtcGetErrorString(int /*status*/) { return "an emulated error"; }

int nvrtcCreateProgram(std::string** program, const char* source, const char* /*name*/,
                       int /*count*/, const char** /*headers*/, const char** /*names*/) {
  *program = new std::string(source);
  return 0;
}

int nvrtcDestroyProgram(std::string** program) {
  delete *program;
  return 0;
}

int nvrtcCompileProgram(std::string* program, int /*count*/, const char* const* options) {
  if (dlopen("libnvrtc-builtins.so.0.0", RTLD_NOW) == nullptr) return builtins_are_missing;
  const std::string target = std::strchr(options[0], '=') + 1;
  if (std::ranges::count(architectures(), std::stoi(target.substr(target.find('_') + 1))) == 0) {
    return invalid_option;
  }
  program->insert(0, "// " + target + '\n');
  return 0;
}

int nvrtcGetProgramLogSize(std::string* /*program*/, std::size_t* size) {
  *size = 0;
  return 0;
}

int nvrtcGetProgramLog(std::string* /*program*/, char* /*log*/) { return 0; }

int nvrtcGetCUBINSize(std::string* program, std::size_t* size) {
  return size_as("sm_", *program, size);
}
int nvrtcGetPTXSize(std::string* program, std::size_t* size) {
  return size_as("compute_", *program, size);
}

int nvrtcGetCUBIN(std::string* program, char* cubin) {
  std::memcpy(cubin, program->c_str(), program->size() + 1);
  return 0;
}

int nvrtcGetPTX(std::string* program, char* ptx) { return nvrtcGetCUBIN(program, ptx); }
}
