hilt_library(evidence . PUBLIC hilt_core PRIVATE hilt_vectors nlohmann_json::nlohmann_json)
