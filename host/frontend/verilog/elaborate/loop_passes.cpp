#include "host/frontend/verilog/elaborate/loop_passes.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <slang/ast/EvalContext.h>

#include "host/frontend/verilog/elaborate/footprint.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

/// Any kind of loop.
struct LoopParts {
    const ast::Statement* whole = nullptr;
    const ast::Statement* body = nullptr;
    const ast::Expression* test = nullptr;
    const ast::Expression* count = nullptr;
    std::span<const ast::Expression* const> starts;
    std::span<const ast::Expression* const> steps;

    [[nodiscard]] const ast::Expression* control() const { return test != nullptr ? test : count; }
};

std::optional<LoopParts> loop_parts(const ast::Statement& node) {
    if (const auto* loop = node.as_if<ast::ForLoopStatement>())
        return LoopParts{&node, &loop->body, loop->stopExpr, nullptr, loop->initializers, loop->steps};
    if (const auto* loop = node.as_if<ast::WhileLoopStatement>()) return LoopParts{&node, &loop->body, &loop->cond};
    if (const auto* loop = node.as_if<ast::DoWhileLoopStatement>()) return LoopParts{&node, &loop->body, &loop->cond};
    if (const auto* loop = node.as_if<ast::RepeatLoopStatement>())
        return LoopParts{&node, &loop->body, nullptr, &loop->count};
    if (const auto* loop = node.as_if<ast::ForeverLoopStatement>()) return LoopParts{&node, &loop->body};
    if (const auto* loop = node.as_if<ast::ForeachLoopStatement>()) return LoopParts{&node, &loop->body};
    return std::nullopt;
}

/// Finds the loops to count, and the signals that have a say in their passes.
class OpenLoops : public Visitor<OpenLoops> {
public:
    OpenLoops(const Elaboration& design, const ast::Statement& body) : design_(design), body_(body) {
        body.visit(*this);
        if (loops.empty()) return;
        is_following_ = true;
        for (std::size_t before = 0; std::exchange(before, signals.size()) != signals.size();) body.visit(*this);
    }

    void handle(const LoopNode auto& node) {
        const std::optional<LoopParts> loop = loop_parts(node);
        if (!loop || node.syntax == nullptr || design_.is_debug(*node.syntax)) return;
        const bool is_open = !is_following_ && is_open_ended(*loop);
        if (is_open) loops.insert(&node);
        if (loop->control() != nullptr && (is_open || (is_following_ && overlap(footprint_of(node).written, signals))))
            signals.merge(footprint_of(*loop->control()).read);
        const bool was_in_open_loop = std::exchange(is_in_open_loop_, is_in_open_loop_ || is_open);
        visitDefault(node);
        is_in_open_loop_ = was_in_open_loop;
    }

    void handle(const ast::ConditionalStatement& node) {
        if (is_in_open_loop_ && footprint_of(node).jumps)
            signals.merge(footprint_of(*node.conditions.front().expr).read);
        visitDefault(node);
    }

    void handle(const ast::Expression& node) {
        if (!is_following_) return;
        Footprint footprint = footprint_of(node);
        if (overlap(footprint.written, signals)) signals.merge(footprint.read);
    }

    void handle(const ast::VariableDeclStatement& node) {
        if (signals.contains(&node.symbol)) signals.merge(footprint_of(node).read);
    }

    std::set<const ast::Statement*> loops;
    Signals signals;

private:
    bool is_open_ended(const LoopParts& loop) {
        using enum ast::StatementKind;
        if (loop.whole->kind == ForeachLoop) return false;
        if (loop.count != nullptr) return !constant_value(design_, *loop.count);
        if (loop.whole->kind != ForLoop || loop.test == nullptr) return true;
        Signals head = footprint_of(*loop.test).read;
        for (const ast::Expression* step : loop.steps) head.merge(footprint_of(*step).read);
        if (!written_) written_ = footprint_of(body_).written;
        const auto comes_from_outside = [&](const ast::ValueSymbol* signal) {
            return !written_->contains(signal) && signal->kind != ast::SymbolKind::FormalArgument &&
                   signal->kind != ast::SymbolKind::Iterator;
        };
        return overlap(head, footprint_of(*loop.body).written) || std::ranges::any_of(head, comes_from_outside);
    }

