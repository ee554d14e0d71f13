#pragma once

// What each piece of an elaborated design reads and writes. Assertions and printing are not looked into.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace slang::ast {
class ValueSymbol;
}  // namespace slang::ast

namespace hilt {

using Signals = std::set<const ast::ValueSymbol*>;

/// Something that only a simulator has.
struct SimulationOnly {
    slang::SourceLocation location;
    std::string what;
};

/// A piece of source in one instance. A call counts as all that its subroutine does.
struct Use {
    /// A connection is one of an instance or a modport. A part is any other piece that can be taken out.
    enum class Kind : std::uint8_t { process, subroutine, connection, part };

    Kind kind = Kind::part;
    const syntax::SyntaxNode* syntax = nullptr;
    const ast::Symbol* member = nullptr;  ///< The member of a module that it is in.
    Signals read;                         ///< By itself, without the statements within it.
    Signals written;                      ///< The same.
    Signals written_within;               ///< With those statements, and with those that a jump in them can skip.
    std::vector<const ast::Expression*> targets;  ///< Of its own assignments.
    bool loads_image = false;
    std::optional<SimulationOnly> source;
    bool waits = false;  ///< For a process or subroutine: time passes in it, other than at an opening event control.
};

/// Of the instance and all below it. A process comes before its parts.
std::vector<Use> uses_in(const Elaboration& design, const ast::InstanceSymbol& instance);

/// The net or variable that a name stands for, through any modport. Null if it is none.
const ast::ValueSymbol* signal_behind(const ast::Symbol& symbol);
/// The nets and variables of which an assignment's target is a part.
Signals signals_in(const ast::Expression& target);

/// Whether it is an `initial` block or a variable's initialiser, or is in one.
bool is_initial(const Use& use);
/// Whether some bit of the signal is in none of the targets, whatever their indices are.
bool misses_bits(const ast::ValueSymbol& signal, const std::vector<const ast::Expression*>& targets);

/// Whether a value of the type is a fixed number of bits.
bool is_hardware_type(const ast::Type& type);

}  // namespace hilt
