#include "host/frontend/testbench/four_states.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/testbench/flows.hpp"
#include "host/frontend/testbench/parameters.hpp"
#include "host/frontend/testbench/reads.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt::bench {
namespace {

using Kind = syntax::SyntaxKind;
using Events = std::vector<const syntax::SignalEventExpressionSyntax*>;

std::string code_of(const syntax::SyntaxNode& node) {
    std::string code;
    for (auto token = node.tokens_begin(); token != node.tokens_end(); ++token)
        code += fmt::format("{}{}", (*token).trivia().empty() && !code.empty() ? "" : " ", (*token).rawText());
    return code + " ";
}

/// The condition of the `if` with which a statement begins, or null.
const syntax::SyntaxNode* opening_condition(const syntax::SyntaxNode& statement) {
    if (const auto* choice = statement.as_if<syntax::ConditionalStatementSyntax>()) return choice->predicate;
    const auto* block = statement.as_if<syntax::BlockStatementSyntax>();
    for (std::size_t i = 0; block != nullptr && i < block->items.size(); ++i) {
        if (const syntax::SyntaxNode* found = opening_condition(*block->items[i])) return found;
    }
    return nullptr;
}

/// Whether a literal is a value that goes somewhere for good. Others are compared, or drive a net that others may
/// drive.
bool is_plain_value(const syntax::SyntaxNode& literal) {
    using enum Kind;
    for (const syntax::SyntaxNode* node = literal.parent; node != nullptr; node = node->parent) {
        for (const Kind kind : {CaseEqualityExpression, CaseInequalityExpression, WildcardEqualityExpression,
                                WildcardInequalityExpression, InsideExpression, StandardCaseItem, ContinuousAssign,
                                NetDeclaration, ParameterDeclaration}) {
            if (node->kind == kind) return false;
        }
        if (syntax::StatementSyntax::isKind(node->kind)) break;
    }
    return true;
}

class Patches {
public:
    explicit Patches(const Text& text) : text_(text.text), testbench_start_(text.testbench_start) {}

    /// Nothing that is inserted has a line end, so lines keep their numbers.
    void append(const syntax::SyntaxNode& node, const std::string& addition) {
        insertions_.emplace(node.sourceRange().end().offset(), addition);
    }

    void insert(const std::set<std::pair<std::size_t, std::string>>& more) {
        insertions_.insert(more.begin(), more.end());
    }

    void amend(const syntax::SyntaxNode& node) {
        if (const auto* process = node.as_if<syntax::ProceduralBlockSyntax>()) act_at_once(*process);
        const bool is_literal =
            node.kind == Kind::IntegerVectorExpression || node.kind == Kind::UnbasedUnsizedLiteralExpression;
        if (!is_literal || node.sourceRange().start().offset() < testbench_start_ || !is_plain_value(node)) return;
        const slang::SourceRange digits = node.getLastToken().range();
        for (std::size_t at = digits.start().offset(); at < digits.end().offset(); ++at) {
            if (text_[at] == 'z' || text_[at] == 'Z') text_[at] = 'x';
        }
    }

    [[nodiscard]] std::string result() const {
        std::string result = "`line 1 \"hilt\" 0\npackage hilt__bench; bit started = 0; endpackage\n";
        std::size_t done = 0;
        for (const auto& [offset, addition] : insertions_) {
            result.append(text_, done, offset - done).append(addition);
            done = offset;
        }
        return result.append(text_, done);
    }

private:
    /// With two states, a reset that is active from the start has no edge. So it gets one.
    void act_at_once(const syntax::ProceduralBlockSyntax& process) {
        const auto* timed = process.statement->as_if<syntax::TimingControlStatementSyntax>();
        const syntax::SyntaxNode* condition = timed != nullptr ? opening_condition(*timed->statement) : nullptr;
        if (condition == nullptr || process.kind == Kind::InitialBlock) return;
        Events events;
        std::set<std::string> signals;
        for (const auto* event : nodes_in<syntax::SignalEventExpressionSyntax>(*timed->timingControl)) {
            if (event->edge && signals.insert(code_of(*event->expr)).second) events.push_back(event);
        }
        for (const syntax::SignalEventExpressionSyntax* event : events.size() < 2 ? Events() : events) {
            const auto is_it = [&](const auto* node) { return node->isEquivalentTo(*event->expr); };
            if (std::ranges::none_of(nodes_in<syntax::ExpressionSyntax>(*condition), is_it)) continue;
            append(*event, fmt::format(" or posedge (hilt__bench::started && {}({}))",
                                       event->edge.rawText() == "negedge" ? "!" : "", code_of(*event->expr)));
        }
    }

