// Decisions in functions and tasks. The user's subroutine stays as it is, for constant expressions and for the
// design's own values. A twin with probes stands next to it, and takes one more argument: whether they are armed.

#include <fmt/format.h>
#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/CallExpression.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/SubroutineSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/fixed_calls.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/probes/behaviour.hpp"
#include "host/frontend/verilog/rewrite/corrections.hpp"

namespace hilt {
namespace {

using slang::parsing::TokenKind;
using syntax::SyntaxKind;

std::string twin_name(std::string_view name) {
    return identifier(fmt::format("hilt__{}", name));
}

const ast::SubroutineSymbol& symbol_of(const ast::CallExpression& call) {
    return *std::get<0>(call.subroutine);
}

/// The name is also the variable that holds the result, and the label at the end.
void rename(const ast::SubroutineSymbol& subroutine, Edits& edits) {
    const syntax::SyntaxNode& declaration = *subroutine.getSyntax();
    TokenKind previous = TokenKind::Unknown;
    for (auto token = declaration.tokens_begin(); token != declaration.tokens_end(); previous = (*token++).kind) {
        const bool is_member = previous == TokenKind::Dot || previous == TokenKind::DoubleColon;
        if ((*token).kind == TokenKind::Identifier && (*token).valueText() == subroutine.name && !is_member) {
            edits[*token].instead = twin_name(subroutine.name);
        }
    }
}

/// A modport that imports the subroutine imports its twin too.
void import_twin(const syntax::SyntaxNode& node, std::string_view name, Edits& edits) {
    const auto* declared = node.as_if<syntax::ModportSubroutinePortSyntax>();
    if (declared != nullptr || node.kind == SyntaxKind::ModportNamedPort) {
        const syntax::SyntaxNode& named = declared != nullptr ? *declared->prototype->name : node;
        if (named.getLastToken().valueText() == name) edits[node].after = "," + twin_name(name);
    }
    for (const syntax::SyntaxNode* child : child_nodes(node)) import_twin(*child, name, edits);
}

void declare_twin(const ast::SubroutineSymbol& subroutine, bool takes_fault, Edits& edits) {
    const auto& declaration = subroutine.getSyntax()->as<syntax::FunctionDeclarationSyntax>();
    edits.twins.insert(&declaration);
    rename(subroutine, edits);
    if (declaration.parent->kind == SyntaxKind::InterfaceDeclaration)
        import_twin(*declaration.parent, subroutine.name, edits);
    edits[declaration.prototype->keyword].before = result_macro(twin_name(subroutine.name));
    if (const syntax::FunctionPortListSyntax* ports = declaration.prototype->portList) {
        edits[ports->openParen].after =
            fmt::format("input logic hilt__armed{}{}", takes_fault ? ", input `HILT__FAULT hilt__fault" : "",
                        ports->ports.empty() ? "" : ",");
    } else {
        edits[declaration.semi].after =
            takes_fault ? "input logic hilt__armed; input `HILT__FAULT hilt__fault;" : "input logic hilt__armed;";
    }
}

}  // namespace

Behaviour::Subroutine* Behaviour::callee(const ast::CallExpression& node, const Context& context) {
    if (node.isSystemCall()) return nullptr;
    const ast::SubroutineSymbol& symbol = symbol_of(node);
    if (symbol.getSyntax() == nullptr || !syntax::FunctionDeclarationSyntax::isKind(symbol.getSyntax()->kind))
        return nullptr;
    const auto bounds_loop = [&] {
        const SyntaxKind around = context.construct->kind;
        if (around != SyntaxKind::ForLoopStatement && around != SyntaxKind::ForVariableDeclaration) return false;
        const ast::Statement& body = context.subroutine != nullptr ? context.subroutine->getBody() : block_->getBody();
        return !design_.has_first_rules() && is_fixed_by_unrolling(node, body);
    };
    if (!live_.contains(symbol.getSyntax()) && (constant_value(design_, node) || bounds_loop())) {
        probes_.skip(context, node.syntax != nullptr ? *node.syntax : *context.construct,
                     "the function only ever gets constants");
        return nullptr;
    }
    live_.insert(symbol.getSyntax());

    if (context.subroutine != nullptr) subroutines_[context.subroutine].callees.insert(&symbol);
    const auto [entry, is_new] = subroutines_.try_emplace(&symbol);
    entry->second.call_sites.insert(context.enclosing);
    if (is_new) {
        call_order_.push_back(&symbol);
        const ast::Scope* scope = symbol.getParentScope();
        if (!regions_.contains(scope)) {
            const std::string path = scope->asSymbol().getLexicalPath();
            enter(*scope, probes_.add_region({.instance = path.empty() ? "$unit" : path}));
        }
        if (!is_recursive(symbol)) rename(symbol, entry->second.renames);
        statement(symbol.getBody(), {.region = regions_[scope],
                                     .armed = "hilt__armed",
                                     .fault = hooks_ != nullptr ? "hilt__fault" : "",
                                     .subroutine = &symbol,
                                     .renames = &entry->second.renames});
    }
    return &entry->second;
}

void Behaviour::unwatched_call(const ast::CallExpression& node, const Context& context, const std::string& reason) {
    Subroutine* subroutine = callee(node, context);
    if (subroutine == nullptr || !subroutine->blind_spot.empty()) return;
    const Place place = design_.place(node.sourceRange.start());
    subroutine->blind_spot = fmt::format("the call at {}:{} is not measured: {}", place.file, place.line, reason);
}

std::string Behaviour::call(const ast::CallExpression& node, const Context& context, bool in_place) {
    std::string code;
    for (const ast::Expression* argument : node.arguments()) code += expression(connected_end(*argument), context);
    Subroutine* subroutine = callee(node, context);
    if (subroutine == nullptr || !subroutine->has_probes) return code;

    const ast::SubroutineSymbol& symbol = symbol_of(node);
    const ast::Symbol& owner = symbol.getParentScope()->asSymbol();
    const bool in_package = owner.kind == ast::SymbolKind::Package;
    const syntax::SyntaxNode* written = node.syntax != nullptr ? &without_parentheses(*node.syntax) : nullptr;
    const auto* invocation = written != nullptr ? written->as_if<syntax::InvocationExpressionSyntax>() : nullptr;
    const syntax::SyntaxNode* name = invocation != nullptr ? invocation->left.get() : written;
    const bool in_interface = symbol.getSyntax()->parent->kind == SyntaxKind::InterfaceDeclaration;
    const auto* member = in_interface && name != nullptr ? name->as_if<syntax::ScopedNameSyntax>() : nullptr;
    if (name == nullptr || !is_inside(*name, *context.construct) || is_recursive(symbol) ||
        (name->kind != SyntaxKind::IdentifierName && !in_package && member == nullptr)) {
        unwatched_call(node, context, "it is recursive, or reaches into another scope");
        return code;
    }

    if (hooks_ != nullptr && context.fault.empty()) unwatched_call(node, context, "it takes no fault there");
    subroutine->twin_is_called = true;
    if (context.subroutine != nullptr) subroutines_[context.subroutine].has_probes = true;
    const bool from_outside = in_package && !is_inside(*name, *owner.getSyntax());
    std::string twin = (from_outside ? identifier(owner.name) + "::" : "") + twin_name(symbol.name);
    if (member != nullptr) twin.insert(0, print_code(*member->left) + ".");
    const auto own_arguments = [&](const std::string& armed) {
        return hooks_ == nullptr ? armed : fmt::format("{}, {}", armed, context.fault.empty() ? "'0" : context.fault);
    };
    const syntax::ArgumentListSyntax* given = invocation != nullptr ? invocation->arguments : nullptr;
    // Only the twin has hooks, so with faults the design's own value comes from it too.
    if (in_place || !context.fault.empty()) {
        const std::string own = own_arguments(in_place ? context.armed : "1'b0");
        edits_[*name].instead = given != nullptr ? twin : fmt::format("{}({})", twin, own);
        if (given != nullptr) edits_[given->openParen].after = given->parameters.empty() ? own : own + ",";
    }
    if (in_place) return code;
    std::string arguments = own_arguments(context.armed);
    Edits corrected = context.renames != nullptr ? *context.renames : Edits();
    Corrections(design_, corrected).expression(node);
    for (std::size_t i = 0; given != nullptr && i < given->parameters.size(); ++i)
        arguments += "," + print_code(*given->parameters[i], &corrected);
    const std::string twin_call = fmt::format("{}({})", twin, arguments);
    return code + (symbol.getReturnType().isVoid() ? twin_call + ";" : fmt::format("void'({});", twin_call));
}

void Behaviour::spread_blind_spot(const Subroutine& subroutine) {
    for (const ast::SubroutineSymbol* symbol : subroutine.callees) {
        Subroutine& inner = subroutines_[symbol];
        if (!inner.blind_spot.empty()) continue;
        inner.blind_spot = subroutine.blind_spot;
        spread_blind_spot(inner);
    }
}

// A call in an `initial` block or in a parameter's value goes to the original, which has no hooks, and yet may reach
// an output. Any use of the name that was not sent to the twin is taken for such a call.
void Behaviour::find_calls_without_faults(const syntax::SyntaxNode& node, std::string_view inside) {
    const auto edit = edits_.nodes.find(&node);
    if ((edit != edits_.nodes.end() && edit->second.instead) || is_simulation_only(node)) return;
    if (const auto* declaration = node.as_if<syntax::FunctionDeclarationSyntax>())
        inside = declaration->prototype->name->getLastToken().valueText();
    if (node.kind == SyntaxKind::IdentifierName && node.getFirstToken().valueText() != inside) {
        for (auto& [symbol, subroutine] : subroutines_) {
            if (symbol->name == node.getFirstToken().valueText() && subroutine.blind_spot.empty())
                subroutine.blind_spot = fmt::format("the call at {} takes no fault", to_text(design_.place(node)));
        }
    }
    for (const syntax::SyntaxNode* child : child_nodes(node)) find_calls_without_faults(*child, inside);
}

void Behaviour::finish() {
    for (const syntax::SyntaxNode* declaration : design_.declarations()) {
        if (hooks_ != nullptr) find_calls_without_faults(*declaration, {});
    }
    for (const ast::SubroutineSymbol* symbol : call_order_) {
        if (!subroutines_[symbol].blind_spot.empty()) spread_blind_spot(subroutines_[symbol]);
    }
    for (const ast::SubroutineSymbol* symbol : call_order_) {
        const Subroutine& subroutine = subroutines_[symbol];
        edits_.originals.insert(symbol->getSyntax());
        if (subroutine.twin_is_called) declare_twin(*symbol, hooks_ != nullptr, edits_);
        for (const PointId id : subroutine.points) {
            Point& point = probes_.point(id);
            point.blind_spot = subroutine.blind_spot;
            if (!point.enclosing && subroutine.call_sites.size() == 1) point.enclosing = *subroutine.call_sites.begin();
        }
    }
}

}  // namespace hilt
