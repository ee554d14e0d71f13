#pragma once

// Simulates a block in 512 lanes. Short tests get a lane each. A long one is cut into segments that run side by side,
// each from a guess of the state that the one before ends in, until every guess is right. Each pass makes at least one
// more of them right, and a memory or a pipeline takes a few passes. A counter would take one for each segment, so when
// the guesses stop improving, the latches that are the cause are simulated alone, one step after another.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "hil/core/block.hpp"
#include "host/engine/simulate/kernel.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/engine/simulate/step_program.hpp"

namespace hilt {

class BlockSimulator {
public:
    /// Not a power of two, so that the lanes' steps do not compete for the same lines of the cache.
    static constexpr std::size_t segment_steps = 264;
    /// Of a block that fills every lane.
    static constexpr std::size_t full_steps = segment_steps * Wide::lanes;

    /// Each group of literals becomes a packed vector in every step.
    BlockSimulator(const Aig& aig, std::size_t input_width, const std::vector<std::vector<Lit>>& groups);

    /// Blocks come in order.
    void run(const Block& block);
    /// The group's vectors in the last block, end to end.
    [[nodiscard]] const std::uint64_t* values(std::size_t group) const { return values_[group].data(); }

    /// The latches' literals that are true where the last block left its last test, in order.
    [[nodiscard]] std::vector<Lit> paused() const;
    /// Has the next block go on with a test from this state, which has a bit for each latch of the graph.
    void pause_at(const Bits& state);

private:
    /// Up to 64 roots, which make one word of a group's vector.
    struct Word {
        std::size_t group = 0;
        std::size_t index = 0;
        std::vector<Lit> roots;
    };
    struct Segment {
        std::size_t begin = 0;
        std::size_t steps = 0;
        std::size_t place = 0;  ///< How many lanes before it belong to its test.
    };

    std::vector<Lit> lay_out(const std::vector<std::vector<Lit>>& groups);
    void run_lanes(const Block& block, bool resumes, bool pauses);
    /// Visits the first step of each segment that lasts until `time`, and its lane's word in transposed rows.
    template <typename Visit>
    void for_each_lane(std::size_t time, std::array<Wide, 64>& rows, const Visit& visit) const;
    void gather(const Block& block, std::size_t steps);
    void run_pass(std::size_t steps, bool pauses);
    void scatter(std::size_t time);
    void guess_first_starts(const Wide& joined, std::size_t steps);
    void find_lone_writes(const Wide& joined, std::size_t steps);
    /// Returns how many bits of the starts have changed.
    std::size_t guess_starts(const Wide& joined);
    /// Adds to `in_turn_` the latches whose guesses have changed, other than through those of others.
    void widen_in_turn();
    /// Makes the starts right for the latches of `in_turn_`.
    void run_in_turn(const Block& block);
    [[nodiscard]] const Aig::Latch& latch(std::size_t i) const { return aig_->latches()[program_.latches[i]]; }
    [[nodiscard]] std::span<Wide> latches() { return std::span(slots_).subspan(program_.first_latch, starts_.size()); }

    std::unique_ptr<const Aig> aig_;
    std::size_t input_width_;
    std::vector<std::size_t> group_words_;
    std::vector<Word> words_;  ///< All but those that are always 0.
    StepProgram program_;
    std::optional<StepProgram> of_lone_;  ///< For the latches that read no other, once a test has been cut.
    std::vector<Wide> slots_;
    std::vector<Wide> starts_;  ///< By latch, like the next five.
    std::vector<Wide> early_;   ///< Some steps into the last pass over these lanes.
    std::vector<Wide> ends_;
    std::vector<Wide> written_;       ///< The lanes that have been seen to change it.
    std::vector<bool> paused_;        ///< The state of the test that the last lanes did not finish.
    std::vector<bool> is_wrong_;      ///< Whether the last guess has changed it.
    std::vector<Lit> in_turn_;        ///< Latches that guessing has failed on.
    std::size_t in_turn_rounds_ = 0;  ///< How often those were added to.
    std::optional<Simulator> of_in_turn_;
    std::vector<Segment> segments_;
    std::vector<Wide> inputs_;  ///< By step of the segments, and then by bit.
    std::vector<std::vector<std::uint64_t>> values_;
};

}  // namespace hilt
