hilt_library(vectors . PUBLIC hilt_core)
