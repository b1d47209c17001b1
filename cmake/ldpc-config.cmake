# Defines ldpc::ldpc, the shared library. The component "static" adds ldpc::static, which needs the
# development files of what the library itself links.
include(CMakeFindDependencyMacro)

include(${CMAKE_CURRENT_LIST_DIR}/ldpc-shared.cmake)

foreach(ldpc_component IN LISTS ldpc_FIND_COMPONENTS)
  if(ldpc_component STREQUAL "static")
    find_dependency(fmt)
    find_dependency(hwy)
    find_dependency(TBB)
    find_dependency(Threads)
    find_dependency(ZLIB)
    include(${CMAKE_CURRENT_LIST_DIR}/ldpc-static.cmake)
    set(ldpc_static_FOUND TRUE)
  elseif(ldpc_FIND_REQUIRED_${ldpc_component})
    set(ldpc_FOUND FALSE)
    set(ldpc_NOT_FOUND_MESSAGE "ldpc has no component \"${ldpc_component}\", only \"static\"")
  endif()
endforeach()
