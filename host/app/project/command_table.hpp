#pragma once

// Each command is declared once, in command_table.cpp. Options name the commands that take them.

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace hilt::cli {

// clang-format off
/// A command of the `hilt` program.
enum class Verb : std::uint8_t {
    mcdc, run, measure, classes, relations, conform, explain, mutate, merge, waive, check, assess, emit, init,
    board_list, board_build, board_program, board_restore, board_selftest, virtual_board, doctor
};
// clang-format on

/// A set of commands.
struct Verbs {
    constexpr Verbs(std::initializer_list<Verb> verbs) {
        for (const Verb verb : verbs) bits |= 1U << static_cast<unsigned>(verb);
    }
    friend constexpr Verbs operator|(Verbs some, Verbs more) {
        some.bits |= more.bits;
        return some;
    }
    [[nodiscard]] constexpr bool has(Verb verb) const { return (bits & Verbs{verb}.bits) != 0; }

    std::uint32_t bits = 0;
};

/// The commands that run tests on a target, that build a design from its options, and that work on a board.
inline constexpr Verbs testing_verbs{Verb::mcdc,    Verb::run,     Verb::classes, Verb::relations,
                                     Verb::conform, Verb::explain, Verb::mutate};
inline constexpr Verbs design_verbs =
    testing_verbs | Verbs{Verb::measure, Verb::waive, Verb::board_build, Verb::board_program};
inline constexpr Verbs board_verbs{Verb::board_list, Verb::board_build, Verb::board_program, Verb::board_restore,
                                   Verb::board_selftest};

struct CommandInfo {
    Verb verb;
    std::string_view name;
    std::string_view operands;  ///< Empty for a command that takes nothing.
    std::string_view summary;
    std::string_view description;
    std::string_view example;
    std::string_view own_options = {};  ///< The help for a command that takes none of the common options.
};

/// Every command, in the order of the help.
std::span<const CommandInfo> all_commands();

/// The command with this name. Throws an input error, with a suggestion, if there is none.
const CommandInfo& find_command(std::string_view name);

/// The command's name, which is how fmt prints it.
std::string_view format_as(Verb verb);

}  // namespace hilt::cli
