// The part of StampWalk that reads and writes signals.

#include <algorithm>
#include <iterator>

#include <slang/ast/EvalContext.h>
#include <slang/ast/ValuePath.h>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/stamps/walk.hpp"

namespace hilt {
namespace {

/// A pattern gives each element its value, however the source names them.
std::vector<const ast::Expression*> values_in(const ast::Expression& node) {
    if (const auto* pattern = node.as_if<ast::StructuredAssignmentPatternExpression>())
        return {pattern->elements().begin(), pattern->elements().end()};
    return operands_of(node);
}

/// What a port of a modport stands for. Null for any other expression.
const ast::Expression* behind_modport(const ast::Expression& node) {
    const auto* named = node.as_if<ast::ValueExpressionBase>();
    const auto* port = named != nullptr ? named->symbol.as_if<ast::ModportPortSymbol>() : nullptr;
    return port != nullptr ? port->getConnectionExpr() : nullptr;
}

}  // namespace

std::uint64_t StampWalk::Layers::depth(const Access& bits) const {
    std::uint64_t most = 0;
    for (auto run = std::prev(from_.upper_bound(bits.low)); run != from_.end() && run->first < bits.end; ++run)
        most = std::max(most, run->second);
    return most;
}

void StampWalk::Layers::raise(const Access& bits, std::uint64_t level) {
    const auto above = from_.upper_bound(bits.end);
    const std::uint64_t rest = std::prev(above)->second;
    from_.erase(from_.lower_bound(bits.low), above);
    from_.insert({{bits.low, level}, {bits.end, rest}});
}

StampWalk::Id StampWalk::signal(const ast::ValueSymbol& symbol) {
    const auto [entry, is_new] = signals_.try_emplace(&symbol);
    if (is_new) entry->second = graph.add_hub(labels_.signal(symbol));
    return entry->second;
}

StampWalk::Term StampWalk::combine(std::uint64_t label, const std::vector<Term>& parts) {
    std::vector<Id> nodes(parts.size());
    std::ranges::transform(parts, nodes.begin(), &Term::node);
    std::uint64_t shape = label;
    for (const Term& part : parts) shape = chained(shape, part.shape);
    return {graph.add(label, std::move(nodes)), shape};
}

StampWalk::Term StampWalk::expression(const ast::Expression& given) {
    const ast::Expression& node = bare(given);
    const Term term = evaluate(node);
    note({.decision = &node}, term.node);
    return term;
}

StampWalk::Term StampWalk::evaluate(const ast::Expression& node) {
    if (const std::optional<std::uint64_t> value = labels_.constant(node)) return combine(*value);
    if (const ast::Expression* behind = behind_modport(node)) return expression(*behind);
    if (const auto* named = node.as_if<ast::ValueExpressionBase>()) return read(named->symbol);
    if (const auto* assigned = node.as_if<ast::AssignmentExpression>()) return assignment(*assigned);
    if (const auto* called = node.as_if<ast::CallExpression>()) return call(*called);
    if (node.kind == ast::ExpressionKind::LValueReference && process_.compound) return *process_.compound;

    const std::vector<const ast::Expression*> operands = values_in(node);
    const auto* binary = node.as_if<ast::BinaryExpression>();
    if (node.kind == ast::ExpressionKind::ConditionalOp ||
        (binary != nullptr && ast::OpInfo::isShortCircuit(binary->op)))
        return choice(node, operands);
    std::vector<Term> parts;
    parts.reserve(operands.size());
    for (const ast::Expression* operand : operands) parts.push_back(expression(*operand));
    if (const ast::Expression* stepped = target_of(node)) target(*stepped, Access::Kind::blocking);
    return combine(labels_.operation(node), parts);
}

/// The first operand decides whether the others are evaluated.
StampWalk::Term StampWalk::choice(const ast::Expression& node, const std::vector<const ast::Expression*>& operands) {
    const std::uint64_t label = labels_.operation(node);
    const Id outer = process_.guard;
    const std::size_t first_read = process_.reads.size();
    std::vector<Term> parts{expression(*operands.front())};
    const bool selects = node.kind == ast::ExpressionKind::ConditionalOp;
    std::vector<Id> reads = selects ? read_since(first_read) : std::vector<Id>();
    while (parts.size() < operands.size()) {
        process_.guard = graph.add(chained(label, parts.size()), {outer, parts.front().node});
        parts.push_back(expression(*operands[parts.size()]));
    }
    process_.guard = outer;
    const Term term = combine(label, parts);
    guards(std::move(reads), process_.writes.size(), term.shape);
    return term;
}

StampWalk::Term StampWalk::assignment(const ast::AssignmentExpression& node) {
    const std::optional<Term> outer = process_.compound;
    if (node.isCompound()) process_.compound = expression(node.left());
    const Term value = expression(node.right());
    process_.compound = outer;
    const Term place = target(node.left(), node.isNonBlocking() ? Access::Kind::deferred : Access::Kind::blocking);
    return combine(graph.word(node.isNonBlocking() ? "<=" : "="), {place, value});
}

std::uint64_t StampWalk::initialise(const ast::ValueSymbol& symbol, const ast::Expression* value) {
    if (value == nullptr) return 0;
    const Term given = expression(*value);
    return commit(combine(graph.word("="), {target(symbol, {.kind = Access::Kind::blocking}), given})).shape;
}

StampWalk::Term StampWalk::call(const ast::CallExpression& node) {
    const ast::SubroutineSymbol* symbol = node.isSystemCall() ? nullptr : std::get<0>(node.subroutine);
    const bool loads_image = symbol == nullptr && node.getSubroutineName().starts_with("$readmem");
    const std::size_t first_read = process_.reads.size();
    std::vector<Term> parts;
    for (std::size_t i = 0; i < node.arguments().size(); ++i) {
        const ast::Expression& argument = bare(*node.arguments()[i]);
        parts.push_back(loads_image && i == 0 ? combine(labels_.image(argument)) : expression(argument));
        const auto direction = symbol != nullptr ? symbol->getArguments()[i]->direction : ast::ArgumentDirection::In;
        const auto* output = argument.as_if<ast::AssignmentExpression>();
        if (output != nullptr && direction == ast::ArgumentDirection::InOut)
            parts.push_back(expression(output->left()));
        if (output == nullptr && (direction == ast::ArgumentDirection::Ref || (loads_image && i == 1)))
            target(argument, Access::Kind::blocking);
    }
    if (symbol == nullptr) return combine(labels_.operation(node), parts);

    const Routine& callee = routine(*symbol);
    // The callee's arguments are shared by all its callers, so each one that decides in it guards all of it.
    if (callee.has_guards) guards(read_since(first_read), process_.writes.size(), callee.shape);
    for (const ast::FormalArgumentSymbol* argument : symbol->getArguments()) {
        if (argument->direction != ast::ArgumentDirection::In) process_.reads.push_back(signal(*argument));
    }
    if (symbol->returnValVar != nullptr) process_.reads.push_back(signal(*symbol->returnValVar));
    std::vector<Id> reads;
    for (const Access& access : callee.accesses) {
        if (access.kind == Access::Kind::read) {
            reads.push_back(read(*access.signal).node);
        } else {
            process_.targets.push_back(access);
        }
    }
    parts.push_back({callee.body, callee.shape});
    parts.push_back({graph.add_set("reads", std::move(reads))});
    const Term term = combine(labels_.operation(node), parts);
    std::vector<Id> site{term.node, reached()};
    if (process_.subroutine != nullptr) site.push_back(routines_[process_.subroutine].callers);
    graph.join(callee.callers, graph.add("call", std::move(site)));
    return term;
}

/// Its result does not depend on its other callers. The points in it do.
const StampWalk::Routine& StampWalk::routine(const ast::SubroutineSymbol& symbol) {
    const auto [entry, is_new] = routines_.try_emplace(&symbol);
    Routine& own = entry->second;
    if (!is_new) return own;
    own.body = graph.add_hub(labels_.name(symbol));
    own.callers = graph.add_hub(chained(labels_.name(symbol), graph.word("callers")));
    Process caller =
        std::exchange(process_, {.guard = graph.add("subroutine"), .subroutine = &symbol, .is_clocked = true});
    std::vector<Term> arguments;
    for (const ast::FormalArgumentSymbol* argument : symbol.getArguments())
        arguments.push_back(combine(graph.word(std::string(toString(argument->direction))), {read(*argument)}));
    if (symbol.returnValVar != nullptr) arguments.push_back(read(*symbol.returnValVar));
    const Term heading = combine(graph.word("arguments"), arguments);
    graph.join(own.body, heading.node);
    process_.reads.clear();
    own.shape = chained(heading.shape, statement(symbol.getBody()));
    own.has_guards = !process_.guards.empty();
    for (const Access& access : process_.accesses) {
        if (access.signal != nullptr && is_outer(*access.signal)) own.accesses.insert(access);
    }
    process_ = std::move(caller);
    return own;
}

/// Whether the walk is in a subroutine that does not declare it.
bool StampWalk::is_outer(const ast::Symbol& symbol) const {
    return process_.subroutine != nullptr && subroutine_around(symbol) != process_.subroutine;
}

/// `whole` is the outermost of the selects that the expression is in.
StampWalk::Term StampWalk::target(const ast::Expression& given, Access::Kind kind, const ast::Expression* whole) {
    const ast::Expression& node = bare(given);
    if (const ast::Expression* behind = behind_modport(node)) return target(*behind, kind);
    // The elements of a pattern on the left are assignments themselves.
    if (const auto* element = node.as_if<ast::AssignmentExpression>()) return target(element->left(), kind);
    if (const auto* named = node.as_if<ast::ValueExpressionBase>()) {
        Access access{.kind = kind};
        if (whole != nullptr) {
            ast::EvalContext context(design_.top().body);
            const ast::ValuePath path(*whole, context);
            if (path.lsp != nullptr && path.lsp != &node && path.lspBounds.first <= path.lspBounds.second)
                access = {.kind = kind, .low = path.lspBounds.first, .end = path.lspBounds.second + 1};
        }
        return target(named->symbol, access);
    }
    std::vector<Term> parts;
    for (const ast::Expression* operand : values_in(node)) {
        if (whole_of(node) == nullptr) {
            parts.push_back(target(*operand, kind));
        } else {
            parts.push_back(parts.empty() ? target(*operand, kind, whole != nullptr ? whole : &node)
                                          : expression(*operand));
        }
    }
    return combine(labels_.operation(node), parts);
}

StampWalk::Term StampWalk::target(const ast::ValueSymbol& symbol, Access access) {
    access.signal = &symbol;
    process_.targets.push_back(access);
    return combine(graph.outline(signal(symbol)));
}

StampWalk::Id StampWalk::carried(Loop& loop, const ast::ValueSymbol& symbol) {
    const auto [entry, is_new] = loop.carried.try_emplace(&symbol);
    if (is_new) entry->second = graph.add_hub(graph.word("carried"));
    return entry->second;
}

StampWalk::Term StampWalk::read(const ast::ValueSymbol& symbol) {
    process_.accesses.push_back({&symbol});
    const Id hub = signal(symbol);
    process_.reads.push_back(hub);
    const auto written = process_.written.find(&symbol);
    const std::uint64_t seen = written == process_.written.end() ? 0 : written->second.blocking;
    std::vector<Id> parts{written == process_.written.end() ? hub : written->second.counter.value_or(hub)};
    if (parts.front() == hub) {
        for (Loop& each : process_.loops) parts.push_back(carried(each, symbol));
    }
    const bool is_plain = seen == 0 && parts.size() == 1;
    return {is_plain ? parts.front() : graph.add(seen, std::move(parts)), graph.outline(hub)};
}

StampWalk::Term StampWalk::tested(const ast::Expression& given, std::vector<Id>& reads) {
    const Term term = expression(given);
    std::ranges::copy(process_.reads, std::back_inserter(reads));
    return commit(term);
}

StampWalk::Term StampWalk::commit(const Term& term) {
    const std::vector<Access> targets = std::exchange(process_.targets, {});
    std::vector<Id> reads = std::exchange(process_.reads, {});
    for (auto point = process_.open.rbegin(); point != process_.open.rend() && !point->is_placed; ++point) {
        point->is_placed = true;
        for (const Access& access : targets) point->drives.push_back(signal(*access.signal));
    }
    for (auto guard = process_.guards.rbegin(); guard != process_.guards.rend() && guard->is_open; ++guard) {
        guard->is_open = false;
        guard->end_write += targets.size();
    }
    if (targets.empty()) return term;
    const std::size_t first_write = process_.writes.size();
    const Id effect = graph.add("effect", {term.node, reached()});
    for (const Access& access : targets) {
        Written& written = process_.written[access.signal];
        const std::uint64_t level = written.layers.depth(access) + 1;
        written.layers.raise(access, level);
        const Id write = graph.add(level, {effect});
        graph.join(is_outer(*access.signal) ? routines_[process_.subroutine].body : signal(*access.signal), write);
        if (written.counter) graph.join(*written.counter, write);
        process_.accesses.push_back(access);
        process_.writes.push_back({access, graph.outline(write)});
        if (access.kind != Access::Kind::blocking) continue;
        written.blocking += graph.outline(write);
        for (Loop& each : process_.loops) graph.join(carried(each, *access.signal), write);
    }
    readers_.push_back({std::move(reads), settled_since(first_write)});
    return term;
}

}  // namespace hilt
