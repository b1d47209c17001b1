ldpc_add_test(gpu_emulated)
