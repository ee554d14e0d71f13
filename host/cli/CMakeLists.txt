hilt_library(cli . PUBLIC hilt_core PRIVATE hilt_evidence hilt_vectors Boost::program_options tomlplusplus::tomlplusplus)
set_source_files_properties(conduct.cpp init.cpp mcdc.cpp run.cpp PROPERTIES HEADER_FILE_ONLY ON)
