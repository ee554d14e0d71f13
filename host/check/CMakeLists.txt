hilt_library(check . PUBLIC hilt_core
             PRIVATE hilt_bundle hilt_design hilt_vectors hilt_verilator Boost::headers nlohmann_json::nlohmann_json
                     pugixml::pugixml tomlplusplus::tomlplusplus "${CADICAL_LIBRARY}")
target_include_directories(hilt_check SYSTEM PRIVATE "${HILT_ENV}/include")
