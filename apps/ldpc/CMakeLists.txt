ldpc_sources(sources .)
add_executable(ldpc_program ${sources})
set_target_properties(ldpc_program PROPERTIES OUTPUT_NAME ldpc)
target_link_libraries(ldpc_program PRIVATE ldpc_app_common ldpc_simulation
                                           nlohmann_json::nlohmann_json)
# JSON takes far longer to optimise than to write.
set_source_files_properties(info.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
