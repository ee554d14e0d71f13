hilt_library(verilator verilator PUBLIC hilt_core PRIVATE ${CMAKE_DL_LIBS} EMBED abi.hpp templates/harness.cpp.in)
add_subdirectory(virtual_board)