    const Elaboration& design_;
    const ast::Statement& body_;
    std::optional<Signals> written_;
    bool is_following_ = false;
    bool is_in_open_loop_ = false;
};

class PassCounter {
public:
    PassCounter(const Elaboration& design, const OpenLoops& open, LoopPasses& passes)
        : design_(design), open_(open), passes_(passes) {}

    /// The signals whose values are known.
    using State = std::map<const ast::ValueSymbol*, std::uint64_t>;
    using States = std::set<State>;

    /// Returns the states in which the statement can end without a jump.
    States run(const ast::Statement& node, States states) {
        using enum ast::StatementKind;
        if (states.empty()) return states;
        if (const std::optional<LoopParts> parts = loop_parts(node)) return loop(*parts, std::move(states));
        switch (node.kind) {
            case List:
                for (const ast::Statement* item : node.as<ast::StatementList>().list)
                    states = run(*item, std::move(states));
                return states;
            case Block:
                states = run(node.as<ast::BlockStatement>().body, std::move(states));
                unite(states, std::exchange(disabled_[node.as<ast::BlockStatement>().blockSymbol], {}));
                return states;
            case Timed:
                return run(node.as<ast::TimedStatement>().stmt, std::move(states));
            case ExpressionStatement:
                return after(node.as<ast::ExpressionStatement>().expr, std::move(states));
            case VariableDeclaration:
                return declare(node.as<ast::VariableDeclStatement>(), states);
            case Conditional:
                return conditional(node.as<ast::ConditionalStatement>(), states);
            case Case:
                return selection(node.as<ast::CaseStatement>(), std::move(states));
            case Break:
            case Continue:
                unite(node.kind == Break ? broken_ : continued_, std::move(states));
                return {};
            case Disable:
                unite(disabled_[node.as<ast::DisableStatement>().target.getSymbolReference()], std::move(states));
                return {};
            case Return:
                return {};
            default:
                return without(footprint(node).written, states);
        }
    }

private:
    static constexpr std::size_t most_states = 256;
    static constexpr std::size_t most_passes = 8192;

    struct Run {
        std::size_t passes = 0;
        States exits;
    };

    /// Too many states become one, which has what they agree on.
    static void unite(States& states, States more) {
        states.merge(more);
        if (states.size() <= most_states) return;
        State common = *states.begin();
        for (const State& state : states) {
            std::erase_if(common, [&](const auto& entry) {
                const auto found = state.find(entry.first);
                return found == state.end() || found->second != entry.second;
            });
        }
        states = {common};
    }

    static States without(const Signals& signals, const States& states) {
        States rest;
        for (State state : states) {
            std::erase_if(state, [&](const auto& entry) { return signals.contains(entry.first); });
            rest.insert(std::move(state));
        }
        return rest;
    }

    const Footprint& footprint(const auto& node) {
        const auto [entry, is_new] = footprints_.try_emplace(&node);
        if (is_new) entry->second = footprint_of(node);
        return entry->second;
    }

    void set(State& state, const ast::ValueSymbol& signal, const slang::ConstantValue& value) const {
        state.erase(&signal);
        if (open_.signals.contains(&signal) && value.isInteger() && !value.hasUnknown() &&
            value.integer().getBitWidth() <= 64)
            state[&signal] = *value.integer().getRawPtr();
    }

    /// Makes the expression's writes too. The value is bad if it rests on anything unknown.
    slang::ConstantValue evaluate(const ast::Expression& node, State& state) {
        budget_ -= std::min<std::size_t>(budget_, 1);
        ast::EvalContext context(design_.top().body);
        context.pushEmptyFrame();
        for (const auto& [signal, bits] : state) {
            const ast::Type& type = signal->getType();
            context.createLocal(signal, slang::SVInt(type.getBitWidth(), bits, type.isSigned()));
        }
        const auto* assignment = node.as_if<ast::AssignmentExpression>();
        const bool is_scheduled = assignment != nullptr && assignment->isNonBlocking();
        const auto* whole = assignment != nullptr && !assignment->isCompound()
                                ? assignment->left().as_if<ast::NamedValueExpression>()
                                : nullptr;
        slang::ConstantValue value;
        if (!is_scheduled) value = (whole != nullptr ? assignment->right() : node).eval(context);
        for (const ast::ValueSymbol* signal : footprint(node).written) {
            const slang::ConstantValue* now = value ? context.findLocal(signal) : nullptr;
            set(state, *signal, now != nullptr ? *now : slang::ConstantValue());
        }
        if (whole != nullptr) set(state, whole->symbol, value);
        return value;
    }

