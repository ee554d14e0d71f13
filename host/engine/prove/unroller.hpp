#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/engine/graph/aig.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// Lays the steps that follow a known state side by side in one combinational graph. Logic is built on demand, and
/// most of it folds away because the state is constant.
class Unroller {
public:
    /// A known run to stay close to. An input of flat() is then true where a solution differs from it.
    struct Along {
        Sequence inputs;  ///< For every step that is asked about.
        Bits free;        ///< The inputs that may differ.
        /// These take the values that they have in the run, in its first `held_steps` steps, unless they only copy an
        /// input. It has a bit for each latch.
        Bits held_latches;
        std::uint64_t held_steps = 0;
        std::uint64_t most_work = std::numeric_limits<std::uint64_t>::max();  ///< Past it, at() gives `never`.
    };

    Unroller(const Aig& aig, Bits state);
    Unroller(const Aig& aig, Bits state, Along along);

    /// The value of `lit` in a step, as a literal of flat().
    Lit at(std::size_t step, Lit lit);
    [[nodiscard]] const Aig& flat() const { return flat_; }
    /// What must be true for the held latches to keep their values.
    [[nodiscard]] const std::vector<Lit>& path_conditions() const { return path_conditions_; }

    /// The inputs of the first `steps` steps in a solution over flat(). An input that the solver did not need is as in
    /// the known run, or else keeps its value from the step before, beginning with `previous`.
    [[nodiscard]] Sequence inputs(const Sat& sat, std::size_t steps, Bits previous) const;
    /// In the units of Sat::work().
    [[nodiscard]] std::uint64_t work() const {
        return (visits_ * 16) + images_.size() + (pages_.size() * aig_.size() / 256) +
               (std::uint64_t{flat_.size()} * 100);
    }
    /// About how many conflicts a solver can have on flat() with that much work. Each undoes a good part of it.
    [[nodiscard]] std::uint64_t conflicts_within(std::uint64_t work) const {
        return 20 + (work / (20'000 + (10 * std::uint64_t{flat_.size()})));
    }

private:
    /// A step needs few of a large graph's nodes, so images get their room a page at a time.
    static constexpr std::uint32_t page_size = 64;

    [[nodiscard]] Lit image(std::size_t step, std::uint32_t node) const {
        return images_[pages_[step][node / page_size] + (node % page_size)];
    }
    void set_image(std::size_t step, std::uint32_t node, Lit image);
    Lit input_in(std::size_t step, std::size_t index);
    /// What a latch takes, given the image of its next value in the step before.
    Lit loaded(std::size_t step, std::size_t latch, Lit next);

    const Aig& aig_;
    Bits state_;
    Along along_;
    std::vector<Bits> known_inputs_;  ///< By step.
    Aig flat_;
    std::vector<bool> known_values_;  ///< Of the first nodes of flat(), in the known run.
    std::vector<Lit> path_conditions_;
    std::vector<std::vector<std::uint32_t>> pages_;                 ///< By step: where each page begins in `images_`.
    std::vector<Lit> images_ = std::vector<Lit>(page_size, unset);  ///< The first page stands for all that are empty.
    std::uint64_t visits_ = 0;
};

}  // namespace hilt
