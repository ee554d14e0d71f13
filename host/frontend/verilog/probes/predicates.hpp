#pragma once

#include <span>

#include "hil/core/interface.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Checks the predicates that the elaboration has added to the top module, gives their `$past` its registers, and adds
/// the one probe that reports them all. Throws an input error.
void probe_predicates(const Elaboration& design, const DesignOptions& options, std::span<const Clock> clocks,
                      DecisionTable& table, Edits& edits);

}  // namespace hilt
