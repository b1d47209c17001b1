ldpc_add_test(c)
