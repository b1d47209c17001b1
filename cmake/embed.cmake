# Writes OUTPUT, a C++ file that defines embedded_file() over FILES, given as paths from ROOT.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ ${ROOT}/${path} text)
  string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"support/embedded.hpp\"

#include <stdexcept>

std::string_view ldpc::embedded_file(std::string_view path) {
  static const char* const files[][2] = {
${entries}  };
  for (const auto& file : files) {
    if (path == file[0]) return file[1];
  }
  throw std::out_of_range(\"no such embedded file\");
}
")
