# One library holds all the models, so that Verilator's run-time library is built once.
set(rtl "${PROJECT_SOURCE_DIR}/rtl")
hilt_verilated(link_gateware SOURCES "${rtl}/hilt_uart.v" PREFIX VUart4 VERILATOR_ARGS -GCLOCKS_PER_BIT=4)
hilt_verilated(link_gateware SOURCES "${rtl}/hilt_uart.v" PREFIX VUart13 VERILATOR_ARGS -GCLOCKS_PER_BIT=13)
foreach(size IN ITEMS 9 10 12)
  hilt_verilated(link_gateware SOURCES "${rtl}/hilt_link.v" PREFIX VLink${size} VERILATOR_ARGS -GBUFFER_LOG2=${size})
endforeach()

hilt_tests(link . hilt_link link_gateware)
set_source_files_properties(bench.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
