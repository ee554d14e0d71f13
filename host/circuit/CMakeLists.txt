hilt_library(circuit . PUBLIC hilt_core hilt_design hilt_oracle PRIVATE hilt_vectors nlohmann_json::nlohmann_json
             EMBED templates/circuit.v.in)
