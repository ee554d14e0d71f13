#include "host/frontend/verilog/elaborate/debug_code.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <slang/ast/Expression.h>
#include <slang/ast/TimingControl.h>
#include <slang/ast/statements/MiscStatements.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/MemberSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/symbols/ValueSymbol.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"

namespace hilt {
namespace {

using Nodes = std::set<const syntax::SyntaxNode*>;
using syntax::SyntaxKind;

/// The one edge that starts a process: its signal's name, and which it is.
std::optional<std::pair<std::string_view, ast::EdgeKind>> edge_of(const Use& use) {
    const auto* timed = use.member->as<ast::ProceduralBlockSymbol>().getBody().as_if<ast::TimedStatement>();
    const bool has_event = timed != nullptr && !events_in(timed->timing).empty();
    const ast::SignalEventControl* event = has_event ? events_in(timed->timing).front() : nullptr;
    const ast::Symbol* signal = event != nullptr ? event->expr.getSymbolReference() : nullptr;
    if (signal == nullptr || event->edge == ast::EdgeKind::None) return std::nullopt;
    return std::pair(signal->name, event->edge);
}

/// Whether it is a port, or may become one.
bool is_visible(const ast::ValueSymbol& signal) {
    const ast::InstanceBodySymbol* body = signal.getParentScope()->getContainingInstance();
    return body == nullptr || body->parentInstance->isInterface() || port_of(signal) != nullptr;
}

/// Follows what only a simulator has through the design. Instances share their text, so a signal is known by its place.
class Spread {
public:
    Spread(const std::vector<Use>& uses, bool from_waits) : uses_(uses), from_waits_(from_waits) {
        for (const Use& use : uses) {
            const bool is_declaration = use.member->isValue();
            for (const ast::ValueSymbol* signal : is_declaration ? use.read : use.written) note_type(*signal, use);
        }
        for (bool has_grown = true; has_grown;) {
            const std::size_t before = origins_.size();
            for (const Use& use : uses) follow(use);
            has_grown = origins_.size() != before;
        }
    }

    [[nodiscard]] const SimulationOnly* origin(const ast::Symbol& signal) const {
        const auto found = origins_.find(signal.location);
        return found == origins_.end() ? nullptr : &found->second;
    }

    /// Takes out the processes in which nothing is left that the rest of the design reads, so that their decisions do
    /// not count.
    void drop_idle_processes(const Elaboration& design) {
        std::set<const ast::Symbol*> touched;
        std::set<std::pair<std::string_view, ast::EdgeKind>> edges;
        const auto is_idle = [&](const Use& use) {
            return std::ranges::all_of(use.written_within,
                                       [&](const ast::ValueSymbol* signal) { return origin(*signal) != nullptr; });
        };
        for (const Use& use : uses_) {
            if (nodes.contains(use.syntax)) touched.insert(use.member);
            if (use.kind != Use::Kind::process || is_idle(use)) continue;
            if (const auto edge = edge_of(use)) edges.insert(*edge);
        }
        const Readers readers = readers_left(design);
        Nodes idle;
        Nodes busy;
        for (const Use& use : uses_) {
            if (use.kind != Use::Kind::process) continue;
            const auto edge = edge_of(use);
            const auto other =
                edge && edge->second == ast::EdgeKind::PosEdge ? ast::EdgeKind::NegEdge : ast::EdgeKind::PosEdge;
            const bool on_other_edge = edge && !edges.contains(*edge) && edges.contains({edge->first, other});
            const auto is_needed = [&](const ast::ValueSymbol* signal) {
                const auto found = readers.find(signal);
                return origin(*signal) == nullptr &&
                       (is_visible(*signal) || (found != readers.end() && found->second != std::set{use.member}));
            };
            if (std::ranges::any_of(use.written_within, is_needed)) busy.insert(use.syntax);
            if (on_other_edge || touched.contains(use.member)) idle.insert(use.syntax);
        }
        std::ranges::set_difference(idle, busy, std::inserter(nodes, nodes.end()));
    }

