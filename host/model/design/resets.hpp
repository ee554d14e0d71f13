#pragma once

#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/interface.hpp"
#include "host/model/design/netlist.hpp"
#include "host/model/design/options.hpp"

namespace hilt {

/// Gives the interface, which has its clocks, the length of its opening and its resets. Those are the ones among
/// `inputs` that the options name, or else the inferred ones: each input that is named like a reset and forces
/// registers, unless another forces those and more, and each other asynchronous one without which a register would stay
/// unknown. Its level comes from the logic, never from its name. Throws an input error, at `top`, if a name is wrong or
/// a level is not clear.
void find_resets(Interface& interface, const Netlist& netlist, const std::vector<Port>& inputs,
                 const DesignOptions& options, const Place& top);

/// Whether a proof may rest on a reset. On an inferred one it may if a whole word of its name says reset, and registers
/// with no initial value need it.
std::vector<bool> granted_resets(const Netlist& netlist, const Interface& interface);

/// Sets FreeInput::defined_by in the hardware, for each register that the `usable` resets define in the netlist of its
/// steps, while every clock ticks.
void mark_defining_resets(Netlist& hardware, const Netlist& steps, const Interface& interface,
                          const std::vector<bool>& usable);

/// The variables with no initial value that are not surely defined once the opening steps are over.
std::vector<std::string> registers_without_reset(const Netlist& netlist, const Interface& interface);

}  // namespace hilt
