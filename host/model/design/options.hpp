#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"
#include "host/model/design/points.hpp"

namespace hilt {

/// What registers hold at power-up when they have no written initialiser.
enum class PowerUp : std::uint8_t { zero, unknown };

/// A SystemVerilog expression of the user's, in the scope of the top module. It is true or false in each step.
struct Predicate {
    enum class Role : std::uint8_t { assumption, proposition, state, assertion, target };

    Role role = Role::assumption;
    std::string text;
    Place place;         ///< Of its first character.
    std::string name;    ///< Empty for an assumption.
    std::string parent;  ///< The proposition that it refines, if any.
};

/// Verilog that is in no file.
struct SourceText {
    std::string name;  ///< What places call it.
    std::string text;
};

/// A decision that a diagram names. Its logic may read a condition more than once, and may hold constants.
struct GivenDecision {
    Point point;                    ///< With its place, instance, text, conditions and tree.
    std::vector<std::string> nets;  ///< For each condition, one bit of Verilog in the scope of the top module.
    std::string outcome;            ///< The same for the decision itself.
    std::uint64_t start = 0;        ///< The first step that counts, from 0 after the opening.
};

/// What `--clock NAME[:PERIOD[:PHASE]]` says.
struct GivenClock {
    std::string name;
    std::uint64_t period = 0;  ///< 0 if none is given.
    std::uint64_t phase = 0;   ///< Less than the period.

    friend bool operator==(const GivenClock&, const GivenClock&) = default;
};

/// Everything that decides what the design is. Paths are absolute or relative to the current folder, and are shown
/// as they are given here.
struct DesignOptions {
    fs::path folder;  ///< Stands for the current one in the search for includes and memory images, unless empty.
    std::vector<fs::path> files;
    std::vector<SourceText> texts;  ///< Read after the files.
    std::vector<fs::path> include_folders;
    std::vector<fs::path> library_folders;  ///< Searched for MODULE.v and MODULE.sv when a module is missing.
    std::vector<fs::path> library_files;    ///< Their modules are used where needed, and are never the top.
    std::vector<std::string> defines;       ///< NAME or NAME=VALUE.
    std::vector<std::string> parameters;    ///< NAME=VALUE, for the top module.
    std::string top;                        ///< Inferred if empty, as are the resets.
    std::vector<GivenClock> clocks;         ///< Roots, beside those that are inferred.
    std::vector<std::string> resets_high;
    std::vector<std::string> resets_low;
    bool no_reset = false;                   ///< Infer no reset: every input is an ordinary one.
    std::optional<std::size_t> reset_steps;  ///< By default 1 with a plain clock, and else what the resets need.
    PowerUp power_up = PowerUp::unknown;
    std::vector<std::string> zero_patterns;  ///< For the registers that start at 0 even if the others do not.
    /// As bundles that record no rules were made: each input that resets a register asynchronously is a reset, a
    /// variable of a two-state type has the initial value 0, a lone clock is pulsed, and tests meet no race.
    bool has_first_rules = false;
    std::vector<Predicate> predicates;
    fs::path monitor;  ///< A module that predicates may read, as `monitor`. Empty for none.
    /// In place of the decisions that the source has. They become the design's points, in this order.
    std::optional<std::vector<GivenDecision>> decisions;
    /// The last step, from 0 after the opening, at which generators aim. Proofs are not bounded by it.
    std::optional<std::uint64_t> depth;
    /// What a further, last input of the design can put a fault into.
    enum class Faults : std::uint8_t { none, decisions, assignments_too } faults = Faults::none;
    std::vector<std::uint64_t> faultless_keys;  ///< The probes of the decisions that take none.
    std::vector<std::string> black_boxes;       ///< Modules whose logic is not read. Their ports become the design's.
    std::vector<std::string> only;              ///< Patterns for the instances and files to count. Empty for all.
    std::vector<std::string> exclude;           ///< Patterns for those not to count.
    /// For files that were moved into a bundle: the name that patterns knew each by.
    std::vector<std::pair<fs::path, std::string>> given_names;
};

}  // namespace hilt
