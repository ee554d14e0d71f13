#pragma once

// What really happened in a waveform. Steps have two states and know nothing of what lies between edges, so a replay
// may part from the simulation that was recorded. The shadow follows every instant in three-valued logic, and only
// what it and the replay both show earns coverage.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/model/design/design.hpp"

namespace hilt::measure {

/// An input that changes at the very time of an edge may have been seen either way. The shadow follows both readings
/// at once, each in a bit of its own.
enum Lane : std::uint8_t {
    old_inputs = 1,   ///< Edges saw the old values, as after `<=`.
    new_inputs = 2,   ///< They saw the new ones, as they may after `=`.
    new_settled = 4,  ///< The state of that reading, with the old inputs still applied.
};

class Shadow {
public:
    /// A variable that holds state, and its bits in no particular order.
    struct Variable {
        std::string name;
        std::vector<Lit> bits;
    };
    enum class Proof : std::uint8_t { nothing, outcome, everything };

    explicit Shadow(const Design& design);

    void power_up();
    /// Nothing is known of the state from here on. Returns the steps with unknown inputs after which no more would be
    /// lost.
    std::uint64_t forget();
    /// Lets latches and asynchronous resets act. The clock may be unknown.
    void settle(const Masked& inputs, std::optional<bool> clock_is_active);
    /// Works out the moment before an edge, after which values can be read.
    void sample(const Masked& before, const Masked& after);
    /// Takes the sampled edge. If it may not have happened, only what it would not change stays known.
    void tick(bool is_certain);

    [[nodiscard]] Masked values(std::span<const Lit> lits, Lane lane) const;
    [[nodiscard]] Masked outputs(Lane lane) const { return values(outputs_, lane); }
    [[nodiscard]] bool knows_state() const;
    /// How much of an evaluation surely happened, in one lane for clocked logic and in one for the rest.
    [[nodiscard]] Proof proves(PointId point, const Bits& conditions, bool outcome, Lane clocked, Lane settled) const;
    /// Some of the registers, without the memories.
    [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }

private:
    struct Gate {
        Lit result;
        Lit left;
        Lit right;
    };
    struct Stored {
        Lit stored;
        Lit settled;
        Lit clocked;
        std::optional<bool> initial;
    };
    struct Watch {
        Probe probe;
        bool is_clocked = false;
    };

    [[nodiscard]] std::vector<Gate> gates_for(std::span<const Lit> roots) const;
    [[nodiscard]] std::uint8_t surely(Lit lit) const { return surely_[lit.code()]; }
    void set(Lit lit, std::optional<bool> value);
    void apply(const Masked& before, const Masked& after, std::optional<bool> clock_is_active);
    void evaluate(const std::vector<Gate>& gates);

    Aig aig_;
    std::vector<Lit> inputs_;
    Lit clock_is_active_;
    std::vector<Lit> outputs_;
    std::vector<Stored> state_;
    std::vector<Stored> level_sensitive_;
    std::vector<std::vector<Watch>> watches_;  ///< By point.
    std::vector<Variable> variables_;
    std::vector<Gate> to_settle_;
    std::vector<Gate> to_sample_;
    std::vector<std::uint8_t> surely_;  ///< By literal: the lanes in which it is known to be true.
    std::vector<std::pair<std::uint8_t, std::uint8_t>> next_;
};

}  // namespace hilt::measure
