#include "sim/virtual_board/assembly/assembly.hpp"

#include <charconv>
#include <optional>

#include "hil/bitstream/image.hpp"
#include "hil/core/error.hpp"
#include "hil/usb/usb.hpp"
#include "sim/virtual_board/bitstream/commands.hpp"
#include "sim/virtual_board/bitstream/decompile.hpp"
#include "sim/virtual_board/bitstream/load.hpp"
#include "sim/virtual_board/launch.hpp"
#include "sim/virtual_board/model/gateware.hpp"

namespace hilt::emulator {
namespace {

LogicLoader loader_from_cache(const Board& board) {
    return [=](const Bytes& bitstream, const StepPlan& steps, const Deadline& deadline) -> std::unique_ptr<Logic> {
        const std::optional<BuiltImage> image = find_built_image(bitstream);
        if (!image) return nullptr;
        read_commands(bitstream, board.fpga);  // It throws for the bitstream of another chip.
        return load_gateware(*image, board.clock_hz, steps, deadline);
    };
}

/// A product string by which the board is identified, no longer than a descriptor holds.
std::string usb_name_of(const Board& board) {
    std::string name = board.usb.names.empty() ? board.title : board.usb.names.front();
    if (name.ends_with('*') && !board.usb.names.empty()) name.pop_back();
    return name.substr(0, 126);
}

std::optional<std::uint64_t> whole_number(const std::string& word) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
    return number;
}

}  // namespace

BoardOptions board_options(const std::vector<std::string>& words) {
    const std::optional<std::uint64_t> seed = words.size() < 2 ? std::nullopt : whole_number(words[1]);
    if (!seed)
        throw input_error("bad-usage"_name, {}, "a virtual board needs a name and a seed",
                          "run it through 'hilt virtual-board'");
    const Board board = load_emulated_board(words[0]);
    const bool bitstream_level = is_bitstream_level(words);
    const std::vector<std::string> faults(words.begin() + (bitstream_level ? 3 : 2), words.end());
    BoardOptions options{.loader = loader_from_cache(board),
                         .faults = parse_faults(faults),
                         .seed = *seed,
                         .usb = board.usb,
                         .name = usb_name_of(board)};
    if (!bitstream_level) return options;

    if (!options.faults.flipped_steps.empty()) {
        throw input_error("bad-fault"_name, {},
                          "flip-output cannot strike at bitstream level, where the design's outputs have no names",
                          "leave out either the fault or --bitstream-level");
    }
    require_icestorm();
    options.serial = bitstream_level_serial;
    options.loader = [board](const Bytes& bitstream, const StepPlan& /*steps*/, const Deadline& deadline) {
        return load_bitstream(bitstream, board, deadline);
    };
    return options;
}

bool is_bitstream_level(const std::vector<std::string>& words) {
    return words.size() > 2 && words[2] == bitstream_level_flag;
}

}  // namespace hilt::emulator