    std::optional<bool> truth(const ast::Expression& node, State& state) {
        const auto* binary = bare(node).as_if<ast::BinaryExpression>();
        const auto* unary = bare(node).as_if<ast::UnaryExpression>();
        const bool is_or = binary != nullptr && binary->op == ast::BinaryOperator::LogicalOr;
        const bool is_and = binary != nullptr && binary->op == ast::BinaryOperator::LogicalAnd;
        if ((is_or || is_and) && footprint(node).written.empty()) {
            const std::optional<bool> left = truth(binary->left(), state);
            const std::optional<bool> right = truth(binary->right(), state);
            if (left == is_or || right == is_or) return is_or;
            return left ? right : std::nullopt;
        }
        if (unary != nullptr && unary->op == ast::UnaryOperator::LogicalNot) {
            const std::optional<bool> operand = truth(unary->operand(), state);
            return operand ? std::optional(!*operand) : std::nullopt;
        }
        const slang::ConstantValue value = evaluate(node, state);
        return value && !value.hasUnknown() ? std::optional(value.isTrue()) : std::nullopt;
    }

    /// The states in which the test may hold, and those in which it may fail.
    std::pair<States, States> split(const ast::Expression& test, const States& states) {
        std::pair<States, States> sides;
        for (State state : states) {
            const std::optional<bool> holds = truth(test, state);
            if (holds != false) sides.first.insert(state);
            if (holds != true) sides.second.insert(state);
        }
        return sides;
    }

    States after(const ast::Expression& node, States states) {
        if (!overlap(footprint(node).written, open_.signals)) return states;
        States next;
        for (State state : states) {
            evaluate(node, state);
            next.insert(std::move(state));
        }
        return next;
    }

    States declare(const ast::VariableDeclStatement& node, const States& states) {
        const ast::Expression* value = node.symbol.getInitializer();
        if (value == nullptr || node.symbol.lifetime == ast::VariableLifetime::Static)
            return without({&node.symbol}, states);
        States next;
        for (State state : states) {
            set(state, node.symbol, evaluate(*value, state));
            next.insert(std::move(state));
        }
        return next;
    }

    States conditional(const ast::ConditionalStatement& node, const States& states) {
        const bool is_plain = node.conditions.size() == 1 && node.conditions.front().pattern == nullptr;
        const States vague = is_plain ? States() : without(footprint(node).written, states);
        auto [taken, other] = is_plain ? split(*node.conditions.front().expr, states) : std::pair(vague, vague);
        taken = run(node.ifTrue, std::move(taken));
        unite(taken, node.ifFalse != nullptr ? run(*node.ifFalse, std::move(other)) : other);
        return taken;
    }

    States selection(const ast::CaseStatement& node, States states) {
        states = after(node.expr, std::move(states));
        for (const auto& item : node.items) {
            for (const ast::Expression* label : item.expressions) states = without(footprint(*label).written, states);
        }
        States ends = node.defaultCase != nullptr ? run(*node.defaultCase, states) : states;
        for (const auto& item : node.items) unite(ends, run(*item.stmt, states));
        return ends;
    }

    /// Returns the states that go on to the next test, and adds those that break out to `exits`.
    States pass(const LoopParts& parts, States states, States& exits) {
        budget_ -= std::min<std::size_t>(budget_, 1);
        States broken = std::exchange(broken_, {});
        States continued = std::exchange(continued_, {});
        states = run(*parts.body, std::move(states));
        unite(exits, std::exchange(broken_, std::move(broken)));
        unite(states, std::exchange(continued_, std::move(continued)));
        for (const ast::Expression* step : parts.steps) states = after(*step, std::move(states));
        return states;
    }

