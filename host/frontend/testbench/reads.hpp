#pragma once

// Where a testbench reads values that may be unknown, and what each such read decides.

#include "host/frontend/testbench/flows.hpp"

namespace hilt::bench {

struct FoundReads {
    Dependence dependence;
    /// By offset: the text with which the simulation records each read.
    std::set<std::pair<std::size_t, std::string>> insertions;
    Keys wanted;  ///< Reads of these must show their unknown bits.
};

/// Of all but the `measured` design, whose instance is `design`.
FoundReads find_reads(const Simulation& simulation, const ast::InstanceSymbol& design, const Elaboration& measured,
                      const Flows& flows);

}  // namespace hilt::bench
