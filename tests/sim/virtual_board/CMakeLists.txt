hilt_library(stand_in stand_in PUBLIC hilt_umockdev hilt_virtual_board)
hilt_tests(virtual_board . hilt_stand_in)
add_dependencies(test_virtual_board hilt-virtual-board)
