hilt_library(design . PUBLIC hilt_core hilt_engine PRIVATE slang::slang nlohmann_json::nlohmann_json
             EMBED templates/faults.sv.in templates/prelude.sv.in templates/wrapper.sv.in templates/fpga_design.v.in
                   templates/tristate.sv.in)
hilt_library(testbench testbench PUBLIC hilt_design PRIVATE slang::slang)
