set(HILT_ENV "${PROJECT_SOURCE_DIR}/.env" CACHE PATH "The conda prefix made from environment.yml")
if(NOT EXISTS "${HILT_ENV}/bin/yosys")
  message(FATAL_ERROR "No tools in ${HILT_ENV}. Run scripts/setup, or set HILT_ENV to your conda prefix.")
endif()
list(PREPEND CMAKE_PREFIX_PATH "${HILT_ENV}")

# The prefix's libraries need the prefix's newer libstdc++.
link_directories("${HILT_ENV}/lib")

find_package(Threads REQUIRED)
find_package(Boost 1.91 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_library(ICONV_LIBRARY iconv REQUIRED) # The prefix's iconv.h hides the C library's.
find_package(inja CONFIG REQUIRED)
find_package(libdeflate CONFIG REQUIRED) # For its CRC-32.
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml CONFIG REQUIRED)
find_package(slang CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(utf8proc CONFIG REQUIRED)
find_library(CADICAL_LIBRARY cadical REQUIRED)
add_library(cadical::cadical UNKNOWN IMPORTED)
set_target_properties(cadical::cadical PROPERTIES IMPORTED_LOCATION "${CADICAL_LIBRARY}"
                                                  INTERFACE_INCLUDE_DIRECTORIES "${HILT_ENV}/include")
find_library(CGRAPH_LIBRARY cgraph REQUIRED) # Graphviz's reader of DOT.

# slang's target adds SLANG_DEBUG in Debug builds, which does not match the packaged library.
set_target_properties(slang::slang PROPERTIES INTERFACE_COMPILE_DEFINITIONS SLANG_USE_THREADS)
