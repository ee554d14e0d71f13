hilt_library(neighborhood . PUBLIC hilt_automata hilt_design hilt_evidence PRIVATE hilt_oracle nlohmann_json::nlohmann_json)
