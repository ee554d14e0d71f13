hilt_library(core core PUBLIC fmt::fmt Threads::Threads PRIVATE OpenSSL::Crypto pantor::inja "${ICONV_LIBRARY}")
set_source_files_properties(core/tools.cpp PROPERTIES COMPILE_DEFINITIONS
  "HILT_ENV=\"${HILT_ENV}\";HILT_CXX=\"${CMAKE_CXX_COMPILER}\";HILT_VERSION=\"${PROJECT_VERSION}\"")

foreach(folder IN ITEMS link player usb bitstream board)
  add_subdirectory(${folder})
endforeach()
