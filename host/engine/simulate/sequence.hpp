#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt {

/// Input vectors for consecutive steps. Equal neighbours are stored once, since deep tests mostly wait.
class Sequence {
public:
    struct Hold {
        Bits inputs;
        std::uint64_t steps = 1;
    };

    void append(const Bits& inputs, std::uint64_t steps = 1);
    void append(const Sequence& other);

    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    [[nodiscard]] const std::vector<Hold>& holds() const { return holds_; }
    /// The steps from `begin` up to, and without, `end`.
    [[nodiscard]] Sequence slice(std::uint64_t begin, std::uint64_t end) const;

private:
    std::vector<Hold> holds_;
    std::uint64_t steps_ = 0;
};

/// Plays up to 64 sequences side by side, from the simulator's present state.
class Player {
public:
    /// Both must outlive the player.
    Player(Simulator& simulator, std::span<const Sequence> sequences);

    /// Moves to the next step and settles it. Returns the lanes whose sequences have that step; once that is none,
    /// the simulator holds the state after the last one.
    Lanes next();
    [[nodiscard]] std::uint64_t step() const { return played_ - 1; }
    [[nodiscard]] const Bits& inputs(std::size_t lane) const {
        return sequences_[lane].holds()[started_[lane] - 1].inputs;
    }

    /// How many further steps have the present inputs, if there is just one sequence. Else 0.
    [[nodiscard]] std::uint64_t left_in_hold() const { return sequences_.size() == 1 ? next_change_ - played_ : 0; }
    /// Counts up to that many steps as played. The caller has settled the simulator in the last of them.
    void skip(std::uint64_t steps) { played_ += steps; }

private:
    Simulator& simulator_;
    std::span<const Sequence> sequences_;
    std::array<std::size_t, lane_count> started_{};  ///< How many holds each lane has begun.
    std::array<std::uint64_t, lane_count> ends_{};   ///< The step at which its present hold is over.
    std::uint64_t next_change_ = 0;
    std::uint64_t played_ = 0;
    Lanes active_ = 0;
};

}  // namespace hilt
