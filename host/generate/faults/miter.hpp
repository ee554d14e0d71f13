#pragma once

// The design beside itself with one fault. Whatever the fault cannot reach is shared, so a search or a proof costs
// little more than one on the design alone.

#include <optional>
#include <vector>

#include "host/generate/faults/faulty_design.hpp"
#include "host/generate/mcdc/problem.hpp"
#include "host/generate/reach/reach.hpp"

namespace hilt {

/// A fault that should be made to show at an output.
struct FaultAim {
    Fault fault;
    /// If set, the fault is a flip of one evaluation that is this half of a pair, in a step of the search's choice.
    std::optional<Half> half;
};

struct Exposure {
    std::optional<Test> test;        ///< It expects nothing, and its last step shows the fault.
    std::uint64_t flipped_step = 0;  ///< For a half.
    Finding finding;                 ///< If there is no test.
    bool reaches_no_output = false;  ///< There is not even a path.
    bool was_cut = false;
    bool needs_unknown = false;  ///< As in Reached.
};

/// A test from which the search may go on, and for a half a step of it in which to flip.
struct Lead {
    const Test* test = nullptr;
    std::optional<std::uint64_t> step;
};

/// The settings for each pass over many faults. Simulation costs so much less that it stays one effort ahead.
SearchSettings pass_settings(const SearchSettings& whole, int pass);

/// Finds a test in which the fault changes a known output after the opening, or a proof that there is none.
Exposure expose(const FaultyDesign& faulty, const FaultAim& aim, const std::vector<Lead>& leads,
                const SearchSettings& settings);

}  // namespace hilt
