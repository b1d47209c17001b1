ldpc_add_test(conformance)

# PoCL runs the threads of a block in order, and so misses a missing barrier. Oclgrind does not.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
add_test(NAME conformance.oclgrind_finds_no_race
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh ${OCLGRIND_DRIVER}
                 $<TARGET_FILE:conformance_test>)
set_tests_properties(conformance.oclgrind_finds_no_race PROPERTIES SKIP_RETURN_CODE 77)
