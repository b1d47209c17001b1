ldpc_add_test(machine_code)
