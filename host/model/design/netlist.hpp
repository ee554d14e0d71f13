#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/error.hpp"
#include "hil/core/target.hpp"
#include "host/engine/graph/aig.hpp"

namespace hilt {

/// One place in the hardware at which a point may be executed. A loop or a function gives a point several.
struct Probe {
    PointId point = 0;
    Lit enable;
    Lit outcome;
    std::vector<Lit> conditions;
    bool is_clocked = false;  ///< It reports at an edge of its block's clock.

    /// The enable, the outcome, and then the conditions.
    [[nodiscard]] std::vector<Lit> lits() const {
        std::vector<Lit> all{enable, outcome};
        all.insert(all.end(), conditions.begin(), conditions.end());
        return all;
    }
};

/// What a latch of the graph is in the source.
struct Register {
    std::string name;  ///< Of the whole variable. Empty for a latch that is no part of the design.
    bool has_initial = false;
    bool in_memory = false;
    Lit asynchronous_reset = never;
    Lit power_up = never;  ///< If it starts unknown, the input that gives its first value.
};

inline constexpr std::size_t of_race = SIZE_MAX;

/// An input of a netlist that no test drives.
struct FreeInput {
    enum class Kind : std::uint8_t {
        unknown,   ///< An `x` of the source, or the outcome of a race.
        power_up,  ///< A register's first value. Only the first step reads it.
        timing,    ///< Chooses what happens between edges. It is 0 in the steps of a test.
        promise,   ///< Breaks one: a ratio of clocks, or that of a `unique case`. It is 0 in the steps of a test.
    };
    Kind kind = Kind::unknown;
    /// At power-up: which statement of the user's makes it 0. For timing: the input that it inverts between edges.
    /// For the outcome of a race: `of_race`.
    std::optional<std::size_t> of;
    /// At power-up: a bit for each of the resets that together define the register. It is 0 if no opening does.
    std::uint64_t defined_by = 0;
};

/// A variable that a race or a hazard can make unknown.
struct Race {
    enum class Kind : std::uint8_t {
        data,     ///< Its data changes with its clock.
        glitch,   ///< Its clock or its asynchronous control may glitch.
        closing,  ///< Its data changes as its latch closes, or as its load ends.
        endless,  ///< Clocks and controls may keep each other changing.
    };
    Kind kind = Kind::data;
    std::string name;
    Place place;
    Lit happens;  ///< In this step.
};

struct LargeMemories;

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
    Lit first_step = never;          ///< A latch that is true in the first step alone, if any register starts unknown.
    std::vector<std::size_t> rests;  ///< As in the Interface.
    /// The step does not count towards the opening: some rest bit has not been 0 since the last step that did.
    Lit pause = never;
    /// Of the hardware: false if steps in which all clocks tick, with the inputs for timing, lead to every evaluation.
    bool needs_rests = false;
    std::vector<Race> races;
    std::vector<Lit> levels;  ///< By clock: its pin while the step is sampled. A pulsed clock's is constant.
    std::shared_ptr<const LargeMemories> large_memories;  ///< How to simulate them as arrays. Null if there are none.

    /// Whether anything can happen between edges that a test's step has not.
    [[nodiscard]] bool has_timing() const {
        return std::ranges::count(free_inputs, FreeInput::Kind::timing, &FreeInput::kind) != 0;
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
