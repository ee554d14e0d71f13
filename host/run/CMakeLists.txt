hilt_library(run . PUBLIC hilt_automata hilt_board hilt_bundle hilt_classes hilt_design hilt_evidence hilt_faults hilt_mcdc hilt_oracle hilt_systemc
                          hilt_vectors hilt_verilator
             PRIVATE hilt_certificates hilt_neighborhood nlohmann_json::nlohmann_json)
