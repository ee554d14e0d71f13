hilt_tests(fx2 . hilt_umockdev hilt_virtual_board hilt_fx2_image hilt_board)
