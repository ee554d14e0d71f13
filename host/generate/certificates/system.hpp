#pragma once

// The hardware under some premises, with a name for each signal that a certificate may read.

#include <string>
#include <utility>
#include <vector>

#include "host/model/design/restricted.hpp"

namespace hilt::certificates {

struct Signal {
    std::string kind;  ///< "register", "undefined", "input", "rest", "free" or "after".
    std::string name;  ///< Of a register or an input.
    std::size_t number = 0;
};

struct System {
    System(const Design& design, const Premises& premises);

    Aig aig;
    Lit was_legal;    ///< Every earlier step kept to the assumptions.
    Restricted copy;  ///< Of all that the hardware probes, gives out or samples.
    std::vector<std::pair<Lit, Signal>> signals;
    Lit legal;  ///< This step keeps to them too.
};

}  // namespace hilt::certificates
