#pragma once

// A simulator makes a new design for each test. An FPGA keeps what the last one left, and only reconfiguring it, which
// is slow, brings back power-up. So each test is simulated twice: from power-up, and from a state of which nothing is
// known. What is known both times does not depend on what ran before.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "hil/core/target.hpp"
#include "host/model/design/design.hpp"
#include "host/run/prediction/predictor.hpp"

namespace hilt {

class Inheritance {
public:
    /// With `probes`, the evaluations that earn coverage count as results too. The design must outlive it.
    Inheritance(const Design& design, bool probes);

    /// By piece: whether it begins a test that needs power-up, since a result that it checks may depend on earlier
    /// tests, or since it goes on past the block with something left of their state. For the others it fills the
    /// inherited columns, which must be empty. An evaluation in the opening that rests on power-up counts only in the
    /// first test of a suite that has it.
    std::vector<bool> take(const Block& block, Played& played);

private:
    bool needs_power_up(const Block& block, const Block::Piece& piece);
    /// The bits of a word of the step's record that are known from power-up alone.
    [[nodiscard]] std::uint64_t dependent_record(std::size_t step, std::size_t word) const {
        const std::size_t i = (step * from_power_up_.layout().words) + word;
        return after_others_.unknown_records[i] & ~at_power_up_.unknown_records[i];
    }
    /// The bits of a word of the step's outputs that are unknown from an unknown state. The last says if any state is.
    [[nodiscard]] std::uint64_t doubted_outputs(std::size_t step, std::size_t word) const {
        return after_others_.unknown_outputs[(step * words_for(all_outputs_.width() + 1)) + word];
    }
    /// The probes with any such bit.
    [[nodiscard]] std::vector<std::size_t> dependent_fields(std::size_t step) const;
    bool is_new(std::size_t field, std::size_t step);
    void mark(std::size_t step, std::size_t block_steps, Played& played) const;

    const Design& design_;
    Bits all_outputs_;
    Design anywhere_;
    Predictor from_power_up_;
    Predictor from_anywhere_;
    Prediction at_power_up_;  ///< What those two give for the latest block.
    Prediction after_others_;
    Block starts_;  ///< The pieces that begin a test.
    std::size_t next_test_ = 0;
    std::set<std::tuple<PointId, std::optional<bool>, Bits, Bits>> shown_;  ///< Such evaluations of this suite.
};

}  // namespace hilt
