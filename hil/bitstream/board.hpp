#pragma once

// A board is data: one TOML file, as in firmware/boards.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace hilt {

/// What carries bytes between the USB chip and the FPGA.
enum class LinkKind : std::uint8_t { uart, ft245, fx2 };

/// Which USB devices may be this board, and how its FPGA is reached.
struct UsbLink {
    std::uint16_t vendor = 0;
    std::uint16_t product = 0;
    int channel = 0;         ///< 0 for A, 1 for B.
    std::uint32_t baud = 0;  ///< Of a UART.
    LinkKind kind = LinkKind::uart;
    /// The USB product strings that the board may have. A final `*` stands for any ending.
    std::vector<std::string> names;
};

/// One attached device.
struct UsbAddress {
    int bus = 0;
    int device = 0;
    std::string serial;  ///< Empty if it has none.
};

/// Each family has its templates in firmware/boards/NAME.
enum class Family : std::uint8_t { ice40, ecp5, xilinx7 };

/// The chip, by the names that its toolchain uses.
struct Fpga {
    Family family = Family::ice40;
    std::string device;
    std::string package;
    std::size_t block_rams = 0;  ///< Counted in blocks of 4 kbit.
};

/// Pins of the FPGA's package. RX and TX are the FPGA's.
struct Pins {
    std::string clock;
    std::string rx;
    std::string tx;
    bool clock_is_pll_pad = false;  ///< On an iCE40, the PLL's own pad can feed nothing else.
    /// In place of RX and TX, a FIFO link's pins, by the top level's names for them: `data_io[0]`.
    std::map<std::string, std::string> fifo;
    // Pins that the harness has no use for, but that the board needs in a certain state.
    std::vector<std::string> low;
    std::vector<std::string> high;
    std::vector<std::string> floating;  ///< Without the pull resistor of an unused pin.
};

struct Board {
    std::string name;
    std::string title;  ///< As its makers call it.
    UsbLink usb;
    Fpga fpga;
    Pins pins;
    double clock_hz = 0;                        ///< The oscillator.
    double link_hz = 0;                         ///< What the PLL makes of it.
    bool programs_sram = false;                 ///< The FPGA is written directly, and not its flash.
    std::vector<std::string> loader_arguments;  ///< What tells openFPGALoader which board this is.
    bool loader_is_separate = false;            ///< The programmer is another USB device than the link.

    /// Whether hilt builds its bitstreams. For other families it exports the sources.
    [[nodiscard]] bool is_ice40() const { return fpga.family == Family::ice40; }
};

/// A built-in board by name, or a user's own by the path of its file. Throws an input error.
Board load_board(const std::string& name_or_path);

/// Those that come with hilt.
std::vector<Board> built_in_boards();

/// The family as a description spells it.
std::string to_text(Family family);

/// The text of the udev rule that lets a user open the built-in boards.
std::string udev_rule();

}  // namespace hilt
