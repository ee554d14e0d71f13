#include "host/frontend/verilog/elaborate/fixed_calls.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "host/frontend/verilog/elaborate/footprint.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

bool has_operand(const ast::Expression& whole, const ast::Expression& part) {
    return &whole == &part ||
           std::ranges::any_of(operands_of(whole), [&](const auto* operand) { return has_operand(*operand, part); });
}

struct CounterWalk : Visitor<CounterWalk> {
    explicit CounterWalk(const ast::CallExpression& wanted) : call(wanted) {}

    void handle(const ast::ForeachLoopStatement& loop) {
        for (const auto& dimension : loop.loopDims) {
            if (dimension.loopVar != nullptr) counters.insert(dimension.loopVar);
        }
        visitDefault(loop);
    }

    void handle(const ast::ForLoopStatement& loop) {
        std::vector<const ast::Expression*> head(loop.initializers.begin(), loop.initializers.end());
        Signals own(loop.loopVars.begin(), loop.loopVars.end());
        for (const ast::Expression* start : head) own.merge(footprint_of(*start).written);
        for (const ast::VariableSymbol* variable : loop.loopVars) head.push_back(variable->getInitializer());
        head.push_back(loop.stopExpr);
        head.insert(head.end(), loop.steps.begin(), loop.steps.end());
        std::erase(head, nullptr);

        Signals within = counters;
        if (!overlap(own, footprint_of(loop.body).written)) within.merge(own);
        const bool is_fixed = std::ranges::all_of(
            head, [&](const ast::Expression* part) { return std::ranges::includes(within, footprint_of(*part).read); });
        if (std::ranges::any_of(head, [&](const ast::Expression* part) { return has_operand(*part, call); }))
            is_found = std::ranges::includes(is_fixed ? within : counters, footprint_of(call).read);
        Signals outer = std::exchange(counters, is_fixed ? within : counters);
        loop.body.visit(*this);
        counters = std::move(outer);
    }

    const ast::CallExpression& call;
    Signals counters;
    bool is_found = false;
};

}  // namespace

bool is_fixed_by_unrolling(const ast::CallExpression& call, const ast::Statement& body) {
    CounterWalk walk(call);
    body.visit(walk);
    return walk.is_found;
}

}  // namespace hilt
