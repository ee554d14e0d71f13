# A project of its own, which scripts/fuzz builds with Clang. It compiles only the sources that the readers need.
cmake_minimum_required(VERSION 3.25)
project(hilt_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
get_filename_component(root ../.. ABSOLUTE)
set(PROJECT_SOURCE_DIR "${root}")
include(../../cmake/constants.cmake)
hilt_constants(rtl/hilt_link_protocol.vh link_protocol)

set(patterns
  tests/fuzz/* hil/core/bits hil/core/disk hil/core/encoding hil/core/error hil/core/files hil/core/rows
  hil/core/test
  hil/link/frames hil/link/framing hil/link/windows host/model/text/* host/model/vectors/* host/run/waveform/vcd_*)
foreach(name IN ITEMS algorithms draft kiss2 moves regex* symbols word_scanner words)
  list(APPEND patterns host/frontend/automata/${name})
endforeach()
foreach(name IN ITEMS checker collections evaluate model parser reader scope tokens typing value)
  list(APPEND patterns host/generate/relations/${name})
endforeach()
list(TRANSFORM patterns REPLACE ".+" "${root}/\\0.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

add_executable(hilt-fuzz ${sources})
target_include_directories(hilt-fuzz PRIVATE "${root}" "${PROJECT_BINARY_DIR}/generated")
target_include_directories(hilt-fuzz SYSTEM PRIVATE "${root}/.env/include")
target_compile_definitions(hilt-fuzz PRIVATE _GLIBCXX_ASSERTIONS)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(hilt-fuzz PRIVATE -O1 -gline-tables-only -Wno-deprecated-declarations ${sanitizers})
target_link_options(hilt-fuzz PRIVATE ${sanitizers} "LINKER:-rpath,${root}/.env/lib")
target_link_directories(hilt-fuzz PRIVATE "${root}/.env/lib")
target_link_libraries(hilt-fuzz PRIVATE deflate fmt iconv utf8proc)
