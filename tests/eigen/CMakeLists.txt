find_package(Eigen3 REQUIRED)
ldpc_add_test(eigen Eigen3::Eigen)
