hilt_library(verilator verilator PUBLIC hilt_core PRIVATE ${CMAKE_DL_LIBS}
  EMBED abi.hpp templates/harness.cpp.in templates/schedule.hpp.in templates/snapshot.hpp.in
        templates/verilator_bench.hpp.in)
hilt_library(systemc systemc PUBLIC hilt_core PRIVATE hilt_verilator EMBED templates/systemc_bench.hpp.in)
add_subdirectory(virtual_board)
