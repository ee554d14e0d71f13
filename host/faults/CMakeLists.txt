hilt_library(faults . PUBLIC hilt_mcdc PRIVATE hilt_verilator)
