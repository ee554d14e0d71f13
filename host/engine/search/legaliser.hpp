#pragma once

// Random inputs break any assumption within a few steps, and nothing after that counts. So a run is first played
// against the assumptions alone, and each step that breaks one has the inputs that it reads replaced.

#include <span>
#include <vector>

#include "host/engine/graph/random.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

class Legaliser {
public:
    /// Each of `rules` must be true in every step. Tests drive the graph's first `input_width` inputs.
    Legaliser(const Aig& aig, std::size_t input_width, std::vector<Lit> rules);

    struct Start {
        Bits state;
        Bits inputs;  ///< Those of the step before.
    };
    /// Mends up to 64 sequences. One ends early where no replacement was found.
    void mend(std::span<const Start> starts, std::span<Sequence> sequences, Random& random);

private:
    [[nodiscard]] Lanes broken() const;
    void replace(std::size_t lane, int attempt, const Bits& previous, Random& random);

    std::vector<Lit> rules_;
    std::vector<Bits> read_by_;  ///< For each rule, the inputs that it reads in the same step.
    Bits example_;               ///< Inputs that keep to all rules in some state.
    Simulator simulator_;
};

}  // namespace hilt
