#pragma once

// The netlist under an opening and some assumptions, with a name for each signal that a certificate may read.

#include <string>
#include <utility>
#include <vector>

#include "host/design/design.hpp"
#include "host/engine/copier.hpp"

namespace hilt::certificates {

struct Signal {
    std::string kind;  ///< "register", "input", "unknown" or "after".
    std::string name;  ///< Of a register or an input.
    std::size_t number = 0;
};

struct System {
    /// Only the assumptions with these texts hold.
    System(const Design& design, const std::vector<std::string>& assumed);

    Aig aig;
    Copier copy;  ///< From the netlist. All of it has been copied.
    std::vector<std::pair<Lit, Signal>> signals;
    Lit was_legal = always;  ///< Every earlier step kept to the assumptions.
    Lit legal = always;      ///< This one does too.
    Lit counts = always;     ///< And the opening is over.
};

}  // namespace hilt::certificates
