ldpc_add_test(link)
