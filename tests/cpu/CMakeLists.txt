ldpc_add_test(cpu)
