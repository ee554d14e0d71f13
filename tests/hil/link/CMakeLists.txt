# One library holds all the models, so that Verilator's run-time library is built once.
set(rtl "${PROJECT_SOURCE_DIR}/rtl")
hilt_verilated(link_gateware SOURCES "${rtl}/hilt_uart.v" PREFIX VUart4 VERILATOR_ARGS -GCLOCKS_PER_BIT=4)
verilate(link_gateware SOURCES "${rtl}/hilt_uart.v" PREFIX VUart13 VERILATOR_ARGS -GCLOCKS_PER_BIT=13)
foreach(size IN ITEMS 9 10 12)
  verilate(link_gateware SOURCES "${rtl}/hilt_link.v" INCLUDE_DIRS "${rtl}" PREFIX VLink${size}
           VERILATOR_ARGS -GBUFFER_LOG2=${size})
endforeach()

hilt_tests(link . hilt_link link_gateware)
set_source_files_properties(bench.cpp PROPERTIES COMPILE_OPTIONS -O2)
