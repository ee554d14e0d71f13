#pragma once

#include <string>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/target.hpp"
#include "host/engine/aig.hpp"

namespace hilt {

/// One place in the hardware at which a point may be executed. A loop or a function gives a point several.
struct Probe {
    PointId point = 0;
    Lit enable;
    Lit outcome;
    std::vector<Lit> conditions;
};

/// What a latch of the graph is in the source.
struct Register {
    std::string name;  ///< Of the whole variable.
    bool has_initial = false;
    bool in_memory = false;
    Lit asynchronous_reset = never;
    Lit power_up = never;  ///< If it starts unknown, the input that gives its first value.
};

/// A design as a graph in which one step is one step of a test. The first inputs are those of the design's Interface;
/// each further one is an unknown bit, free in every step.
struct Netlist {
    Aig aig;
    std::size_t input_width = 0;
    std::vector<Lit> outputs;
    std::vector<Probe> probes;
    std::vector<Lit> predicates;      ///< As in DesignOptions.
    std::vector<Register> registers;  ///< By latch.
    std::vector<Bits> constants;      ///< What the design compares with.

    /// Every literal of every probe.
    [[nodiscard]] std::vector<Lit> probed() const {
        std::vector<Lit> lits;
        for (const Probe& probe : probes) {
            lits.insert(lits.end(), {probe.enable, probe.outcome});
            lits.insert(lits.end(), probe.conditions.begin(), probe.conditions.end());
        }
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
