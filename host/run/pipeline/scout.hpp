#pragma once

// Tells which few of very many tests are worth measuring, from what the netlist evaluates in them.

#include <set>
#include <span>
#include <vector>

#include "host/model/coverage/pairs.hpp"
#include "host/run/prediction/forecaster.hpp"

namespace hilt {

class Scout {
public:
    /// The design and the forecaster, which has probes, must outlive it.
    Scout(const Design& design, Criterion criterion, const Forecaster& forecaster);

    /// The evaluations of the forecaster's last block that may add to the coverage of those before, in order. The tests
    /// open with reset, and `numbers` name them.
    std::vector<Measured> look(const Block& block, std::span<const std::uint64_t> numbers);

private:
    /// A word of a record, in the bits of the points that are not complete.
    struct Word {
        std::uint64_t ones = 0;
        std::uint64_t unknown = 0;
    };

    void look_at(std::size_t field, std::size_t at, Sighting sighting, std::vector<Measured>& found);
    void choose_wanted();

    const Design& design_;
    const Forecaster& forecaster_;
    Counter counter_;
    std::vector<std::set<Bits>> counted_;  ///< By point: condition values that the counter need not see again.
    std::vector<std::uint64_t> wanted_;    ///< The bits of those points' fields, if they fit a word.
    std::vector<std::size_t> wide_;        ///< Their other fields.
    std::vector<Word> recent_;             ///< For each word of the record, a hash table of values that were looked at.
};

}  // namespace hilt
