hilt_library(measure . PUBLIC hilt_run PRIVATE nlohmann_json::nlohmann_json EMBED templates/testbench_main.cpp.in)
