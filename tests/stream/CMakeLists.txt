ldpc_add_test(stream)
