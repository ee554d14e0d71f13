#pragma once

// What an automaton's symbols and outputs are on a design's ports.

#include <cstdint>
#include <vector>

#include "hil/core/test.hpp"
#include "host/engine/graph/random.hpp"
#include "host/frontend/automata/automaton.hpp"
#include "host/generate/conform/options.hpp"
#include "host/model/design/design.hpp"
#include "host/model/vectors/cycle.hpp"

namespace hilt::conform {

class Mapping {
public:
    struct Given {
        const Options& options;
        const ClassOptions& classes;
        const automata::Automaton* of_design;  ///< If the design was emitted from one, which then gives the defaults.
        std::uint64_t seed;
        Deadline deadline;
    };
    /// `machine` is a Mealy or Moore machine. It and the design must outlive the mapping. Throws an input error for a
    /// symbol without values, for two that the ports would not tell apart, and for related clocks.
    Mapping(const automata::Automaton& machine, const Design& design, const Given& given,
            std::vector<Diagnostic>& warnings);

    [[nodiscard]] bool are_distinct(std::size_t left, std::size_t right) const;
    /// Whether no two outputs could be mistaken for each other, as those of a table with unspecified bits can.
    [[nodiscard]] bool is_exact() const { return is_exact_; }
    /// The reset, a cycle for each symbol, and idle cycles until the last output has shown.
    Test test_for(const automata::Word& word, std::string name);
    /// How many symbols of its word a test has applied when the output of this step is due.
    [[nodiscard]] std::size_t symbols_before(std::uint64_t step) const;

private:
    void map_symbols(const Given& given, std::vector<Diagnostic>& warnings);
    void map_responses(const Given& given);

    const automata::Automaton& machine_;
    const Design& design_;
    Cycle cycle_;
    std::size_t delay_;
    Bits idle_;
    std::vector<std::vector<Bits>> members_;  ///< By symbol.
    std::vector<Masked> responses_;           ///< By output.
    bool is_exact_ = true;
    Random random_;
};

}  // namespace hilt::conform
