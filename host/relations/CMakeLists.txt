hilt_library(relations . PUBLIC hilt_automata hilt_run Boost::headers PRIVATE nlohmann_json::nlohmann_json)
