#include <algorithm>

#include <fmt/format.h>

#include "host/app/cli/commands.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/numbers.hpp"
#include "sim/virtual_board/launch.hpp"

namespace hilt::cli {

ExitStatus virtual_board_command(const std::vector<std::string>& words) {
    const auto usage_error = [](const std::string& message) {
        return input_error("bad-usage"_name, {}, message,
                           "as in 'hilt virtual-board --board icebreaker -- hilt board selftest --board icebreaker'");
    };
    const auto separator = std::ranges::find(words, "--");
    if (separator == words.end() || separator + 1 == words.end()) throw usage_error("there is no command after '--'");

    std::string board;
    std::vector<std::string> faults;
    std::uint64_t seed = 1;
    Level level = Level::rtl;
    for (auto word = words.begin(); word != separator; ++word) {
        const std::string flag = word->substr(0, word->find('='));
        if (flag == bitstream_level_flag) {
            if (flag != *word) throw usage_error(flag + " takes no value");
            level = Level::bitstream;
            continue;
        }
        if (flag != "--board" && flag != "--fault" && flag != "--seed") {
            throw usage_error(fmt::format("'hilt virtual-board' has no option {}", excerpt(flag)));
        }
        if (flag == *word && word + 1 == separator) throw usage_error(flag + " has no value");
        const std::string value = flag == *word ? *++word : word->substr(flag.size() + 1);
        if (flag == "--board") board = value;
        if (flag == "--fault") faults.push_back(value);
        if (flag == "--seed" && !read_number(value, seed))
            throw usage_error(fmt::format("--seed takes a whole number, not {}", excerpt(value)));
    }
    if (board.empty()) throw usage_error("no board is named");
    return static_cast<ExitStatus>(run_virtual_board(board, faults, seed, {separator + 1, words.end()}, level));
}

}  // namespace hilt::cli
