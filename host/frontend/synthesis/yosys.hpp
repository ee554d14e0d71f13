#pragma once

// Yosys turns a copy of the design into word-level cells. hilt takes them from there, because Yosys's own way down to
// gates picks a value for each x, and no proof may rest on that.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hil/core/source_set.hpp"

namespace hilt {

/// One bit of a wire. 0 and 1 are the constants.
using Net = std::int32_t;
/// The constants x and z.
inline constexpr Net unknown_net = -1;

struct Cell {
    std::string type;
    std::string name;
    std::string source;                             ///< Its place in the copy, as SourceSet::trace() reads it.
    std::map<std::string, std::string> parameters;  ///< Numbers are in binary, most significant bit first.
    std::map<std::string, std::vector<Net>> pins;

    [[nodiscard]] std::uint64_t number(const std::string& parameter) const;
    [[nodiscard]] bool flag(const std::string& parameter, std::size_t bit = 0) const;
};

struct Wire {
    std::string name;
    std::string source;
    std::vector<Net> nets;
    std::string initial;  ///< Like a parameter, or empty.
};

/// The flattened design.
struct Cells {
    std::vector<Net> inputs;
    std::vector<Net> outputs;
    std::vector<Cell> cells;
    std::vector<Wire> wires;
};

/// Yosys makes cells of a block with up to this many branches. hilt does so for larger ones.
inline constexpr std::size_t usual_branches = 200;

class Copy;

/// What hilt changes in the design that Yosys has read.
struct Amendments {
    const Copy* copy = nullptr;  ///< The one that the sources are of, to make its undriven bits unknown.
    bool deviates = false;       ///< Statements with a promise get the wires of add_deviations().
};

/// Cached. Throws an input error, at the user's place, if the design cannot be synthesised.
Cells synthesise(const SourceSet& sources, std::size_t most_branches = usual_branches, Amendments amendments = {});
/// The same, as the JSON file that Yosys wrote.
fs::path synthesise_to_file(const SourceSet& sources, std::size_t most_branches = usual_branches,
                            Amendments amendments = {});

}  // namespace hilt
