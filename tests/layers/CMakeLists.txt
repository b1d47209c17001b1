ldpc_add_test(layers)
target_compile_definitions(layers_test PRIVATE LDPC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
