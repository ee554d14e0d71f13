hilt_library(certificates . PUBLIC hilt_design hilt_evidence)