    /// A predicate that read what a removed process writes would see it stand still.
    void check_predicates(const Elaboration& design) const {
        Signals gone;
        for (const Use& use : uses_) {
            if (use.kind == Use::Kind::process && nodes.contains(use.syntax))
                gone.insert(use.written_within.begin(), use.written_within.end());
        }
        for (const Use& use : uses_) {
            if (!design.is_added(use.member->location)) continue;
            for (const ast::ValueSymbol* signal : use.read) {
                if (!gone.contains(signal)) continue;
                throw design.error(
                    "reads-debug-code"_name, use.member->location,
                    fmt::format("'{}' is written by a block of debug code, which hilt removes", signal->name),
                    "assign it in a block of its own");
            }
        }
    }

    [[nodiscard]] DebugCode result() const {
        DebugCode code{nodes};
        for (const auto& [place, cause] : origins_) code.signals.insert(place);
        return code;
    }

    Nodes nodes;
    std::vector<const ast::ValueSymbol*> connected;  ///< Those that it reaches, and that a connection needs.

private:
    using Readers = std::map<const ast::ValueSymbol*, std::set<const ast::Symbol*>>;

    /// Without the predicates, which must not change what counts.
    [[nodiscard]] Readers readers_left(const Elaboration& design) const {
        Readers readers;
        for (const Use& use : uses_) {
            const syntax::SyntaxNode* node = use.syntax;
            while (node != nullptr && !nodes.contains(node)) node = node->parent;
            if (node != nullptr || use.kind == Use::Kind::subroutine || design.is_added(use.member->location)) continue;
            for (const ast::ValueSymbol* signal : use.read) readers[signal].insert(use.member);
        }
        return readers;
    }

    void note_type(const ast::ValueSymbol& signal, const Use& use) {
        // Yosys takes a string that keeps its first value.
        if (is_hardware_type(signal.getType()) || (signal.getType().isString() && use.member->isValue())) return;
        origins_.try_emplace(signal.location, signal.location,
                             fmt::format("the {} '{}'", signal.getType().toString(), signal.name));
    }

    void follow(const Use& use) {
        std::optional<SimulationOnly> cause = use.source;
        // A parameter's value may still need the subroutine. It is its calls that go.
        if (use.kind == Use::Kind::subroutine) cause.reset();
        if (use.waits && from_waits_) cause = {use.member->location, ""};
        for (const Signals* signals : {&use.read, &use.written}) {
            for (const ast::ValueSymbol* signal : *signals) {
                if (origin(*signal) == nullptr) continue;
                cause = *origin(*signal);
                if (use.kind == Use::Kind::connection) connected.push_back(signal);
            }
        }
        if (!cause || use.kind == Use::Kind::connection) return;
        nodes.insert(use.syntax);
        if (use.kind == Use::Kind::subroutine) return;
        for (const ast::ValueSymbol* signal : use.written_within) origins_.try_emplace(signal->location, *cause);
    }

