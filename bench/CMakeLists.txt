# The benchmarks' programs are no part of the default build. `scripts/build bench` builds them, and hilt.
add_custom_target(bench)
add_dependencies(bench hilt)

# hilt_benchmark(NAME FILE libraries...) makes the program hilt-bench-NAME.
function(hilt_benchmark name file)
  add_executable(hilt-bench-${name} EXCLUDE_FROM_ALL ${file})
  hilt_defaults(hilt-bench-${name})
  target_link_libraries(hilt-bench-${name} PRIVATE ${ARGN})
  add_dependencies(bench hilt-bench-${name})
endfunction()

foreach(name IN ITEMS closure mutation smtbmc)
  hilt_benchmark(${name} ${name}.cpp hilt_cli)
endforeach()
hilt_benchmark(library speed/library.cpp hilt_library)
hilt_benchmark(calls commands/calls.cpp hilt_library)
hilt_benchmark(host-link host_link.cpp hilt_jobs)
