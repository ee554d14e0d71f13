hilt_library(bundle . PUBLIC hilt_design hilt_evidence PRIVATE hilt_html hilt_vectors nlohmann_json::nlohmann_json)
