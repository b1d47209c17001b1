find_package(Boost REQUIRED)
find_package(nlohmann_json REQUIRED)

ldpc_sources(sources . measure suite studies)
add_executable(ldpc_bench ${sources})
target_include_directories(ldpc_bench PRIVATE .)
target_link_libraries(ldpc_bench PRIVATE ldpc_app_common ldpc_simulation Boost::headers
                                         nlohmann_json::nlohmann_json)
# The peers' figures are multiples of this file's speed at -O2.
set_source_files_properties(suite/yardstick.cpp PROPERTIES COMPILE_OPTIONS -O2
                                                     SKIP_UNITY_BUILD_INCLUSION ON)
# JSON takes far longer to optimise than to write.
set_source_files_properties(measure/report.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
