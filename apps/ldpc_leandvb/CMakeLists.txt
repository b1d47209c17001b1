add_executable(ldpc_leandvb main.cpp)
target_link_libraries(ldpc_leandvb PRIVATE ldpc_app_common)
