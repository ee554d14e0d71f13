#pragma once

// Each option is declared once, in options.cpp, for its flag, its key in hilt.toml and its help.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "host/app/project/command_table.hpp"
#include "host/app/project/project.hpp"

namespace hilt::cli {

struct Setting;

struct Option {
    enum class Type : std::uint8_t { flag, text, number, path };
    /// How settings of one option combine.
    enum class Count : std::uint8_t {
        one,    ///< The last one holds.
        list,   ///< All hold, but flags replace the key.
        named,  ///< All hold, but a later NAME replaces an earlier one.
        search  ///< All hold, and flags come before the key.
    };

    std::string_view name;   ///< The long flag, and the key.
    char letter = 0;         ///< The short flag, if there is one.
    std::string_view value;  ///< What the help calls its value.
    Type type = Type::text;
    Count count = Count::one;
    bool of_design = false;         ///< It belongs to one design, and means nothing for another.
    Verbs only_for = design_verbs;  ///< The commands that use it. `init` records any.
    std::string_view help;
    std::string_view example;  ///< A value as hilt.toml would have it.
    bool example_is_default = false;
    /// Null for file lists, which are replaced by what they hold. Throws an input error for a bad value.
    void (*apply)(Project&, const Setting&) = nullptr;

    /// Whether the command takes this option as a flag.
    [[nodiscard]] bool is_for(Verb command) const { return command == Verb::init || only_for.has(command); }
};

/// One value for an option, from a flag, a key or a file list.
struct Setting {
    const Option* option = nullptr;
    std::string text;  ///< `true` or `false` for a flag.
    Place place;       ///< Empty on the command line.
    fs::path folder;   ///< What a relative path in `text` is relative to. Empty for the current folder.

    /// `text` as a path from the current folder.
    [[nodiscard]] fs::path path() const;
};

/// Every option, in the order of the help. The first is `design`, whose values need no flag.
std::span<const Option> all_options();

/// The option with this long name, or null.
const Option* find_option(std::string_view name);

/// The option with this short flag, or null.
const Option* find_option(char letter);

/// The settings that `+define+A+B=1` or `+incdir+X+Y` stands for, each like `origin`. Empty for any other word.
std::vector<Setting> plus_settings(std::string_view word, const Setting& origin);

}  // namespace hilt::cli
