#pragma once

// Three-valued simulation of the netlist, on 64 tests at a time. It is what the Predictor is to a single test, and it
// also tells which few of very many tests are worth measuring.

#include <set>
#include <span>
#include <vector>

#include "host/design/design.hpp"
#include "host/engine/rails.hpp"
#include "host/engine/simulator.hpp"
#include "host/run/counter.hpp"

namespace hilt {

class Screen {
public:
    /// The design must outlive it.
    Screen(const Design& design, Criterion criterion);

    /// How many of each test's first rows keep to the assumptions. Here and below, the tests open with reset, and
    /// differ only in their inputs and in how many of the same rows they have.
    std::vector<std::size_t> legal_rows(std::span<const Test> tests);
    /// The outputs of all tests, end to end, with the unknown bits left out of `care`. `numbers` name the tests for
    /// witnesses().
    MaskedTrace predict(std::span<const Test> tests, std::span<const std::uint64_t> numbers);
    /// Tests that should have all the coverage of those predicted so far. Only a measurement can confirm that.
    [[nodiscard]] std::set<std::size_t> witnesses() const { return counter_.witnesses(); }

private:
    [[nodiscard]] Lanes surely(Lit lit) const { return simulator_[rails_.surely(lit)]; }
    void store_outputs(MaskedTrace& trace, std::span<const std::uint64_t> firsts, std::uint64_t step,
                       Lanes active) const;
    void count(const Probe& probe, std::span<const std::uint64_t> numbers, std::uint64_t step, Lanes active);

    const Design& design_;
    Aig aig_;
    Rails rails_;
    Simulator simulator_;
    Simulator of_predicates_;
    Counter counter_;
    std::vector<std::set<Bits>> counted_;  ///< By point: condition values that the counter need not see again.
};

}  // namespace hilt
