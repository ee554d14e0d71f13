add_executable(usb_client client/usb_client.cpp)
hilt_defaults(usb_client)
hilt_effort(usb_client cold)
target_link_libraries(usb_client PRIVATE hilt_usb)
set_target_properties(usb_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

hilt_tests(usb . hilt_usb hilt_stand_in)
target_compile_definitions(test_usb PRIVATE HILT_USB_CLIENT="$<TARGET_FILE:usb_client>")
add_dependencies(test_usb usb_client)
