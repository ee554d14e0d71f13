hilt_library(cli . PUBLIC hilt_core
  PRIVATE hilt_assess hilt_check hilt_circuit hilt_conform hilt_exports hilt_measure hilt_merge hilt_relations
          hilt_review hilt_run hilt_virtual_board hilt_evidence hilt_oracle hilt_vectors
          Boost::program_options tomlplusplus::tomlplusplus)

add_executable(hilt main/main.cpp)
hilt_defaults(hilt)
target_link_libraries(hilt PRIVATE hilt_cli)
add_dependencies(hilt hilt-virtual-board)
