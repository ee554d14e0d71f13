hilt_library(run . PUBLIC hilt_design hilt_evidence hilt_mcdc hilt_oracle hilt_vectors hilt_verilator)
