// A bitstream is a preamble and then commands: a byte with an opcode and a length, and an argument of that length. Two
// of them are followed by rows of bits. iceunpack trusts the sizes in them, so it only sees what has passed here.

#include "sim/virtual_board/bitstream/commands.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt::emulator {
namespace {

constexpr std::array<std::uint8_t, 4> preamble{0x7e, 0xaa, 0x99, 0x7e};

enum class Opcode : std::uint8_t {
    action = 0,
    bank = 1,
    check_crc = 2,
    boot_address = 4,
    frequency = 5,
    width = 6,
    height = 7,
    offset = 8,
    boot_mode = 9
};
enum class Action : std::uint8_t { write_configuration = 1, write_ram = 3, reset_crc = 5, wake_up = 6 };

/// The bits in each of the four banks of configuration memory.
using Banks = std::array<std::size_t, 4>;

struct Die {
    std::string_view name;
    std::string_view devices;  ///< As nextpnr names them, each between spaces.
    std::size_t width;
    std::size_t lower_rows;
    std::size_t upper_rows;

    [[nodiscard]] Banks banks() const {
        return {width * lower_rows, width * upper_rows, width * lower_rows, width * upper_rows};
    }
};

constexpr std::array dies{Die{"384", " lp384 ", 182, 80, 80}, Die{"1k", " lp1k hx1k ", 332, 144, 144},
                          Die{"8k", " lp4k hx4k lp8k hx8k ", 872, 272, 272}, Die{"5k", " up3k up5k ", 692, 336, 176},
                          Die{"u4k", " u1k u2k u4k ", 692, 176, 176}};

Error damaged(const std::string& message) {
    return input_error("bad-bitstream"_name, {}, message, "program the .bin file that icepack wrote, unchanged");
}

class Reader {
public:
    Reader(std::span<const std::uint8_t> bytes, std::size_t start) : bytes_(bytes), next_(start) {}

    /// Returns where the command to wake up ends.
    std::size_t read_all() {
        while (!awake_) read_command();
        return next_;
    }

    [[nodiscard]] const Banks& banks() const { return banks_; }

private:
    std::size_t take(std::size_t count) {
        if (count > bytes_.size() - next_) throw damaged("the bitstream ends before the FPGA is told to wake up");
        std::size_t value = 0;
        for (const std::uint8_t byte : bytes_.subspan(next_, count)) {
            value = value << 8U | byte;
            crc_.process_byte(byte);
        }
        next_ += count;
        return value;
    }

    void read_command() {
        const std::size_t start = next_;
        const std::size_t command = take(1);
        const auto opcode = static_cast<Opcode>(command >> 4U);
        if (opcode == Opcode::boot_address) {
            throw input_error("not-modelled"_name, {},
                              "the bitstream holds several images, and warm boot is not modelled",
                              "program one image alone");
        }
        const std::size_t length = command & 0xfU;
        if (length <= 2 && obey(opcode, take(length))) return;
        throw damaged(fmt::format("the bitstream has no valid command at byte {}", start));
    }

    bool obey(Opcode opcode, std::size_t argument) {
        switch (opcode) {
            case Opcode::action:
                return argument <= 0xff && act(static_cast<Action>(argument));
            case Opcode::bank:
                bank_ = argument;
                return bank_ < banks_.size();
            case Opcode::check_crc:
                if (crc_.checksum() != 0) throw damaged("the bitstream fails its CRC check");
                return true;
            case Opcode::width:
                width_ = argument + 1;
                return true;
            case Opcode::height:
                height_ = argument;
                return true;
            case Opcode::frequency:
            case Opcode::offset:
            case Opcode::boot_mode:
                return true;
            default:
                return false;
        }
    }

    bool act(Action action) {
        switch (action) {
            case Action::write_configuration:
                banks_[bank_] += width_ * height_;
                [[fallthrough]];
            case Action::write_ram:
                take(width_ * height_ / 8 + 2);
                return true;
            case Action::reset_crc:
                crc_.reset(0xffff);
                return true;
            case Action::wake_up:
                awake_ = true;
                return true;
        }
        return false;
    }

    std::span<const std::uint8_t> bytes_;
    std::size_t next_;
    boost::crc_ccitt_false_t crc_{0};
    std::size_t bank_ = 0;
    std::size_t width_ = 0;
    std::size_t height_ = 0;
    Banks banks_{};
    bool awake_ = false;
};

}  // namespace

Commands read_commands(const Bytes& bitstream, const Fpga& fpga) {
    const auto found = std::ranges::search(bitstream, preamble);
    if (found.empty()) throw damaged("the FPGA was given bytes that are no iCE40 bitstream");
    Reader reader(bitstream, found.end() - bitstream.begin());
    const auto end = bitstream.begin() + static_cast<std::ptrdiff_t>(reader.read_all());

    const auto* die = std::ranges::find(dies, reader.banks(), &Die::banks);
    if (die == dies.end()) throw damaged("the bitstream does not fill the configuration memory of any iCE40");
    if (die->devices.find(" " + fpga.device + " ") == std::string_view::npos) {
        throw input_error(
            "wrong-device"_name, {},
            fmt::format("the bitstream is for an iCE40 {}, but the board's is the {}", die->name, fpga.device),
            fmt::format("build it with nextpnr-ice40 --{}, or choose another --board", fpga.device));
    }
    return {{found.begin(), end}, std::string(die->name)};
}

}  // namespace hilt::emulator
