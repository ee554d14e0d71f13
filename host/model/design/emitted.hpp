#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "hil/core/interface.hpp"
#include "host/model/design/options.hpp"

namespace hilt {

class Oracle;

/// A circuit or an automaton, as a design.
struct Emitted {
    /// Its one text is the Verilog. It names the top, and the clock and reset if there are any.
    DesignOptions design;
    fs::path source;                 ///< The file that it came from. Empty for a regular expression or a built circuit.
    std::vector<std::string> notes;  ///< What it is and what was done to it, as "determinised: 5 states became 8".
    std::vector<Diagnostic> warnings;
    /// Makes the default behaviour model, which shares nothing with the emitter.
    std::function<std::unique_ptr<Oracle>(const Interface&)> interpreter;
};

}  // namespace hilt
