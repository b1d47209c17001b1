// The emulated NVRTC. Its "CUBIN" is the source itself, which the emulated driver compiles.
#include <cstring>
#include <string>

extern "C" {

int nvrtcVersion(int* major, int* minor) {
  // No real compiler has this version, so the two never share a cached kernel.
  *major = *minor = 0;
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

int nvrtcCompileProgram(std::string* /*program*/, int /*count*/, const char* const* /*options*/) {
  return 0;
}

int nvrtcGetProgramLogSize(std::string* /*program*/, std::size_t* size) {
  *size = 0;
  return 0;
}

int nvrtcGetProgramLog(std::string* /*program*/, char* /*log*/) { return 0; }

int nvrtcGetCUBINSize(std::string* program, std::size_t* size) {
  *size = program->size() + 1;
  return 0;
}

int nvrtcGetCUBIN(std::string* program, char* cubin) {
  std::memcpy(cubin, program->c_str(), program->size() + 1);
  return 0;
}
}
