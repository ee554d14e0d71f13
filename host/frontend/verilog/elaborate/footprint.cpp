#include "host/frontend/verilog/elaborate/footprint.hpp"

#include <algorithm>
#include <concepts>
#include <utility>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

template <typename Node>
concept JumpNode = std::same_as<Node, ast::BreakStatement> || std::same_as<Node, ast::ContinueStatement> ||
                   std::same_as<Node, ast::ReturnStatement> || std::same_as<Node, ast::DisableStatement>;

class FootprintWalk : public Visitor<FootprintWalk> {
public:
    void note_write(const ast::Expression& target) {
        for (const ast::Expression* part : parts_of(target)) {
            if (const auto* name = root_of(*part).as_if<ast::ValueExpressionBase>()) add(name->symbol, found.written);
        }
        for (const ast::ValueSymbol* signal : signals_in(target)) add(*signal, found.written);
    }

    void handle(const ast::ValueExpressionBase& name) { add(name.symbol, found.read); }

    void handle(const ast::VariableDeclStatement& declaration) {
        add(declaration.symbol, found.written);
        if (const ast::Expression* value = declaration.symbol.getInitializer()) value->visit(*this);
    }

    void handle(const JumpNode auto& jump) {
        found.jumps = found.jumps || !is_in_call_;
        visitDefault(jump);
    }

    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        if (call.isSystemCall()) return;
        for (const ast::Expression* argument : references_in(call)) note_write(*argument);
        const ast::SubroutineSymbol* subroutine = std::get<0>(call.subroutine);
        if (!found.called.insert(subroutine).second) return;
        const bool was_in_call = std::exchange(is_in_call_, true);
        subroutine->getBody().visit(*this);
        is_in_call_ = was_in_call;
    }

    Footprint found;

private:
    void add(const ast::ValueSymbol& symbol, Signals& signals) const {
        using enum ast::SymbolKind;
        if (symbol.kind == Parameter || symbol.kind == EnumValue || symbol.kind == Specparam) return;
        if (!is_in_call_ || subroutine_around(symbol) == nullptr) signals.insert(&symbol);
    }

    bool is_in_call_ = false;
};

}  // namespace

Footprint footprint_of(const ast::Expression& expression) {
    FootprintWalk walk;
    expression.visit(walk);
    return std::move(walk.found);
}

Footprint footprint_of(const ast::Statement& statement) {
    FootprintWalk walk;
    statement.visit(walk);
    return std::move(walk.found);
}

bool overlap(const Signals& first, const Signals& second) {
    return std::ranges::any_of(first, [&](const ast::ValueSymbol* signal) { return second.contains(signal); });
}

}  // namespace hilt
