# Each example is one file that uses the public library alone, and runs as a test.
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
set(CMAKE_UNITY_BUILD OFF)

file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cpp)
foreach(example IN LISTS examples)
  string(MAKE_C_IDENTIFIER example_${example} target)
  add_executable(${target} ${example})
  target_compile_options(${target} PRIVATE -O0 -Wpedantic)
  target_link_libraries(${target} PRIVATE ldpc::ldpc m)
  add_test(NAME examples.${example} COMMAND ${target})
  set_tests_properties(examples.${example} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME examples.device_memory.cpp.emulated COMMAND example_device_memory_cpp)
set_tests_properties(examples.device_memory.cpp.emulated PROPERTIES ENVIRONMENT
  "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/emulator;LDPC_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
