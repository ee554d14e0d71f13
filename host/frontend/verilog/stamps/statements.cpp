// The part of StampWalk that follows the flow of control.

#include <algorithm>

#include <fmt/format.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"
#include "host/frontend/verilog/stamps/walk.hpp"

namespace hilt {
namespace {

/// The arms by their least labels, if no value can match two. Their order in the source then means nothing.
std::optional<std::vector<std::size_t>> exclusive_arms(const Elaboration& design, const ast::CaseStatement& node) {
    std::map<std::string, std::size_t> arms;
    for (std::size_t index = 0; index < node.items.size(); ++index) {
        for (const ast::Expression* label : node.items[index].expressions) {
            if (bare(*label).kind == ast::ExpressionKind::ValueRange) return std::nullopt;
            const slang::ConstantValue value = constant_value(design, *label);
            if (!value.isInteger() || value.hasUnknown() || !arms.emplace(exact_text(value), index).second)
                return std::nullopt;
        }
    }
    std::vector<std::size_t> order;
    std::vector<bool> is_listed(node.items.size());
    for (const auto& [value, index] : arms) {
        if (!is_listed[index]) order.push_back(index);
        is_listed[index] = true;
    }
    return order;
}

/// The variable that the first part of a `for` sets, if it sets all of one.
const ast::ValueSymbol* counter_of(const ast::Expression& start) {
    const auto* assignment = bare(start).as_if<ast::AssignmentExpression>();
    const auto* named = assignment != nullptr ? assignment->left().as_if<ast::NamedValueExpression>() : nullptr;
    return named != nullptr ? &named->symbol : nullptr;
}

std::string heading_of(const ast::ForeachLoopStatement& node) {
    std::string text = "foreach";
    for (const auto& [range, variable] : node.loopDims) {
        if (range && variable != nullptr) text += fmt::format(" {}[{}:{}]", variable->name, range->left, range->right);
    }
    return text;
}

}  // namespace

StampWalk::Id StampWalk::reached() {
    if (process_.jumps.empty()) return process_.guard;
    std::vector<Id> parts{process_.guard};
    for (const Jump& each : process_.jumps) parts.push_back(each.node);
    return graph.add("unless", std::move(parts));
}

void StampWalk::note(const PointOrigin& origin, Id test) {
    if (!wanted_.contains(origin)) return;
    std::vector<Id> parts{test, reached()};
    if (process_.subroutine != nullptr) parts.push_back(routines_[process_.subroutine].callers);
    process_.open.push_back({.origin = origin,
                             .node = graph.add("point", std::move(parts)),
                             .first_write = process_.writes.size(),
                             .is_placed = origin.selection != nullptr});
}

void StampWalk::close(std::size_t first, std::uint64_t shape) {
    for (; process_.open.size() > first; process_.open.pop_back()) {
        process_.closed.push_back(found.size());
        Found& point = found.emplace_back(std::move(process_.open.back()));
        point.guarded = shape;
        point.end_write = process_.writes.size();
        if (point.drives.empty()) point.drives = settled_since(point.first_write);
    }
}

std::uint64_t StampWalk::statement(const ast::Statement& node) {
    if (node.syntax != nullptr && (is_simulation_only(*node.syntax) || design_.is_debug(*node.syntax))) return 0;
    const std::size_t first = process_.open.size();
    const std::uint64_t shape = act(node);
    close(first, shape);
    return shape;
}

std::uint64_t StampWalk::act(const ast::Statement& node) {
    using enum ast::StatementKind;
    switch (node.kind) {
        case Empty:
            return 0;
        case List:
            return sequence(node.as<ast::StatementList>());
        case Block: {
            const ast::Symbol* own = node.as<ast::BlockStatement>().blockSymbol;
            const std::uint64_t shape = statement(node.as<ast::BlockStatement>().body);
            const auto leaves_it = [&](const Jump& each) { return own != nullptr && each.block == own; };
            return std::erase_if(process_.jumps, leaves_it) == 0 ? shape : chained(shape, graph.word("block"));
        }
        case Timed:
            return statement(node.as<ast::TimedStatement>().stmt);
        case ExpressionStatement:
            return commit(expression(node.as<ast::ExpressionStatement>().expr)).shape;
        case VariableDeclaration: {
            const ast::VariableSymbol& variable = node.as<ast::VariableDeclStatement>().symbol;
            if (variable.getInitializer() != nullptr)
                graph.join(signal(variable), graph.add(std::string(toString(variable.lifetime))));
            return initialise(variable, variable.getInitializer());
        }
        case Conditional:
            return conditional(node.as<ast::ConditionalStatement>());
        case Case:
            return selection(node.as<ast::CaseStatement>());
        case ForLoop:
            return counted_loop(node.as<ast::ForLoopStatement>());
        case RepeatLoop:
            return loop("repeat", &node.as<ast::RepeatLoopStatement>().count, node.as<ast::RepeatLoopStatement>().body);
        case WhileLoop:
            return loop("while", &node.as<ast::WhileLoopStatement>().cond, node.as<ast::WhileLoopStatement>().body);
        case DoWhileLoop:
            return loop("do", &node.as<ast::DoWhileLoopStatement>().cond, node.as<ast::DoWhileLoopStatement>().body);
        case ForeverLoop:
            return loop("forever", nullptr, node.as<ast::ForeverLoopStatement>().body);
        case ForeachLoop:
            return loop(heading_of(node.as<ast::ForeachLoopStatement>()), nullptr,
                        node.as<ast::ForeachLoopStatement>().body);
        case Return: {
            const ast::Expression* value = node.as<ast::ReturnStatement>().expr;
            const std::uint64_t shape = value == nullptr ? 0 : initialise(*process_.subroutine->returnValVar, value);
            return chained(shape, jump("return", {}));
        }
        case Break:
        case Continue:
            return jump(node.kind == Break ? "break" : "continue", {.loop = process_.loops.size()});
        case Disable: {
            const ast::Symbol* left = node.as<ast::DisableStatement>().target.getSymbolReference();
            return jump(fmt::format("disable {}", left != nullptr ? left->name : ""), {.block = left});
        }
        default:
            // hilt refuses any other statement in hardware.
            return graph.word(node.syntax != nullptr ? print_code(*node.syntax) : "");
    }
}

/// Each statement gets the first level that is above all those which it must follow.
std::uint64_t StampWalk::sequence(const ast::StatementList& list) {
    struct Levels {
        Layers written;
        std::uint64_t blocking = 0;
        std::uint64_t read = 0;
    };
    std::map<const ast::ValueSymbol*, Levels> levels;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> placed;
    std::vector<Mark> marks{{process_.writes.size(), process_.closed.size(), process_.guards.size()}};
    for (const ast::Statement* item : list.list) {
        const std::size_t first = process_.accesses.size();
        const std::uint64_t shape = statement(*item);
        marks.push_back({process_.writes.size(), process_.closed.size(), process_.guards.size()});
        if (shape == 0) continue;
        process_.accesses.emplace_back();
        const std::span<const Access> accesses = std::span(process_.accesses).subspan(first);
        std::uint64_t level = 0;
        for (const Access& access : accesses) {
            const Levels& before = levels[access.signal];
            level = std::max({level, access.kind == Access::Kind::read ? before.blocking : before.written.depth(access),
                              access.kind == Access::Kind::blocking ? before.read : 0});
        }
        placed.emplace_back(++level, shape);
        for (const Access& access : accesses) {
            Levels& after = levels[access.signal];
            if (access.kind == Access::Kind::read) after.read = std::max(after.read, level);
            if (access.kind != Access::Kind::read) after.written.raise(access, level);
            if (access.kind == Access::Kind::blocking) after.blocking = std::max(after.blocking, level);
        }
    }
    add_overrides(marks);
    if (placed.size() == 1) return placed.front().second;
    std::uint64_t shape = 0;
    for (const auto& [level, own] : placed) shape += chained(level, own);
    return shape;
}

std::uint64_t StampWalk::under(const Term& test, const ast::Statement& body) {
    const Id outer = std::exchange(process_.guard, graph.add("if", {process_.guard, test.node}));
    const std::uint64_t shape = statement(body);
    process_.guard = outer;
    return shape == 0 ? 0 : chained(test.shape, shape);
}

std::uint64_t StampWalk::conditional(const ast::ConditionalStatement& node) {
    std::vector<Term> tests;
    std::vector<Id> reads;
    for (const auto& condition : node.conditions) {
        const Term test = tested(*condition.expr, reads);
        // Such a test often asks whether there is a memory image, and the name of that file must not count.
        const std::optional<bool> fixed = constant_truth(design_, *condition.expr);
        tests.push_back(fixed ? combine(graph.word(*fixed ? "true" : "false")) : test);
    }
    const std::size_t first_write = process_.writes.size();
    const std::uint64_t taken = under(combine(graph.word("then"), tests), node.ifTrue);
    const std::uint64_t other = node.ifFalse == nullptr ? 0 : under(combine(graph.word("else"), tests), *node.ifFalse);
    return guards(std::move(reads), first_write, taken + other);
}

std::uint64_t StampWalk::selection(const ast::CaseStatement& node) {
    std::vector<Id> reads;
    const std::size_t first_write = process_.writes.size();
    const Term value = combine(graph.word(std::string(toString(node.condition))), {tested(node.expr, reads)});
    const std::optional<std::vector<std::size_t>> exclusive = exclusive_arms(design_, node);
    Term missed = value;
    std::uint64_t shape = 0;
    for (std::size_t i = 0; i < node.items.size(); ++i) {
        const std::size_t index = exclusive ? (*exclusive)[i] : i;
        std::vector<Term> labels;
        for (const ast::Expression* label : node.items[index].expressions) labels.push_back(tested(*label, reads));
        std::ranges::stable_sort(labels, {}, &Term::shape);
        const Term own = combine(graph.word("labels"), labels);
        shape += arm(node, index, combine(graph.word("arm"), {exclusive ? value : missed, own}));
        missed = combine(graph.word("missed"), {missed, own});
    }
    shape += arm(node, node.items.size(), missed);
    return guards(std::move(reads), first_write, shape);
}

std::uint64_t StampWalk::arm(const ast::CaseStatement& node, std::size_t index, const Term& test) {
    const std::size_t first = process_.open.size();
    note({.selection = &node, .arm = index}, test.node);
    const ast::Statement* body = index < node.items.size() ? node.items[index].stmt.get() : node.defaultCase;
    const std::uint64_t shape = body == nullptr ? 0 : under(test, *body);
    close(first, shape);
    return shape;
}

/// Loops often share their counter, which does not make one depend on another.
std::uint64_t StampWalk::counted_loop(const ast::ForLoopStatement& node) {
    std::vector<std::pair<const ast::ValueSymbol*, Written>> outer;
    std::uint64_t shape = 0;
    for (const ast::Expression* start : node.initializers) {
        const Term term = expression(*start);
        if (const ast::ValueSymbol* counter = counter_of(*start)) {
            const Written fresh{.counter = graph.add_hub(labels_.signal(*counter))};
            const Written& before = outer.emplace_back(counter, std::exchange(process_.written[counter], fresh)).second;
            if (before.counter) graph.join(*before.counter, *fresh.counter);
        }
        shape = chained(shape, commit(term).shape);
    }
    shape = chained(shape, loop("for", node.stopExpr, node.body, node.steps));
    for (auto& [counter, before] : outer) {
        Written& now = process_.written[counter];
        before.blocking = chained(before.blocking, now.blocking);
        before.layers.raise({}, before.layers.depth({}) + now.layers.depth({}));
        now = std::move(before);
    }
    return shape;
}

std::uint64_t StampWalk::loop(const std::string& kind, const ast::Expression* test, const ast::Statement& body,
                              std::span<const ast::Expression* const> steps) {
    const Id exits = graph.add_hub(graph.word("exits"));
    process_.loops.push_back({exits});
    std::vector<Term> parts{{exits}};
    std::vector<Id> reads;
    const std::size_t first_write = process_.writes.size();
    if (test != nullptr) parts.push_back(tested(*test, reads));
    const Term heading = combine(graph.word(kind), parts);
    const Id outer = std::exchange(process_.guard, graph.add("loop", {process_.guard, heading.node}));
    std::uint64_t shape = chained(heading.shape, statement(body));
    std::erase_if(process_.jumps, [&](const Jump& each) { return each.loop == process_.loops.size(); });
    for (const ast::Expression* step : steps) shape = chained(shape, commit(expression(*step)).shape);
    process_.guard = outer;
    process_.loops.pop_back();
    return guards(std::move(reads), first_write, shape);
}

/// It guards what follows, and every later pass of the loops that it leaves.
std::uint64_t StampWalk::jump(const std::string& kind, Jump where) {
    where.node = graph.add(kind, {reached()});
    for (const Loop& each : std::span(process_.loops).subspan(where.loop == 0 ? 0 : where.loop - 1))
        graph.join(each.exits, where.node);
    // It depends on the earlier jumps to the same place.
    std::erase_if(process_.jumps,
                  [&](const Jump& each) { return each.block == where.block && each.loop == where.loop; });
    process_.jumps.push_back(where);
    process_.accesses.push_back({.kind = Access::Kind::blocking});
    return graph.word(kind);
}

}  // namespace hilt
