hilt_library(certificates . PUBLIC hilt_design hilt_evidence
             PRIVATE hilt_classes hilt_faults hilt_mcdc nlohmann_json::nlohmann_json)
