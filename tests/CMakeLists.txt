find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

ldpc_sources(sources support)
add_library(ldpc_test_support STATIC ${sources})
target_include_directories(ldpc_test_support PUBLIC .)
target_link_libraries(ldpc_test_support PUBLIC ldpc_core GTest::gtest)
target_compile_definitions(ldpc_test_support PRIVATE LDPC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                     LDPC_BINARY_DIR="${PROJECT_BINARY_DIR}")

# Builds the sources of the calling folder into `<name>_test`, linked with any further arguments.
function(ldpc_add_test name)
  ldpc_sources(sources .)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE ldpc_test_support GTest::gtest_main ${ARGN})
  # Test bodies take far longer to optimise than to run.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

ldpc_add_subdirectories()
