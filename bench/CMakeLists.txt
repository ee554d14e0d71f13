foreach(name IN ITEMS closure mutation smtbmc)
  add_executable(hilt-bench-${name} ${name}.cpp)
  hilt_defaults(hilt-bench-${name})
  target_link_libraries(hilt-bench-${name} PRIVATE hilt_cli hilt_run)
endforeach()

add_executable(hilt-bench-library speed/library.cpp)
hilt_defaults(hilt-bench-library)
target_link_libraries(hilt-bench-library PRIVATE hilt_library)
