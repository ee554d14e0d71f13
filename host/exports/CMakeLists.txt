hilt_library(exports . PUBLIC hilt_core PRIVATE hilt_review hilt_evidence pugixml::pugixml
  EMBED templates/summary.md.in templates/testbench.v.in)
