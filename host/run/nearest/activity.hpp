#pragma once

// Which signals of a netlist have ever been true while the design was out of reset. A simulator gives only the inputs
// and the registers of each step. All gates follow from those, for 64 steps at a time.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/simulate/kernel.hpp"
#include "host/model/design/design.hpp"
#include "host/run/prediction/predictor.hpp"

namespace hilt::nearest {

class Activity {
public:
    /// For the logic of these probes of the design's netlist.
    Activity(const Design& design, std::span<const Probe> probes);

    /// That logic as it is past the first step, with the resets released.
    [[nodiscard]] const Aig& aig() const { return aig_; }
    /// The probes, in that graph.
    [[nodiscard]] const std::vector<Probe>& probes() const { return probes_; }
    /// What a prediction must have for its outputs: literals of the netlist.
    [[nodiscard]] const Word& sources() const { return sources_; }

    /// Takes the steps that `count`.
    void take(const Prediction& prediction, const std::vector<bool>& counts);
    /// Whether the literal was known to be true in no step. Both values of a signal that stayed unknown are missing.
    [[nodiscard]] bool is_missing(Lit lit) const { return seen_[lit.code()] == 0; }

private:
    /// Turns a column's vectors, for up to 512 steps from `first`, into a row of those steps for each source.
    void spread(std::span<const std::uint64_t> column, std::size_t first, std::vector<Wide>& rows) const;
    void evaluate(std::size_t word, std::uint64_t counted);

    Aig aig_;
    std::vector<Probe> probes_;
    Word sources_;
    Word leaves_;  ///< The same, in `aig_`.
    std::vector<Wide> ones_;
    std::vector<Wide> unknown_;
    std::vector<std::uint64_t> surely_;  ///< By literal, like the next.
    std::vector<std::uint64_t> seen_;
};

/// The operands of a conjunction of any depth, with the gates between them and itself. At most `most`.
Word conjuncts_of(const Aig& aig, Lit lit, std::size_t most = 128);

}  // namespace hilt::nearest
