hilt_library(library . PRIVATE hilt_circuit hilt_cli hilt_relations hilt_run)
target_include_directories(hilt_library PUBLIC "${PROJECT_SOURCE_DIR}/include")
