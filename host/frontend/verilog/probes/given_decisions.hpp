#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Like instrument(), for a design of one module whose decisions the options give.
Edits probe_given_decisions(const Elaboration& design, const DesignOptions& options, DecisionTable& table);

}  // namespace hilt
