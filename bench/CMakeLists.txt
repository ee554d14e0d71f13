add_executable(hilt-bench-mutation mutation.cpp)
hilt_defaults(hilt-bench-mutation)
target_link_libraries(hilt-bench-mutation PRIVATE hilt_cli hilt_run)
