hilt_library(conform . PUBLIC hilt_automata hilt_run PRIVATE nlohmann_json::nlohmann_json)
