ldpc_add_test(channels ldpc_simulation)
# These tests make their own noise, which is slow unless it is optimised.
target_compile_options(channels_test PRIVATE -O2)
