# The receiver against GNU Radio's transmitter, which lives in the system's Python.
if(LDPC_BUILD_PROGRAMS)
  add_test(NAME dvbs2.gr_dtv
           COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/gr_dtv.py $<TARGET_FILE:ldpc_program>)
  set_tests_properties(dvbs2.gr_dtv PROPERTIES SKIP_RETURN_CODE 77)
endif()
