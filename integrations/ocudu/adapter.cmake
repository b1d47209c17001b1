# Give this to OCUDU's build as CMAKE_PROJECT_INCLUDE; see README.md.
include_guard(GLOBAL)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH LDPC_INTEGRATIONS)

function(ldpc_add_ocudu_adapter)
  # Unlike the CMake package, pkg-config does not raise the tree's C++ standard.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(LDPC REQUIRED IMPORTED_TARGET GLOBAL ldpc)
  target_sources(ocudu_channel_coding PRIVATE ${LDPC_INTEGRATIONS}/ocudu/ldpc_decoder_minsum.cpp)
  target_include_directories(ocudu_channel_coding PRIVATE ${LDPC_INTEGRATIONS} ${LDPC_INTEGRATIONS}/ocudu)
  target_link_libraries(ocudu_channel_coding PkgConfig::LDPC)
endfunction()
cmake_language(DEFER CALL ldpc_add_ocudu_adapter)
