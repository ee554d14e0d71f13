#include "host/frontend/verilog/elaborate/size_limits.hpp"

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <slang/ast/expressions/CallExpression.h>
#include <slang/ast/statements/ConditionalStatements.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>
#include <slang/ast/symbols/SubroutineSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/Type.h>

#include "host/frontend/verilog/elaborate/counted_loop.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_scopes = 200'000;
constexpr std::uint64_t most_vector_bits = 1U << 20U;
constexpr std::uint64_t most_array_bits = 1U << 27U;
constexpr double most_rounds = 1U << 18U;

void limit_variable(const Elaboration& design, const ast::ValueSymbol& variable) {
    const ast::Type& type = variable.getType();
    const bool is_array = type.isUnpackedArray();
    const std::uint64_t most = is_array ? most_array_bits : most_vector_bits;
    if (!type.isFixedSize() || type.getBitstreamWidth() <= most) return;
    throw design.error("too-large"_name, variable.location,
                       fmt::format("'{}' has {} bits; hilt takes {} of up to {}", variable.name,
                                   type.getBitstreamWidth(), is_array ? "an array" : "a vector", most),
                       is_array ? "make it smaller with -G, or leave its module out with --black-box"
                                : "make it narrower with -G, or declare it as an array of words");
}

class LoopLimiter : public Visitor<LoopLimiter> {
public:
    LoopLimiter(const Elaboration& design, const std::set<const syntax::SyntaxNode*>& skipped)
        : design_(design), skipped_(skipped) {}

    // A function costs only where it is called on values that vary.
    void handle(const ast::SubroutineSymbol& /*unused*/) {}
    void handle(const ast::ParameterSymbol& /*unused*/) {}
    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        if (call.isSystemCall()) return;
        const ast::SubroutineSymbol* called = std::get<0>(call.subroutine);
        double& seen_in = calls_[called];
        if (seen_in >= rounds_ || constant_value(design_, call)) return;
        seen_in = rounds_;
        called->getBody().visit(*this);
    }

    void handle(const ast::ConditionalStatement& statement) {
        const auto taken = constant_truth(design_, *statement.conditions.front().expr);
        if (taken != false) statement.ifTrue.visit(*this);
        if (taken != true && statement.ifFalse != nullptr) statement.ifFalse->visit(*this);
    }

    void handle(const ast::ForLoopStatement& loop) {
        const std::optional<CountedLoop> counted = counted_loop(design_, loop);
        if (counted) refuse_endless(loop, *counted);
        repeat(loop, loop.body, counted ? static_cast<double>(counted->rounds) : 1);
    }

    void handle(const ast::RepeatLoopStatement& loop) {
        const slang::ConstantValue count = constant_value(design_, loop.count);
        repeat(loop, loop.body, count.isInteger() && !count.hasUnknown() ? count.integer().toDouble() : 1);
    }

    void handle(const ast::ForeachLoopStatement& loop) {
        double count = 1;
        for (const auto& dimension : loop.loopDims) {
            if (dimension.loopVar != nullptr && dimension.range) count *= dimension.range->width();
        }
        repeat(loop, loop.body, count);
    }

private:
    void refuse_endless(const ast::ForLoopStatement& loop, const CountedLoop& counted) const {
        const ast::Type& type = counted.variable->as<ast::ValueSymbol>().getType();
        if (!type.isIntegral() || std::abs(counted.step) != 1 || design_.is_debug(*loop.syntax)) return;
        const double values = std::ldexp(1, static_cast<int>(type.getBitWidth()));
        const double lowest = type.isSigned() ? -values / 2 : 0;
        const auto end = static_cast<double>(counted.first + (counted.rounds * counted.step));
        // A signed variable that wraps may still fail a test that is unsigned.
        const bool is_mixed = type.isSigned() && !operands_of(bare(*loop.stopExpr)).front()->type->isSigned();
        if (is_mixed || (end >= lowest && end < lowest + values)) return;
        throw design_.error("endless-loop"_name, loop.sourceRange.start(),
                            fmt::format("this loop never ends, since '{}' cannot hold {}", counted.variable->name, end),
                            "declare the variable as an 'integer'");
    }

    void repeat(const ast::Statement& loop, const ast::Statement& body, double count) {
        if (count <= 0 || skipped_.contains(loop.syntax) || design_.is_debug(*loop.syntax)) return;
        const double outer = std::exchange(rounds_, rounds_ * count);
        if (rounds_ > most_rounds) {
            throw design_.error("too-large"_name, loop.sourceRange.start(),
                                fmt::format("this loop has {} rounds{}; hilt unrolls up to {}", rounds_,
                                            outer > 1 ? ", with the loops around it" : "", most_rounds),
                                "lower its bound with -G; give a large memory its first values with $readmemh");
        }
        body.visit(*this);
        rounds_ = outer;
    }

    const Elaboration& design_;
    const std::set<const syntax::SyntaxNode*>& skipped_;
    double rounds_ = 1;                                     ///< Of the loops around this statement.
    std::map<const ast::SubroutineSymbol*, double> calls_;  ///< The most with which each was visited.
};

}  // namespace

void limit_hierarchy(const Elaboration& design) {
    std::size_t scopes = 0;
    const std::size_t most_depth = lenient_settings().maxInstanceDepth;
    for (std::vector<std::pair<const ast::Scope*, std::size_t>> pending{{&design.top().body, 0}}; !pending.empty();) {
        const auto [scope, depth] = pending.back();
        pending.pop_back();
        // slang reports a hierarchy that is deeper.
        if (depth > most_depth) continue;
        for (const ast::Symbol& member : scope->members()) {
            using enum ast::SymbolKind;
            if (member.kind == Variable || member.kind == Net) limit_variable(design, member.as<ast::ValueSymbol>());
            if (member.kind == GenerateBlock && member.as<ast::GenerateBlockSymbol>().isUninstantiated) continue;
            if (member.kind == Instance) {
                pending.emplace_back(&member.as<ast::InstanceSymbol>().body, depth + 1);
            } else if (member.kind == GenerateBlock || member.kind == GenerateBlockArray ||
                       member.kind == InstanceArray) {
                pending.emplace_back(member.as_if<ast::Scope>(), depth);
            } else {
                continue;
            }
            if (++scopes <= most_scopes) continue;
            throw design.error("too-large"_name, member.location,
                               fmt::format("the design has over {} instances and generate blocks", most_scopes),
                               "check that each recursion ends; make it smaller with -G, or test a part with --top");
        }
    }
}

void limit_loops(const Elaboration& design, const std::set<const syntax::SyntaxNode*>& skipped) {
    LoopLimiter limiter(design, skipped);
    design.top().visit(limiter);
}

}  // namespace hilt
