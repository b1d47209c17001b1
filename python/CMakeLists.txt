# Built by pip, from pyproject.toml in the folder above.
cmake_minimum_required(VERSION 3.22)
project(ldpc_minsum LANGUAGES CXX)

set(LDPC_BUILD_DIR "" CACHE PATH "A finished build of these sources, to link instead of compiling")

if(LDPC_BUILD_DIR)
  foreach(package Boost fmt hwy TBB Threads ZLIB)
    find_package(${package} REQUIRED)
  endforeach()
  include(${LDPC_BUILD_DIR}/ldpc-internal.cmake)
else()
  set(LDPC_FOR_PYTHON ON)
  add_subdirectory(.. ldpc EXCLUDE_FROM_ALL)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_compile_features(_native PRIVATE cxx_std_20)
target_link_libraries(_native PRIVATE ldpc_simulation)
# Keeps this copy of the library apart from any other in the process.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _native DESTINATION ldpc_minsum)
