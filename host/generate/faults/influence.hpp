#pragma once

// The neighborhood of a test in the design: what it executed, and what of that reached a checked output.

#include <cstdint>
#include <string>
#include <vector>

#include "host/generate/faults/faulty_design.hpp"

namespace hilt {

struct Element {
    enum class Kind : std::uint8_t { condition, branch, assignment };

    Kind kind = Kind::condition;
    Place place;
    std::string instance;
    std::string text;
    bool is_analysed = true;  ///< False if it takes no fault, so that nothing is known of its influence.
};

struct Influence {
    std::vector<bool> executed;  ///< By element.
    std::vector<bool> used;
    bool is_whole = true;  ///< False if some executions were never tried, so that more may have been used.
};

/// Every condition, then every branch, then every assignment.
std::vector<Element> elements_of(const FaultyDesign& faulty);

/// For each test, whose rows say what is checked. Verilator confirms each use.
std::vector<Influence> influence_of(const Design& design, FaultyDesign& faulty, std::span<const Test> tests,
                                    std::size_t jobs);

}  // namespace hilt
