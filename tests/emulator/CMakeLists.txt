# Stand-ins for the CUDA driver and NVRTC, which run kernels on the CPU. A program takes them with
# LD_LIBRARY_PATH set to this folder, and a test with ldpc::test::use_emulator().
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/emulator)
set(CMAKE_CXX_VISIBILITY_PRESET default)

add_library(emulated_cuda SHARED driver.cpp half.cpp modules.cpp threads.cpp)
set_target_properties(emulated_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_link_libraries(emulated_cuda PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(
  emulated_cuda PRIVATE COMPILER="${CMAKE_CXX_COMPILER}" SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                        MODULE_FOLDER="${PROJECT_BINARY_DIR}/tests/emulator/modules")

add_library(emulated_builtins SHARED builtins.cpp)
set_target_properties(emulated_builtins PROPERTIES OUTPUT_NAME nvrtc-builtins SOVERSION 0.0)

foreach(major 12 13)
  add_library(emulated_nvrtc_${major} SHARED nvrtc.cpp)
  target_compile_definitions(emulated_nvrtc_${major} PRIVATE MAJOR="${major}")
  target_link_libraries(emulated_nvrtc_${major} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(emulated_nvrtc_${major} PROPERTIES OUTPUT_NAME nvrtc SOVERSION ${major})
endforeach()
set_target_properties(emulated_nvrtc_12 PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                   ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cuda12)

add_library(opencl_quirks MODULE opencl_quirks.cpp)
target_include_directories(opencl_quirks SYSTEM PRIVATE ${LDPC_OPENCL_HEADERS})

add_dependencies(ldpc_test_support emulated_cuda emulated_builtins emulated_nvrtc_12
                 emulated_nvrtc_13 opencl_quirks)
