#pragma once

// Neither tool is shown a z on its way to an `inout`. Each driver of a tri-state net gets wires of its own, which say
// what it drives and where it floats. The wrapper reads those by their paths, and assigns the net.

#include <string>
#include <vector>

#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// An `inout` of the top module or of a black box, whose wires are NET_in, NET_out and NET_enable.
struct PadNet {
    const ast::ValueSymbol* signal = nullptr;
    std::string net;
    bool is_boxed = false;
};

/// Whether some bit has several drivers of which one can let go, or has a tri-state gate.
bool has_tristate_bus(const Elaboration& design);

/// Adds the edits, and returns the Verilog for the wrapper. It declares each pad's wires, and NET_level for what a port
/// of the top module reads. Throws an input error for a driver that it cannot take apart.
std::string resolve_tristates(const Elaboration& design, const std::vector<PadNet>& pads, Edits& edits);

}  // namespace hilt
