ldpc_add_test(decoder)
