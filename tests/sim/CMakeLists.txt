ldpc_add_test(sim ldpc_simulation)
