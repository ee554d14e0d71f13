hilt_constants(rtl/hilt_link_protocol.vh link_protocol)
hilt_library(link . PUBLIC hilt_core PRIVATE libdeflate::libdeflate_shared)