    const std::vector<Use>& uses_;
    bool from_waits_;
    std::map<slang::SourceLocation, SimulationOnly> origins_;
};

/// A signal of the hardware that the debug code reaches.
const ast::Symbol* reached_port(const Elaboration& design, const Spread& spread, const Signals& driven) {
    for (const ast::Symbol* symbol : design.top().body.getPortList()) {
        const auto* port = symbol->as_if<ast::PortSymbol>();
        const ast::Symbol* signal = port != nullptr ? port->internalSymbol : nullptr;
        if (signal != nullptr && port->direction != ast::ArgumentDirection::In && spread.origin(*signal) != nullptr)
            return signal;
    }
    for (const ast::InstanceSymbol* interface : design.interfaces()) {
        const ast::Symbol* output = nullptr;
        for_each_member(interface->body, [&](const ast::Symbol& symbol) {
            const ast::ValueSymbol* signal = signal_behind(symbol);
            if (driven.contains(signal) && is_hardware_type(signal->getType()) && spread.origin(*signal) != nullptr)
                output = signal;
        });
        if (output != nullptr) return output;
        for (const auto& modport : interface->body.membersOfType<ast::ModportSymbol>()) {
            for (const ast::Symbol& port : modport.members()) {
                const ast::ValueSymbol* signal = signal_behind(port);
                if (signal != nullptr && spread.origin(*signal) != nullptr) return signal;
            }
        }
    }
    return spread.connected.empty() ? nullptr : spread.connected.front();
}

/// Takes clocking blocks, and the subroutines that are gone, out of a part of a modport declaration. Returns whether
/// anything is left of that part.
bool mend_modport(const syntax::SyntaxNode& node, const std::set<std::string_view>& gone, Edits& edits) {
    bool is_kept = node.kind != SyntaxKind::ModportClockingPort;
    if (node.kind == SyntaxKind::ModportNamedPort) is_kept = !gone.contains(node.getLastToken().valueText());
    if (const auto* declared = node.as_if<syntax::ModportSubroutinePortSyntax>())
        is_kept = !gone.contains(declared->prototype->name->getLastToken().valueText());
    if (const auto* item = node.as_if<syntax::ModportItemSyntax>()) is_kept = mend_modport(*item->ports, gone, edits);
    if (node.kind == SyntaxKind::ModportDeclaration || node.kind == SyntaxKind::AnsiPortList ||
        node.kind == SyntaxKind::ModportSubroutinePortList) {
        is_kept = false;
        slang::parsing::Token comma;
        for (std::size_t i = 0; i < node.getChildCount(); ++i) {
            const syntax::SyntaxNode* child = node.childNode(i);
            if (child == nullptr && node.childToken(i).rawText() == ",") comma = node.childToken(i);
            if (child == nullptr || child->kind == SyntaxKind::AttributeInstance) continue;
            const bool is_child_kept = mend_modport(*child, gone, edits);
            if (comma && !(is_kept && is_child_kept)) edits[comma].instead = "";
            is_kept = is_kept || is_child_kept;
        }
    }
    if (!is_kept) edits[node].instead = "";
    return is_kept;
}

void mend_modports(const Elaboration& design, const syntax::ModuleDeclarationSyntax& interface, Edits& edits) {
    std::set<std::string_view> gone;
    for (const syntax::MemberSyntax* member : interface.members) {
        const auto* subroutine = member->as_if<syntax::FunctionDeclarationSyntax>();
        if (subroutine != nullptr && design.is_debug(*member))
            gone.insert(subroutine->prototype->name->getLastToken().valueText());
    }
    for (const syntax::MemberSyntax* member : interface.members) {
        if (member->kind == SyntaxKind::ModportDeclaration) mend_modport(*member, gone, edits);
    }
}

}  // namespace

DebugCode find_debug_code(const Elaboration& design) {
    std::vector<Use> uses = uses_in(design, design.top());
    Signals driven;
    for (const Use& use : uses) {
        if (use.kind != Use::Kind::subroutine) driven.insert(use.written.begin(), use.written.end());
    }
    for (const ast::InstanceSymbol* instance : design.interfaces())
        std::ranges::move(uses_in(design, *instance), std::back_inserter(uses));
    // A process that waits and yet drives a port is meant for hardware, and gets an error of its own later.
    for (bool from_waits = true;; from_waits = false) {
        Spread spread(uses, from_waits);
        const ast::Symbol* port = reached_port(design, spread, driven);
        if (port == nullptr) {
            spread.drop_idle_processes(design);
            spread.check_predicates(design);
            return spread.result();
        }
        if (from_waits) continue;
        const SimulationOnly& origin = *spread.origin(*port);
        throw design.error(
            "simulator-only"_name, origin.location,
            fmt::format("{} exists only in a simulator, but '{}' depends on it", origin.what, port->name),
            "put it inside `ifndef SYNTHESIS, or leave its module out with --black-box");
    }
}

Edits without_debug_code(const Elaboration& design) {
    Edits edits;
    for (const syntax::SyntaxNode* node : design.debug_code().nodes) {
        const SyntaxKind parent = node->parent->kind;
        const bool in_list = parent == SyntaxKind::SequentialBlockStatement || parent == SyntaxKind::ModuleDeclaration;
        if (syntax::StatementSyntax::isKind(node->kind)) {
            edits[*node].instead = in_list ? "" : "begin end";
        } else {
            edits[*node].instead = !in_list && syntax::MemberSyntax::isKind(node->kind) ? ";" : "";
        }
    }
    for (const syntax::SyntaxNode* declaration : design.declarations()) {
        if (declaration->kind == SyntaxKind::InterfaceDeclaration)
            mend_modports(design, declaration->as<syntax::ModuleDeclarationSyntax>(), edits);
    }
    return edits;
}

}  // namespace hilt
