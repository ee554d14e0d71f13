add_executable(hilt-bench-mutation mutation.cpp)
hilt_defaults(hilt-bench-mutation)
target_link_libraries(hilt-bench-mutation PRIVATE hilt_cli hilt_run)

add_executable(hilt-bench-library speed/library.cpp)
hilt_defaults(hilt-bench-library)
target_link_libraries(hilt-bench-library PRIVATE hilt_library)
