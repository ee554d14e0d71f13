hilt_tests(bitstream . hilt_bitstream)
