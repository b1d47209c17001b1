# Give this to OpenAirInterface's build as CMAKE_PROJECT_INCLUDE; see README.md. The module then
# compiles with that tree's own headers and definitions, which change between its releases.
include_guard(GLOBAL)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH LDPC_INTEGRATIONS)

function(ldpc_add_oai_module)
  find_package(ldpc REQUIRED)
  add_library(ldpc_minsum MODULE ${LDPC_INTEGRATIONS}/oai/module.c ${LDPC_INTEGRATIONS}/oai/coding.cpp)
  target_include_directories(ldpc_minsum PRIVATE ${LDPC_INTEGRATIONS})
  target_link_libraries(ldpc_minsum PRIVATE ldpc::ldpc)
  set_target_properties(ldpc_minsum PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
  add_dependencies(ldpc_minsum ldpc)
endfunction()
cmake_language(DEFER CALL ldpc_add_oai_module)
