hilt_library(html . PUBLIC hilt_core PRIVATE hilt_design hilt_evidence nlohmann_json::nlohmann_json
             EMBED report.html report.css)
