hilt_library(bundle . PUBLIC hilt_design hilt_evidence
             PRIVATE hilt_html hilt_vectors nlohmann_json::nlohmann_json "${CADICAL_LIBRARY}")
set_source_files_properties(machine.cpp PROPERTIES COMPILE_DEFINITIONS "HILT_SLANG_VERSION=\"${slang_VERSION}\"")