    std::string text_;
    std::size_t testbench_start_;
    std::set<std::pair<std::size_t, std::string>> insertions_;
};

Keys inputs_of(const ast::InstanceSymbol& design) {
    Keys inputs;
    for (const ast::Symbol* symbol : design.body.getPortList()) {
        const auto* port = symbol->as_if<ast::PortSymbol>();
        if (port != nullptr && port->internalSymbol != nullptr && port->direction != ast::ArgumentDirection::Out)
            inputs.insert(key_of(*port->internalSymbol));
        for (const ast::InstanceSymbol* interface : interfaces_at(*symbol)) {
            for (const ast::Symbol& member : interface->body.members()) inputs.insert(key_of(member));
        }
    }
    return inputs;
}

/// The declaration of a signal that is one vector and no port, or null.
const syntax::DeclaratorSyntax* plain_declarator(const ast::ValueSymbol& signal) {
    const auto* declarator =
        signal.getSyntax() != nullptr ? signal.getSyntax()->as_if<syntax::DeclaratorSyntax>() : nullptr;
    if (declarator == nullptr || !signal.getType().isIntegral() || signal.getType().isEnum()) return nullptr;
    const Kind kind = declarator->parent->kind;
    return (kind == Kind::NetDeclaration || kind == Kind::DataDeclaration) && port_of(signal) == nullptr ? declarator
                                                                                                         : nullptr;
}

/// Gives a weak `x` to each net that all of its drivers can release.
void drive_floating(const Flows& flows, const Keys& cone, Patches& patches) {
    auto both_ways = flows.outward;
    for (const auto& [inner, outers] : flows.outward) {
        for (const ast::ValueSymbol* outer : outers) both_ways[outer].insert(inner);
    }
    const Signals pulled = reached_from(flows.pulled, both_ways);
    for (const ast::ValueSymbol* signal : reached_from(flows.released, flows.outward)) {
        if (!cone.contains(key_of(*signal)) || pulled.contains(signal)) continue;
        const ast::SymbolKind outer = signal->getParentScope()->asSymbol().kind;
        const syntax::DeclaratorSyntax* declarator = plain_declarator(*signal);
        if (declarator != nullptr &&
            (outer == ast::SymbolKind::InstanceBody || outer == ast::SymbolKind::GenerateBlock))
            patches.append(*declarator->parent,
                           fmt::format(" assign (weak0, weak1) {} = 'x;", identifier(signal->name)));
    }
}

}  // namespace

void prepare_text(const Simulation& simulation, const ast::InstanceSymbol& design, const Elaboration& measured,
                  bool start_unknown, Bench& bench) {
    const ast::RootSymbol& root = design.body.getCompilation().getRoot();
    Patches patches(simulation.text());
    for (const syntax::SyntaxNode* node : nodes_in<syntax::SyntaxNode>(simulation.root())) patches.amend(*node);
    const auto& top = root.topInstances.front()->getDefinition().getSyntax()->as<syntax::ModuleDeclarationSyntax>();
    patches.append(*top.members.back(), " initial hilt__bench::started = 1;");

    const Flows flows = flows_in(root);
    FoundReads reads = find_reads(simulation, design, measured, flows);
    reads.wanted.merge(inputs_of(design));
    const Keys cone = reached_from(reads.wanted, flows.read_by_writers);
    const std::string in_design = design.getHierarchicalPath() + ".";
    drive_floating(flows, cone, patches);
    Signals unset;
    for (const ast::ValueSymbol* signal : flows.unset) {
        const bool is_register =
            signal->kind == ast::SymbolKind::Variable && signal->getHierarchicalPath().starts_with(in_design);
        const ast::PortSymbol* port = port_of(*signal);
        const bool is_input = port != nullptr && port->direction == ast::ArgumentDirection::In;
        if (is_register && !is_input ? !start_unknown : !cone.contains(key_of(*signal))) continue;
        unset.insert(signal);
        // The simulator clears the variables of a task.
        const ast::SymbolKind outer = signal->getParentScope()->asSymbol().kind;
        const syntax::DeclaratorSyntax* declarator = plain_declarator(*signal);
        if (declarator != nullptr && cone.contains(key_of(*signal)) &&
            (outer == ast::SymbolKind::Subroutine || outer == ast::SymbolKind::StatementBlock))
            patches.append(*declarator, " = 'x");
    }
    bench.text = patches.result();
    patches.insert(reads.insertions);
    bench.recording_text = patches.result();
    bench.dependence = std::move(reads.dependence);
    bench.unset.names.emplace();
    // The simulator may keep a port under the name of what it is connected to.
    for (const ast::ValueSymbol* signal : reached_from(unset, flows.outward)) bench.unset.names->emplace(signal->name);
}

}  // namespace hilt::bench
