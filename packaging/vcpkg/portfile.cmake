# An overlay port, which builds this checkout. For a registry, fetch a release into SOURCE_PATH.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
# The target ldpc::ldpc is the shared library in every triplet.
set(VCPKG_LIBRARY_LINKAGE dynamic)

vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}"
                      OPTIONS -DCMAKE_UNITY_BUILD=ON -DLDPC_BUILD_PROGRAMS=OFF -DLDPC_BUILD_TESTS=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(PACKAGE_NAME ldpc CONFIG_PATH lib/cmake/ldpc)
vcpkg_fixup_pkgconfig()
file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share"
                    "${CURRENT_PACKAGES_DIR}/share/doc")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
