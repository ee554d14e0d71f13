hilt_library(bundle . PUBLIC hilt_design hilt_evidence
             PRIVATE hilt_html hilt_vectors nlohmann_json::nlohmann_json "${CADICAL_LIBRARY}")
target_compile_definitions(hilt_bundle PRIVATE HILT_SLANG_VERSION="${slang_VERSION}")
