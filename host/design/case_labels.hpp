#pragma once

#include "host/design/printer.hpp"

namespace slang::ast {
class CaseStatement;
}  // namespace slang::ast

namespace hilt {

/// The selector and the labels of a `case` take one width and one sign. This spells out for Verilator what it would get
/// wrong of that. Yosys still reads the original, so the cross-checks would show an edit that fits only some instances.
void correct_labels(const Elaboration& design, const ast::CaseStatement& node, Edits& edits);

}  // namespace hilt
