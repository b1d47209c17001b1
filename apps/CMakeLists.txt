find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

ldpc_add_subdirectories()
