# The Python and GNU Radio modules are projects of their own. These targets, which nothing builds,
# list their sources in compile_commands.json for clang-tidy and editors.
function(ldpc_list_sources target)
  ldpc_sources(sources ${ARGN})
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${sources})
endfunction()

find_package(Python QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  return()
endif()

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --include_dir ERROR_QUIET
                OUTPUT_VARIABLE nanobind_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
if(nanobind_headers)
  ldpc_list_sources(python_sources python/native)
  target_include_directories(python_sources SYSTEM PRIVATE ${nanobind_headers})
  target_link_libraries(python_sources PRIVATE ldpc_simulation Python::Module)
endif()

find_path(LDPC_GNURADIO_HEADERS gnuradio/block.h)
if(LDPC_GNURADIO_HEADERS)
  ldpc_list_sources(gnuradio_sources gnuradio/lib gnuradio/python)
  set_target_properties(gnuradio_sources PROPERTIES CXX_STANDARD 17)
  target_compile_definitions(gnuradio_sources PRIVATE SPDLOG_COMPILED_LIB SPDLOG_FMT_EXTERNAL)
  target_include_directories(gnuradio_sources PRIVATE include gnuradio/include)
  target_link_libraries(gnuradio_sources PRIVATE Python::Module)
endif()
