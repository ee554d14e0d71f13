#pragma once

// States that are known to be reachable, thousands of them, stored latch by latch. Whether a guess at an invariant is
// false in one of them then takes microseconds to tell, where SAT would take as many steps as that state is deep.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/prove/budget.hpp"
#include "host/engine/simulate/sequence.hpp"
#include "host/engine/simulate/step_program.hpp"

namespace hilt {

/// All of its literals, which are of latches, are true.
using Cube = std::vector<Lit>;

struct Sample {
    std::size_t block = 0;
    std::size_t lane = 0;
};

class Samples {
public:
    /// The graph must outlive it.
    explicit Samples(const Aig& aig) : aig_(aig), columns_(aig.latches().size()) {}

    /// From now on, follows the latches that `roots` depend on, and watches for the goals, which are among those. If it
    /// did not follow all of them before, or is full, it starts again with only the state at power-up.
    void focus(const Word& roots, Word goals, Budget& budget);
    /// Plays up to 64 runs from power-up, and then random steps. With no runs, inputs that no test drives move too.
    void play(std::span<const Sequence> runs, Budget& budget);
    /// Takes a step from a sample with these values of all inputs, and then some at random. Returns the first state.
    Sample step_from(Sample start, const Bits& inputs, Budget& budget);

    /// The indices of the latches that it follows.
    [[nodiscard]] const std::vector<std::uint32_t>& latches() const { return program_->latches; }
    /// Each block has a sample in every lane.
    [[nodiscard]] std::size_t blocks() const { return origins_.size(); }
    [[nodiscard]] bool is_full() const { return blocks() > capacity(); }
    [[nodiscard]] Lanes lanes(std::size_t block, Lit latch) const {
        return columns_[aig_.node(latch).index][block] ^ (Lanes{0} - (latch.code() & 1U));
    }
    [[nodiscard]] bool holds(Sample sample, Lit latch) const {
        return (lanes(sample.block, latch) & lane_bit(sample.lane)) != 0;
    }
    /// The share of the samples in which a literal of a latch is true.
    [[nodiscard]] double frequency(Lit latch) const;
    /// The newest sample in the cube.
    [[nodiscard]] std::optional<Sample> find(std::span<const Lit> cube) const;
    /// Adds to `cube` a few literals of `whole`, so that no sample is in it. There must be none in `whole`.
    void separate(Cube& cube, const Cube& whole, Budget& budget) const;

    /// By goal that has been seen true: the steps from power-up to there. They have the inputs that runs have had, or
    /// all if there was no run. The others can be a hundred times as many.
    [[nodiscard]] const std::map<Lit, Sequence>& witnesses() const { return witnesses_; }

private:
    /// Runs side by side, whose inputs can be made again.
    struct Trace {
        std::optional<Sample> start;  ///< None for power-up.
        std::vector<Sequence> runs;
        std::size_t moving = 0;  ///< How many of the first inputs change at random after a run.
        std::uint64_t seed = 0;
    };
    struct Origin {
        std::size_t trace = 0;
        std::uint64_t steps = 0;
    };
    class Driver;

    void follow(Trace trace, std::uint64_t steps, const std::vector<bool>& is_kept, Budget& budget);
    void keep(Origin origin);
    void watch(Origin origin, Budget& budget);
    [[nodiscard]] std::size_t capacity() const;
    [[nodiscard]] bool shows_new_value() const;
    [[nodiscard]] Sequence inputs_to(Origin origin, std::size_t lane) const;
    [[nodiscard]] std::uint64_t step_cost() const;

    const Aig& aig_;
    Word watched_;
    std::optional<StepProgram> program_;
    std::size_t driven_ = 0;
    std::vector<Lanes> slots_;
    std::vector<std::vector<Lanes>> columns_;  ///< By latch, then by block.
    std::vector<std::uint64_t> ones_;          ///< By latch: in how many samples it is true.
    std::vector<Origin> origins_;              ///< By block.
    std::vector<Trace> traces_;
    std::map<Lit, Sequence> witnesses_;
};

}  // namespace hilt
