#pragma once

// A testbench as a simulator elaborates it: which design it runs, and where unknown values can arise in it.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "host/model/design/options.hpp"

namespace hilt::bench {

/// All sources after the simulator's preprocessor, with `line` directives. The design's files come first.
struct Text {
    std::string text;
    std::size_t testbench_start = 0;
    std::size_t library_start = 0;
};

/// What a two-state simulator must fill in several ways, to show which inputs of the design are unknown.
struct Unset {
    /// The names of the variables and nets that start unknown and can reach an input or a check. None stands for all.
    std::optional<std::set<std::string>> names;
};

/// What depends on what in a testbench, through data and control. A node is a signal, or whether a statement runs.
struct Dependence {
    using Node = std::size_t;
    static constexpr Node verdict = 0;  ///< What it prints, and how it ends.
    static constexpr Node inside = 1;   ///< All of the design but its ports.

    /// A place where the simulation records the value of a variable, or of a part of one.
    struct Read {
        /// A condition of an `if`, a `while` or a `wait` takes an unknown value for false.
        enum class Role : std::uint8_t { copy, computed, condition, wait };
        Place place;
        Role role = Role::computed;
        std::size_t group = 0;    ///< Its continuous assignment, or 0.
        bool is_lenient = false;  ///< It is printed or in a property, where the design's opening does not count.
        std::vector<Node> sources;
        std::vector<Node> effects;
    };

    std::vector<Read> reads;
    std::vector<std::vector<Node>> follows;  ///< By node: what is unknown for as long as it is,
    std::vector<std::vector<Node>> spoils;   ///< and what stays so afterwards.
    std::vector<Node> unseen;                ///< The effects of reads that cannot be recorded.
    std::multimap<std::string, Node> ports;  ///< By name, without a path.
};

struct Bench {
    std::string top;
    std::string scope;                    ///< The design's instance.
    std::vector<std::string> parameters;  ///< As in DesignOptions: those that were given, and the testbench's.
    /// What to simulate. An asynchronous reset acts at time 0 there, and a `z` that nothing overrides is an `x`.
    std::string text;
    Unset unset;
    std::string recording_text;  ///< The same, and it records the reads of `dependence`.
    Dependence dependence;
    /// The file and line of each check that is simulated. There are none if the testbench can turn assertions off.
    std::set<std::pair<std::string, std::size_t>> checks_run;
};

/// The modules and interfaces that preprocessed text uses and does not declare.
std::vector<std::string> missing_modules(const std::string& text);

/// `top` and `scope` are inferred if empty. Throws an input error unless the testbench runs just the logic that
/// `design` gives with the result's parameters.
Bench read_bench(Text text, const DesignOptions& design, const std::string& top, const std::string& scope);

}  // namespace hilt::bench
