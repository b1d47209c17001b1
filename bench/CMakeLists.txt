find_package(Boost REQUIRED)
find_package(nlohmann_json REQUIRED)

ldpc_sources(sources . measure suite studies)
add_executable(ldpc_bench ${sources})
target_include_directories(ldpc_bench PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ldpc_bench PRIVATE ldpc_app_common ldpc_simulation Boost::headers
                                         nlohmann_json::nlohmann_json)
# The program carries its table of targets.
file(READ suite/targets.txt targets)
file(CONFIGURE OUTPUT targets.inc CONTENT "R\"table(@targets@)table\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS suite/targets.txt)
# JSON takes far longer to optimise than to write.
set_source_files_properties(measure/report.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
