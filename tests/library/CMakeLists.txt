hilt_tests(library . hilt_library)
add_dependencies(test_library hilt hilt_archive)

# A project that links a sanitized library must be sanitized too.
string(REGEX MATCH "-fsanitize=[^ ]+" sanitizers "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
set_source_files_properties(install_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "HILT_CMAKE=\"${CMAKE_COMMAND}\";HILT_CTEST=\"${CMAKE_CTEST_COMMAND}\";HILT_COMPILER=\"${CMAKE_CXX_COMPILER}\";HILT_SANITIZERS=\"${sanitizers}\"")
set_property(SOURCE install_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  "HILT_ENV=\"${HILT_ENV}\"" "HILT_LIBDIR=\"${CMAKE_INSTALL_LIBDIR}\"")

# The other files see only the public headers, whose names clash with the internal ones.
set_source_files_properties(fixture.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
