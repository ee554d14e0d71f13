# The launcher, which is all that hilt itself links.
hilt_library(virtual_board . PUBLIC hilt_core PRIVATE hilt_bitstream)
target_compile_definitions(hilt_virtual_board PRIVATE
  HILT_EMULATOR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hilt-virtual-board")

hilt_library(board_model model PUBLIC hilt_core PRIVATE hilt_verilator ${CMAKE_DL_LIBS}
  EMBED gateware_abi.hpp)
# The FX2 is one of the model's chips, and each needs the other.
file(GLOB fx2_sources CONFIGURE_DEPENDS fx2/*.cpp)
target_sources(hilt_board_model PRIVATE ${fx2_sources})

hilt_library(bitstream_level bitstream PUBLIC hilt_board_model PRIVATE hilt_bitstream Boost::headers
  EMBED icestorm/audit.py icestorm/configuration.py icestorm/decompile.py icestorm/netlist.py icestorm/pins.py
        idle_skipper.hpp)

hilt_library(board_assembly assembly PUBLIC hilt_board_model hilt_virtual_board
  PRIVATE hilt_bitstream hilt_bitstream_level)

# umockdev is the system's, so pkg-config must not find the prefix's GLib for it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(UMOCKDEV REQUIRED NO_CMAKE_PATH umockdev-1.0)
find_library(UMOCKDEV_PRELOAD libumockdev-preload.so.0 HINTS "${UMOCKDEV_LIBDIR}" REQUIRED)

# A program with a testbed must see it too, which linking the preloaded library does.
hilt_library(umockdev umockdev PUBLIC hilt_board_model PRIVATE "${UMOCKDEV_PRELOAD}" ${UMOCKDEV_LIBRARIES})
target_include_directories(hilt_umockdev SYSTEM PUBLIC ${UMOCKDEV_INCLUDE_DIRS})
# GLib's libraries must all be of one version. RPATH, unlike RUNPATH, also takes those that umockdev loads from the
# prefix. The linker still sees a mixture.
target_link_options(hilt_umockdev INTERFACE LINKER:--disable-new-dtags LINKER:--allow-shlib-undefined)

add_executable(hilt-virtual-board main/main.cpp)
hilt_defaults(hilt-virtual-board)
hilt_effort(hilt-virtual-board cold)
target_link_libraries(hilt-virtual-board PRIVATE hilt_umockdev hilt_board_assembly)
