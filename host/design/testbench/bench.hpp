#pragma once

// A testbench as a simulator elaborates it: which design it runs, and where unknown values can arise in it.

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/design/options.hpp"

namespace hilt::bench {

/// All sources after the simulator's preprocessor, with `line` directives. The design's files come first.
struct Text {
    std::string text;
    std::size_t testbench_start = 0;
    std::size_t library_start = 0;
};

/// What a two-state simulator must fill in several ways, to show which inputs of the design are unknown.
struct Unset {
    bool reaches_inputs = true;
    /// The names of the variables and nets that start unknown and can reach an input. None stands for all.
    std::optional<std::set<std::string>> names;
};

struct Bench {
    std::string top;
    std::string scope;                    ///< The design's instance.
    std::vector<std::string> parameters;  ///< As in DesignOptions: those that were given, and the testbench's.
    /// What to simulate. An asynchronous reset acts at time 0 there, and a `z` that nothing overrides is an `x`.
    std::string text;
    Unset unset;
};

/// The modules and interfaces that preprocessed text uses and does not declare.
std::vector<std::string> missing_modules(const std::string& text);

/// `top` and `scope` are inferred if empty. Throws an input error unless the testbench runs just the logic that
/// `design` gives with the result's parameters.
Bench read_bench(Text text, const DesignOptions& design, const std::string& top, const std::string& scope);

}  // namespace hilt::bench
