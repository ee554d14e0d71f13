hilt_library(assess . PUBLIC hilt_core PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
  EMBED cases/answers.toml cases/stateless.sv cases/pairs.csv cases/corners.csv cases/majority.csv cases/clocked.sv
        cases/one_step.csv)
