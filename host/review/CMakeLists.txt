hilt_library(review . PUBLIC hilt_evidence
             PRIVATE hilt_bundle hilt_run hilt_vectors nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
