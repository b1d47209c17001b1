find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/codes/*.txt ${PROJECT_SOURCE_DIR}/kernels/*.h)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

# The whole library with its internal headers, for the project's own programs and tests.
ldpc_sources(sources support code encode plan reference cpu gpu cuda opencl api link)
add_library(ldpc_core STATIC ${sources} embedded.cpp)
target_include_directories(ldpc_core PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(ldpc_core PUBLIC LDPC_VERSION="${PROJECT_VERSION}")
target_link_libraries(ldpc_core PUBLIC fmt::fmt hwy::hwy Threads::Threads ${CMAKE_DL_LIBS})

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/sim/CMakeLists.txt)
  add_subdirectory(sim)
endif()
