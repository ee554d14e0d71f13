#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Checks the predicates that the elaboration has added to the top module, gives their `$past` its registers, and adds
/// the one probe that reports them all. `options.clock` must name the clock, if there is one. Throws an input error.
void probe_predicates(const Elaboration& design, const DesignOptions& options, bool rising, DecisionTable& table,
                      Edits& edits);

}  // namespace hilt
