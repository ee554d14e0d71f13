hilt_library(mcdc . PUBLIC hilt_design hilt_engine)
