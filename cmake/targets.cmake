# Gives a target the project's include root and warnings.
function(hilt_defaults target)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}" PRIVATE "${PROJECT_BINARY_DIR}/generated")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  # A unity source names its files in full, and __FILE__ would then keep checkouts from sharing their objects.
  target_compile_options(${target} PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
endfunction()

# hilt_library(NAME FOLDER [PUBLIC libraries...] [PRIVATE libraries...] [WITH folders...] [EMBED files...])
#
# Makes the library hilt_NAME from the C++ files in FOLDER, and in its subfolders that WITH names. Each file in their
# `templates`, and each EMBED file, becomes a constant: templates/top.sv.in is hilt::embedded::top_sv_in in
# "embedded/top_sv_in.hpp".
function(hilt_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "PUBLIC;PRIVATE;WITH;EMBED")
  cmake_path(ABSOLUTE_PATH folder)
  set(sources "")
  foreach(part IN LISTS arg_WITH ITEMS .)
    file(GLOB own CONFIGURE_DEPENDS "${folder}/${part}/*.cpp")
    file(GLOB templates CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/${part}/templates/*")
    list(APPEND sources ${own})
    list(APPEND arg_EMBED ${templates})
  endforeach()
  add_library(hilt_${name} STATIC ${sources})
  hilt_defaults(hilt_${name})
  if(name IN_LIST hilt_cold_libraries)
    hilt_effort(hilt_${name} cold)
  else()
    hilt_effort(hilt_${name} hot)
  endif()
  target_link_libraries(hilt_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  foreach(file IN LISTS arg_EMBED)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${file}")
    file(READ "${folder}/${file}" content)
    cmake_path(GET file FILENAME identifier)
    string(MAKE_C_IDENTIFIER "${identifier}" identifier)
    configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in"
                   "${PROJECT_BINARY_DIR}/generated/embedded/${identifier}.hpp" @ONLY)
  endforeach()
endfunction()
