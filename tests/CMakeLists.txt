find_package(Catch2 3 CONFIG REQUIRED)
include(Catch)

hilt_library(test_support support PUBLIC hilt_core Catch2::Catch2WithMain)
target_compile_definitions(hilt_test_support PRIVATE
  HILT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HILT_BINARY_DIR="${PROJECT_BINARY_DIR}")

# hilt_tests(NAME FOLDER libraries...) makes one test program from a folder. All of them share one build cache.
function(hilt_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    return()
  endif()
  add_executable(test_${name} ${sources})
  hilt_defaults(test_${name})
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE hilt_test_support ${ARGN})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  catch_discover_tests(test_${name} TEST_PREFIX "${name}: " DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 900)
endfunction()

hilt_tests(core hil/core)
hilt_tests(target target hilt_run)
hilt_tests(engine host/engine hilt_engine)
hilt_tests(design host/design hilt_design)
hilt_tests(vectors host/vectors hilt_vectors)
hilt_tests(oracle host/oracle hilt_oracle)
hilt_tests(mcdc host/mcdc hilt_mcdc hilt_run)
hilt_tests(classes host/classes hilt_classes)
hilt_tests(automata host/automata hilt_automata hilt_run)
hilt_tests(evidence host/evidence hilt_evidence hilt_design nlohmann_json::nlohmann_json)
hilt_tests(run host/run hilt_run)
hilt_tests(relations host/relations hilt_relations nlohmann_json::nlohmann_json)
hilt_tests(cli host/cli hilt_cli)
hilt_tests(commands commands nlohmann_json::nlohmann_json)
hilt_tests(boards boards nlohmann_json::nlohmann_json)
foreach(program IN ITEMS test_boards test_commands test_target)
  add_dependencies(${program} hilt)
endforeach()

# Icarus Verilog gives a second opinion on the outputs that hilt records.
find_program(IVERILOG iverilog REQUIRED)
find_program(VVP vvp REQUIRED)
target_compile_definitions(test_run PRIVATE HILT_IVERILOG="${IVERILOG}" HILT_VVP="${VVP}")

# hilt_verilated(NAME ARGUMENTS...) makes a library of our own gateware. The arguments are those of verilate().
find_package(verilator CONFIG REQUIRED HINTS "${HILT_ENV}/share/verilator")
# verilate() would put a second ccache in front of every compiler call, which turns off both.
set(OBJCACHE_ENABLED OFF CACHE BOOL "" FORCE)
function(hilt_verilated name)
  add_library(${name} STATIC)
  set_target_properties(${name} PROPERTIES COMPILE_WARNING_AS_ERROR OFF SYSTEM ON)
  verilate(${name} INCLUDE_DIRS "${PROJECT_SOURCE_DIR}/rtl" ${ARGN})
endfunction()

foreach(folder IN ITEMS hil/link hil/player hil/usb hil/bitstream sim/virtual_board library)
  add_subdirectory(${folder})
endforeach()
