#pragma once

#include <string>
#include <vector>

#include "host/frontend/circuit/circuit.hpp"

namespace hilt::circuit {

/// A circuit's module, and what things are called in it.
struct Verilog {
    std::string text;
    std::string top;
    std::string clock;  ///< Empty for a circuit without state, as is the reset.
    std::string reset;
    std::vector<std::string> nets;     ///< By net: a name, or a constant's value.
    std::vector<std::string> sinks;    ///< By sink: the name of its port or wire.
    std::vector<std::string> renamed;  ///< "'a.b' is a_b", for each port that could not keep its name.
};

/// The ports are the clock and the reset if there is state, and then the inputs and the outputs in their order.
Verilog to_verilog(const Circuit& circuit);

}  // namespace hilt::circuit
