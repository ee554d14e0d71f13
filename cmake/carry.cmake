# Run by `cmake --install`. It copies what hilt uses of the conda prefix into the installation, in the same layout.
# conda's programs and libraries find each other by relative paths, so they work there unchanged.
#
# It is given `conda`; the destinations `carried`, `package` and `programs`; the built `program`; the `rpath` of an
# installed one; and the files and flags that a user of the library needs `linked`.
cmake_policy(VERSION 3.25)

# hilt_destination(VARIABLE) makes a destination absolute. Only file(INSTALL) adds DESTDIR by itself.
macro(hilt_destination variable)
  cmake_path(ABSOLUTE_PATH ${variable} BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  cmake_path(ABSOLUTE_PATH ${variable})
endmacro()
hilt_destination(carried)
hilt_destination(package)
hilt_destination(programs)
file(REAL_PATH "${conda}" conda)

# hilt_write(FILE TEXT) writes a file of the installation.
function(hilt_write file text)
  file(WRITE "$ENV{DESTDIR}${file}" "${text}")
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${file}" PARENT_SCOPE)
endfunction()

foreach(name IN ITEMS hilt hilt-virtual-board)
  file(RPATH_SET FILE "$ENV{DESTDIR}${programs}/${name}" NEW_RPATH "${rpath}")
endforeach()

set(tools bin/verilator_bin bin/yosys bin/yosys-abc)
set(catch2 lib/libCatch2.so lib/libCatch2Main.so)
foreach(path IN LISTS tools ITEMS share/verilator/include share/yosys include/catch2 lib/cmake/Catch2)
  cmake_path(GET path PARENT_PATH folder)
  file(INSTALL "${conda}/${path}" DESTINATION "${carried}/${folder}" USE_SOURCE_PERMISSIONS MESSAGE_NEVER)
endforeach()

# The libraries: those that are linked by name, and all of the prefix's that anything loads.
set(loaders ${tools} ${catch2})
list(TRANSFORM loaders PREPEND "${conda}/")
list(TRANSFORM catch2 PREPEND "${conda}/" OUTPUT_VARIABLE libraries)
set(link_line "")
foreach(item IN LISTS linked)
  if(IS_ABSOLUTE "${item}")
    list(APPEND libraries "${item}")
    cmake_path(GET item FILENAME name)
    set(item "\${_hilt_carried}/lib/${name}")
  endif()
  string(APPEND link_line "\n  \"${item}\"")
endforeach()
hilt_write("${package}/hilt-linked.cmake" "set(_hilt_linked${link_line})\n")

set(named "")
foreach(library IN LISTS libraries)
  file(REAL_PATH "${library}" real)
  list(APPEND named "${real}")
endforeach()
execute_process(COMMAND "${CMAKE_COMMAND}" -E env --unset=LD_LIBRARY_PATH ldd "${program}" ${loaders}
                OUTPUT_VARIABLE loaded COMMAND_ERROR_IS_FATAL ANY)
if(loaded MATCHES "[^\t]* => not found")
  message(FATAL_ERROR "A library is missing: ${CMAKE_MATCH_0}. Run scripts/setup.")
endif()
string(REGEX MATCHALL "=> [^\n]* \\(0x" loaded "${loaded}")
list(TRANSFORM loaded REPLACE "^=> (.*) \\(0x$" "\\1")
foreach(library IN LISTS loaded)
  file(REAL_PATH "${library}" real)
  cmake_path(IS_PREFIX conda "${real}" is_conda)
  if(is_conda OR real IN_LIST named)
    list(APPEND libraries "${library}")
  endif()
endforeach()
file(INSTALL ${libraries} DESTINATION "${carried}/lib" FOLLOW_SYMLINK_CHAIN USE_SOURCE_PERMISSIONS MESSAGE_NEVER)

include("${CMAKE_CURRENT_LIST_DIR}/carry-licences.cmake")
message(STATUS "Installing: $ENV{DESTDIR}${carried}")