    /// The highest count of a `repeat`.
    std::size_t most_repeats(const ast::Expression& count, const States& states) {
        std::size_t most = 0;
        for (State state : states) {
            const slang::ConstantValue value = evaluate(count, state);
            if (!value.isInteger() || value.hasUnknown()) return SIZE_MAX;
            if (value.integer().isSigned() && value.integer().isNegative()) continue;
            most = std::max(most, value.integer().as<std::size_t>().value_or(SIZE_MAX));
        }
        return most;
    }

    /// Nothing if no end comes into sight.
    std::optional<Run> iterate(const LoopParts& parts, States states) {
        using enum ast::StatementKind;
        const std::size_t repeats = parts.count != nullptr ? most_repeats(*parts.count, states) : SIZE_MAX;
        if (parts.count != nullptr) states = without(footprint(*parts.count).written, states);
        for (Run done; done.passes <= most_passes && budget_ != 0; ++done.passes) {
            const States before = states;
            if (parts.test != nullptr && (done.passes != 0 || parts.whole->kind != DoWhileLoop)) {
                auto [stay, leave] = split(*parts.test, states);
                unite(done.exits, std::move(leave));
                states = std::move(stay);
            }
            if (parts.count != nullptr) unite(done.exits, states);
            if (states.empty() || done.passes == repeats) return done;
            states = pass(parts, std::move(states), done.exits);
            if (states == before && done.passes != 0 && repeats == SIZE_MAX) break;
        }
        return std::nullopt;
    }

    /// The same, with each value of the narrow signals that the loop's test reads.
    std::optional<Run> iterate_each_value(const LoopParts& parts, States states) {
        Signals tried;
        for (const ast::ValueSymbol* signal : footprint(*parts.control()).read) {
            const std::size_t width = signal->getType().isIntegral() ? signal->getType().getBitWidth() : 64;
            const auto is_known = [&](const State& state) { return state.contains(signal); };
            if (width > 8 || states.size() << width > most_states || std::ranges::all_of(states, is_known)) continue;
            tried.insert(signal);
            for (State state : std::exchange(states, {})) {
                for (std::uint64_t value = 0; value >> width == 0; ++value) {
                    state[signal] = value;
                    states.insert(state);
                }
            }
        }
        std::optional<Run> done = tried.empty() ? std::nullopt : iterate(parts, std::move(states));
        if (done) done->exits = without(tried, done->exits);
        return done;
    }

    States loop(const LoopParts& parts, States states) {
        for (const ast::Expression* start : parts.starts) states = after(*start, std::move(states));
        const bool is_open = open_.loops.contains(parts.whole);
        const bool is_each = parts.whole->kind == ast::StatementKind::ForeachLoop;
        // An attempt that fails says nothing of the loops within.
        const LoopPasses before = passes_;
        std::optional<Run> done;
        if (is_open && parts.control() != nullptr) done = iterate_each_value(parts, states);
        if (!done) passes_ = before;
        if (!done && !is_each) done = iterate(parts, states);
        if (!done) passes_ = before;
        if (is_open) {
            std::optional<std::size_t>& most = passes_[parts.whole->syntax];
            most = most && done ? std::optional(std::max(*most, done->passes)) : std::nullopt;
        }
        if (done) return std::move(done->exits);
        // With nothing known of what the loop writes, one pass stands for all.
        states = without(footprint(*parts.whole).written, states);
        pass(parts, states, states);
        return states;
    }

    const Elaboration& design_;
    const OpenLoops& open_;
    LoopPasses& passes_;
    std::map<const void*, Footprint> footprints_;
    States broken_;
    States continued_;
    std::map<const ast::Symbol*, States> disabled_;
    std::size_t budget_ = 500'000;  ///< Of passes and evaluations.
};

}  // namespace

void count_passes(const Elaboration& design, const ast::Statement& body, LoopPasses& passes) {
    const OpenLoops open(design, body);
    if (open.loops.empty()) return;
    for (const ast::Statement* loop : open.loops) passes.try_emplace(loop->syntax, 0);
    PassCounter(design, open, passes).run(body, {PassCounter::State()});
}

}  // namespace hilt
