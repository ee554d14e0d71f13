#pragma once

// A board is data: one TOML file, as in firmware/boards.

#include <cstdint>
#include <string>
#include <vector>

namespace hilt {

/// Which USB devices may be this board, and how its UART is reached.
struct UsbLink {
    std::uint16_t vendor = 0;
    std::uint16_t product = 0;
    int channel = 0;  ///< 0 for A, 1 for B.
    std::uint32_t baud = 0;
};

/// One attached device.
struct UsbAddress {
    int bus = 0;
    int device = 0;
    std::string serial;  ///< Empty if it has none.
};

struct Board {
    std::string name;
    std::string title;  ///< As its makers call it.
    UsbLink usb;
};

/// A built-in board by name, or a user's own by the path of its file. Throws an input error.
Board load_board(const std::string& name_or_path);

/// Those that come with hilt.
std::vector<Board> built_in_boards();

}  // namespace hilt
