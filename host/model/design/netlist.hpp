#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/target.hpp"
#include "host/engine/graph/aig.hpp"

namespace hilt {

/// One place in the hardware at which a point may be executed. A loop or a function gives a point several.
struct Probe {
    PointId point = 0;
    Lit enable;
    Lit outcome;
    std::vector<Lit> conditions;

    /// The enable, the outcome, and then the conditions.
    [[nodiscard]] std::vector<Lit> lits() const {
        std::vector<Lit> all{enable, outcome};
        all.insert(all.end(), conditions.begin(), conditions.end());
        return all;
    }
};

/// What a latch of the graph is in the source.
struct Register {
    std::string name;  ///< Of the whole variable.
    bool has_initial = false;
    bool in_memory = false;
    Lit asynchronous_reset = never;
    Lit power_up = never;  ///< If it starts unknown, the input that gives its first value.
};

/// An input of a netlist that no test drives.
struct FreeInput {
    enum class Kind : std::uint8_t {
        unknown,   ///< An `x` of the source.
        power_up,  ///< A register's first value. Only the first step reads it.
        timing,    ///< Chooses what happens between edges. It is 0 in the steps of a test.
        pause,     ///< The same, and says that the step has no clock edge.
    };
    Kind kind = Kind::unknown;
    /// At power-up: which statement of the user's makes it 0. For timing: the input that it inverts between edges.
    std::optional<std::size_t> of;
    /// At power-up: a bit for each of the resets that together define the register. It is 0 if no opening does.
    std::uint64_t defined_by = 0;
};

/// A design as a graph. The first inputs are those of the design's Interface, and the others are free in every step.
struct Netlist {
    Aig aig;
    std::size_t input_width = 0;
    std::vector<Lit> outputs;
    std::vector<Probe> probes;
    std::vector<Lit> predicates;      ///< As in DesignOptions.
    std::vector<Register> registers;  ///< By latch.
    std::vector<Bits> constants;      ///< What the design compares with.
    std::vector<FreeInput> free_inputs;
    Lit first_step = never;  ///< A latch that is true in the first step alone, if any register starts unknown.

    /// Whether anything can happen between edges that a test's step has not.
    [[nodiscard]] bool has_timing() const {
        return std::ranges::any_of(free_inputs, [](const FreeInput& input) {
            return input.kind == FreeInput::Kind::timing || input.kind == FreeInput::Kind::pause;
        });
    }
    /// Every literal of every probe.
    [[nodiscard]] std::vector<Lit> probed() const {
        std::vector<Lit> lits;
        for (const Probe& probe : probes) std::ranges::copy(probe.lits(), std::back_inserter(lits));
        return lits;
    }
    /// Those, and the outputs.
    [[nodiscard]] std::vector<Lit> observed() const {
        std::vector<Lit> lits = probed();
        lits.insert(lits.end(), outputs.begin(), outputs.end());
        return lits;
    }
    /// Those, and the predicates.
    [[nodiscard]] std::vector<Lit> everything() const {
        std::vector<Lit> lits = observed();
        lits.insert(lits.end(), predicates.begin(), predicates.end());
        return lits;
    }
};

}  // namespace hilt
