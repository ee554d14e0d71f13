hilt_constants(rtl/hilt_player_protocol.vh player_protocol)
hilt_library(player . PUBLIC hilt_core)
