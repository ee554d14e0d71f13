hilt_library(design . PUBLIC hilt_core)
