hilt_library(classes . PUBLIC hilt_design hilt_engine PRIVATE hilt_vectors)
