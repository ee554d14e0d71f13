hilt_library(verilator verilator PUBLIC hilt_core PRIVATE ${CMAKE_DL_LIBS}
  EMBED abi.hpp)
hilt_library(systemc systemc PUBLIC hilt_core PRIVATE hilt_verilator)
add_subdirectory(virtual_board)
