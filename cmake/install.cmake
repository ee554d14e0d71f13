# Installs the programs, the public headers, one archive of all that the library needs, a CMake package, and in
# lib/hilt the part of the conda prefix that they use. Nothing installed names the checkout, or its own place.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(hilt_carried "${CMAKE_INSTALL_LIBDIR}/hilt")
file(RELATIVE_PATH hilt_rpath "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/hilt/lib")
set(hilt_rpath "$ORIGIN/${hilt_rpath}")
# Installing drops the second path. CMake's own way to leave room for that has a built program search the current folder.
set_target_properties(hilt hilt-virtual-board PROPERTIES
  INSTALL_RPATH "${hilt_rpath};${HILT_ENV}/lib" BUILD_WITH_INSTALL_RPATH ON)

# hilt_link_closure(TARGET OWN FOREIGN) lists what a target links, at any depth: our own libraries as targets, and the
# others as files or flags, so that a user of the package needs none of their packages.
function(hilt_link_closure root own_variable foreign_variable)
  set(pending ${root})
  while(pending)
    list(POP_FRONT pending item)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    if(NOT item OR item IN_LIST seen)
      continue()
    endif()
    list(APPEND seen "${item}")
    if(NOT TARGET "${item}")
      list(APPEND foreign "${item}")
      continue()
    endif()
    get_target_property(type ${item} TYPE)
    get_target_property(imported ${item} IMPORTED)
    if(type STREQUAL "INTERFACE_LIBRARY")
    elseif(imported)
      list(APPEND foreign "$<TARGET_LINKER_FILE:${item}>")
    else()
      list(APPEND own ${item})
    endif()
    get_property(linked TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(APPEND pending ${linked})
  endwhile()
  set(${own_variable} ${own} PARENT_SCOPE)
  set(${foreign_variable} ${foreign} PARENT_SCOPE)
endfunction()

hilt_link_closure(hilt_library hilt_own_libraries hilt_foreign_libraries)
list(TRANSFORM hilt_own_libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE hilt_objects)
add_library(hilt_archive STATIC ${hilt_objects})
add_dependencies(hilt_archive ${hilt_own_libraries})
set_target_properties(hilt_archive PROPERTIES OUTPUT_NAME hilt LINKER_LANGUAGE CXX)

# The prefix's libraries need the prefix's newer libstdc++.
list(APPEND hilt_foreign_libraries "${HILT_ENV}/lib/libstdc++.so")
set(hilt_package "${PROJECT_BINARY_DIR}/package")
set(hilt_package_destination "${CMAKE_INSTALL_LIBDIR}/cmake/hilt")
configure_package_config_file(cmake/hilt-config.cmake.in "${hilt_package}/hilt-config.cmake"
  INSTALL_DESTINATION "${hilt_package_destination}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR hilt_carried)
write_basic_package_version_file("${hilt_package}/hilt-config-version.cmake" COMPATIBILITY SameMajorVersion)

install(TARGETS hilt hilt-virtual-board hilt_archive)
install(DIRECTORY include/hilt TYPE INCLUDE)
install(FILES "${hilt_package}/hilt-config.cmake" "${hilt_package}/hilt-config-version.cmake" cmake/hilt-add-test.cmake
        DESTINATION "${hilt_package_destination}")
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN hilt-out EXCLUDE)
install(CODE "
  set(conda [[${HILT_ENV}]])
  set(carried [[${hilt_carried}]])
  set(package [[${hilt_package_destination}]])
  set(programs [[${CMAKE_INSTALL_BINDIR}]])
  set(rpath [[${hilt_rpath}]])
  set(program [[$<TARGET_FILE:hilt>]])
  set(linked [[${hilt_foreign_libraries}]])
  include([[${PROJECT_SOURCE_DIR}/cmake/carry.cmake]])")

set(CPACK_GENERATOR TGZ)
set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\.(git|env|env-lint|cache)/" "^${PROJECT_SOURCE_DIR}/build[^/]*/" "/hilt-out/")
if(PROJECT_IS_TOP_LEVEL)
  include(CPack)
endif()
