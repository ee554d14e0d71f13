#pragma once

// Tells how far tests keep to the assumptions, by three-valued simulation of 64 at a time.

#include <span>
#include <vector>

#include "host/engine/graph/rails.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

class LegalRows {
public:
    /// The design must outlive it.
    explicit LegalRows(const Design& design);

    /// How many of each test's first rows keep to the assumptions. The tests open with reset, and differ only in their
    /// inputs and in how many of the same rows they have.
    std::vector<std::size_t> legal_rows(std::span<const Test> tests);

private:
    const Design& design_;
    Aig aig_;
    Rails rails_;
    Simulator of_predicates_;
};

}  // namespace hilt
