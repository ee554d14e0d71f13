hilt_tests(bitstream_level . hilt_bitstream_level hilt_jobs nlohmann_json::nlohmann_json)
add_dependencies(test_bitstream_level hilt)
