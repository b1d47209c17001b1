ldpc_sources(sources .)
add_executable(ldpc_sim ${sources})
target_link_libraries(ldpc_sim PRIVATE ldpc_app_common ldpc_simulation nlohmann_json::nlohmann_json)
# JSON takes far longer to optimise than to write.
set_source_files_properties(results.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  target_link_libraries(ldpc_sim PRIVATE MPI::MPI_C)
  target_compile_definitions(ldpc_sim PRIVATE LDPC_HAS_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
