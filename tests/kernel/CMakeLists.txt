# The usbredir transport serves only the test under a real kernel, so it is built with the tests and never installed.
find_package(PkgConfig REQUIRED)
pkg_check_modules(USBREDIR REQUIRED IMPORTED_TARGET libusbredirparser-0.5)
hilt_library(usbredir "${PROJECT_SOURCE_DIR}/sim/virtual_board/usbredir" PUBLIC hilt_core PkgConfig::USBREDIR)

add_executable(usbredir_board board/usbredir_board.cpp)
hilt_defaults(usbredir_board)
hilt_effort(usbredir_board cold)
target_link_libraries(usbredir_board PRIVATE hilt_usbredir hilt_board_assembly)
set_target_properties(usbredir_board PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

hilt_tests(usbredir . hilt_usbredir)
