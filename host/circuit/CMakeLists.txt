hilt_library(circuit . PUBLIC hilt_core hilt_design hilt_oracle PRIVATE hilt_vectors nlohmann_json::nlohmann_json
             EMBED templates/circuit.v.in)
# Values keep their places. This puts JSON's types into a namespace of their own, so other libraries can do without.
target_compile_definitions(hilt_circuit PRIVATE JSON_DIAGNOSTIC_POSITIONS=1)
