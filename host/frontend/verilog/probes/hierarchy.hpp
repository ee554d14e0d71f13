#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace slang::syntax {
struct ModuleHeaderSyntax;
}  // namespace slang::syntax

namespace hilt {

/// Walks every instance and generate block. Fills the points, keys and skipped logic of `table`, and returns the
/// edits that add the probes. If the options ask for faults, they add hooks too.
Edits instrument(const Elaboration& design, DecisionTable& table, const DesignOptions& options);

/// Gives a module the ports that arm its probes and tell its instances apart.
void add_probe_ports(const syntax::ModuleHeaderSyntax& header, Edits& edits);

}  // namespace hilt
