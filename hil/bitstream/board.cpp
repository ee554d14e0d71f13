#include "hil/bitstream/board.hpp"

#include <algorithm>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/bitstream/built_in.hpp"
#include "hil/bitstream/description.hpp"
#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt {

Board load_board(const std::string& name_or_path) {
    std::vector<std::string> names;
    for (Board& board : built_in_boards()) {
        if (board.name == name_or_path) return std::move(board);
        names.push_back(board.name);
    }
    const fs::path path = name_or_path;
    std::error_code ignored;
    if (path.has_parent_path() || path.has_extension() || fs::is_regular_file(path, ignored)) {
        return parse_board(read_text(path), name_or_path, built_in_boards());
    }
    throw input_error(
        "unknown-board"_name, {}, fmt::format("there is no board {:?}", name_or_path),
        fmt::format("choose one of {}, or give the path of your own board's .toml file", fmt::join(names, ", ")));
}

std::vector<Board> built_in_boards() {
    std::vector<Board> boards;
    for (const BuiltInFile& file : built_in_files()) {
        if (file.path.ends_with(".toml")) boards.push_back(parse_board(std::string(file.text), std::string(file.path)));
    }
    return boards;
}

std::string to_text(Family family) {
    switch (family) {
        case Family::ecp5:
            return "ecp5";
        case Family::xilinx7:
            return "xilinx7";
        case Family::ice40:
            break;
    }
    return "ice40";
}

std::string udev_rule() {
    return std::string(built_in_text("firmware/boards/70-hilt.rules"));
}

}  // namespace hilt
