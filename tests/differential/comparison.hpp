#pragma once

// Holds hilt's netlist against Verilator on the instrumented copy, and against Icarus on the source.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tests/differential/witnesses.hpp"

namespace hilt::testing {

/// Each text is empty if all is well.
struct Verdict {
    std::string refusal;    ///< Why hilt does not take the module.
    std::string verilator;  ///< The first thing in which that differs from the netlist.
    std::string icarus;
    std::string icarus_failure;     ///< Why that could not run the module.
    std::size_t known_bits = 0;     ///< Of the output, over all steps, in the netlist.
    std::size_t cautious_bits = 0;  ///< Unknown in the netlist, and not in Icarus.
    std::size_t measured = 0;       ///< Evaluations that Verilator gave.
    std::size_t recorded = 0;       ///< Those that Icarus gave.

    [[nodiscard]] std::string problems() const { return refusal + verilator + icarus; }
};

/// In what a simulator's step differs from the netlist's. Empty if in nothing.
std::string first_difference(const Design& design, const Step& predicted, const Step& seen);

struct Comparison {
    std::vector<Bits> steps;
    bool with_verilator = true;
    bool with_icarus = true;
    /// Changes the design before it is run, to plant a fault.
    std::function<void(Design&)> tamper;

    /// By subject.
    [[nodiscard]] std::vector<Verdict> run(std::span<const Subject> subjects) const;
    /// The same in one design. Throws an error that it can blame on no module.
    [[nodiscard]] std::vector<Verdict> run_together(std::span<const Subject> subjects) const;
};

}  // namespace hilt::testing
