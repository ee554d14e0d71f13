hilt_library(oracle . PUBLIC hilt_core
  EMBED model_mailbox.hpp templates/model_header.hpp.in templates/model_link.hpp.in templates/model_output.hpp.in
        templates/model_rules.hpp.in templates/model_runner.cpp.in templates/model_skeleton.cpp.in
        templates/model_systemc.hpp.in templates/model_wide.hpp.in templates/waveform.vcd.in)
