hilt_library(board . PUBLIC hilt_bitstream hilt_link hilt_player hilt_usb EMBED templates/selftest_design.v.in)
