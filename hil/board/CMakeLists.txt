hilt_library(board . PUBLIC hilt_bitstream hilt_link hilt_player hilt_usb)
