hilt_library(measure . PUBLIC hilt_run PRIVATE hilt_testbench Boost::headers nlohmann_json::nlohmann_json pugixml::pugixml
             EMBED templates/testbench_fill.h.in templates/testbench_main.cpp.in)
