# How much the compiler does for each target. Most of its time goes to headers and the templates in them, so a target's
# files are compiled as one unit, and the standard headers are precompiled, once for each level of optimisation.
# nlohmann's JSON is left out: it would instantiate its parser in every unit. A file with flags of its own is compiled
# apart, and must set SKIP_PRECOMPILE_HEADERS if they are about optimisation.

# No simulation or search spends its time in these, and -O1 compiles them about a fifth faster.
set(hilt_cold_libraries assess automata bitstream certificates circuit cli conform exports html jobs library merge
                        neighborhood project relations review stand_in test_support testbench_analysis usbredir views
                        virtual_board)

# hilt_effort_level(LEVEL OPTIONS HEADER...) precompiles the usual headers, and these, for targets with those options.
function(hilt_effort_level level options)
  set(name hilt_headers_${level})
  set(headers algorithm array bit charconv chrono cmath cstdint deque filesystem fstream functional future map memory
              numeric optional random ranges set span sstream string string_view unordered_map utility variant vector
              fmt/format.h fmt/ranges.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/empty.cpp" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/generated/empty.cpp")
  hilt_defaults(${name})
  set_target_properties(${name} PROPERTIES HILT_OPTIONS "${options}")
  target_compile_options(${name} PRIVATE ${options})
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE ${headers})

  # GCC never writes the same precompiled header twice. So that checkouts share their objects, ccache is given a hash of
  # the text in its place.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir")
  list(JOIN headers "\n#include " text)
  file(WRITE "${folder}/text.cpp" "#include ${text}\n")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -isystem "${HILT_ENV}/include" -E -P -dD "${folder}/text.cpp"
                  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "${HILT_ENV}" "" text "${text}")
  string(SHA256 hash "${text}")
  file(CONFIGURE OUTPUT "${folder}/cmake_pch.hxx.gch.sum" CONTENT "${hash}")
endfunction()

# hilt_effort(TARGET LEVEL) compiles a target at that level. Where the headers do not suit it, they are read as text.
function(hilt_effort target level)
  get_property(options TARGET hilt_headers_${level} PROPERTY HILT_OPTIONS)
  target_compile_options(${target} PRIVATE ${options} -Wno-error=invalid-pch)
  target_precompile_headers(${target} REUSE_FROM hilt_headers_${level})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # GCC would spend up to a tenth of its time collecting garbage. Now it does none in the first gigabyte.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
endfunction()

hilt_effort_level(hot "")
# At -O1, GCC follows too little of the standard library to get these warnings right.
hilt_effort_level(cold "$<$<NOT:$<CONFIG:Debug>>:-O1>;$<$<CXX_COMPILER_ID:GNU>:-Wno-error=maybe-uninitialized>")
