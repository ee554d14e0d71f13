hilt_library(automata . PUBLIC hilt_core hilt_oracle PRIVATE hilt_vectors pugixml::pugixml ${CGRAPH_LIBRARY}
  EMBED templates/automaton.dot.in templates/automaton.v.in templates/state_table.v.in)
