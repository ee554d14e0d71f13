hilt_library(merge . PUBLIC hilt_evidence
             PRIVATE hilt_bundle hilt_certificates hilt_run hilt_vectors nlohmann_json::nlohmann_json)
