ldpc_add_test(code)
# These tests walk every edge of every standard code.
target_compile_options(code_test PRIVATE -O1)
