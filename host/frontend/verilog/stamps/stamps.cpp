// The members of modules, and the stamps themselves.

#include "host/frontend/verilog/stamps/stamps.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include <fmt/format.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"
#include "host/frontend/verilog/stamps/walk.hpp"

namespace hilt {
namespace {

std::string all_code(const Elaboration& design) {
    std::string code;
    for (const syntax::SyntaxNode* declaration : design.declarations()) code += print_code(*declaration);
    for (const auto& parameter : design.top().body.membersOfType<ast::ParameterSymbol>())
        code += " " + exact_text(parameter.getValue());
    return code;
}

std::string stamp_text(std::uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

}  // namespace

StampWalk::StampWalk(const Elaboration& design, std::set<PointOrigin> wanted)
    : design_(design), wanted_(std::move(wanted)), labels_(design, graph) {
    scope(design.top().body);
    for (const ast::InstanceSymbol* instance : design.interfaces()) scope(instance->body);
    link_readers();
}

void StampWalk::scope(const ast::Scope& members) {
    const auto is_foreign = [this](const ast::Symbol& symbol) {
        const syntax::SyntaxNode* written = symbol.getSyntax();
        return design_.is_added(symbol.location) || (written != nullptr && design_.is_debug(*written));
    };
    for_each_member(members, [this](const ast::Symbol& symbol) { member(symbol); }, is_foreign);
}

void StampWalk::begin(const std::string& kind, std::vector<Id> events) {
    const bool is_clocked = !events.empty();
    process_ = {.guard = graph.add_set(kind, std::move(events)), .is_clocked = is_clocked};
}

void StampWalk::member(const ast::Symbol& symbol) {
    if (const auto* instance = symbol.as_if<ast::InstanceSymbol>()) {
        for (const ast::PortConnection* connection : instance->getPortConnections()) connect(*connection);
    } else if (const auto* process = symbol.as_if<ast::ProceduralBlockSymbol>()) {
        block(*process);
    } else if (const auto* assign = symbol.as_if<ast::ContinuousAssignSymbol>()) {
        begin("assign");
        close(0, commit(expression(assign->getAssignment())).shape);
    } else if (symbol.kind == ast::SymbolKind::Net || symbol.kind == ast::SymbolKind::Variable) {
        begin(symbol.kind == ast::SymbolKind::Net ? "assign" : "initial");
        close(0, initialise(symbol.as<ast::ValueSymbol>(), symbol.as<ast::ValueSymbol>().getInitializer()));
    } else if (const auto* gate = symbol.as_if<ast::PrimitiveInstanceSymbol>()) {
        tie(std::string(gate->primitiveType.name), gate->getPortConnections(), false);
    } else if (const auto* alias = symbol.as_if<ast::NetAliasSymbol>()) {
        tie("alias", alias->getNetReferences(), true);
    } else if (const auto* declared = symbol.as_if<ast::PortSymbol>()) {
        port(*declared);
    }
}

void StampWalk::block(const ast::ProceduralBlockSymbol& symbol) {
    if (symbol.isFromAssertion || symbol.procedureKind == ast::ProceduralBlockKind::Final) return;
    begin("always");
    std::vector<Id> events;
    if (const auto* timed = symbol.getBody().as_if<ast::TimedStatement>()) {
        for (const ast::SignalEventControl* event : events_in(timed->timing)) {
            if (event->edge != ast::EdgeKind::None)
                events.push_back(graph.add(std::string(toString(event->edge)), {expression(event->expr).node}));
        }
    }
    begin(symbol.procedureKind == ast::ProceduralBlockKind::Initial ? "initial" : "always", std::move(events));
    statement(symbol.getBody());
}

/// Notes what drives a port from outside the logic that hilt reads, and an output's initial value.
void StampWalk::port(const ast::PortSymbol& symbol) {
    if (symbol.internalSymbol == nullptr || !symbol.internalSymbol->isValue()) return;
    const auto& inner = symbol.internalSymbol->as<ast::ValueSymbol>();
    const ast::InstanceBodySymbol& body = *symbol.getParentScope()->getContainingInstance();
    if (&body == &design_.top().body && symbol.direction != ast::ArgumentDirection::Out)
        graph.join(signal(inner), graph.add("input"));
    if (symbol.direction == ast::ArgumentDirection::In) return;
    if (const std::string_view module = body.getDefinition().name; design_.black_boxes().contains(module))
        graph.join(signal(inner), graph.add(fmt::format("black box {}", module)));
    begin("initial");
    initialise(inner, symbol.getInitializer());
}

void StampWalk::connect(const ast::PortConnection& connection) {
    std::vector<const ast::PortSymbol*> ports;
    if (const auto* one = connection.port.as_if<ast::PortSymbol>()) ports = {one};
    if (const auto* many = connection.port.as_if<ast::MultiPortSymbol>())
        ports.assign(many->ports.begin(), many->ports.end());
    if (ports.empty() || connection.getExpression() == nullptr) return;
    const ast::Expression& outer = connected_end(bare(*connection.getExpression()));
    const auto inner = [&](bool writes) {
        std::vector<Term> parts;
        for (const ast::PortSymbol* each : ports) {
            if (const ast::Expression* named = each->getInternalExpr()) {
                parts.push_back(writes ? target(*named, Access::Kind::deferred) : expression(*named));
            } else if (each->internalSymbol != nullptr && each->internalSymbol->isValue()) {
                const auto& behind = each->internalSymbol->as<ast::ValueSymbol>();
                parts.push_back(writes ? target(behind, {.kind = Access::Kind::deferred}) : read(behind));
            }
        }
        return combine(graph.word("port"), parts);
    };
    const auto only = [&](ast::ArgumentDirection direction) {
        return std::ranges::all_of(ports, [&](const ast::PortSymbol* each) { return each->direction == direction; });
    };
    if (!only(ast::ArgumentDirection::Out)) {
        begin("assign");
        close(0, commit(combine(graph.word("in"), {inner(true), expression(outer)})).shape);
    }
    if (!only(ast::ArgumentDirection::In)) {
        begin("assign");
        close(0, commit(combine(graph.word("out"), {target(outer, Access::Kind::deferred), inner(false)})).shape);
    }
}

/// Each output among the ends depends on all of them.
void StampWalk::tie(const std::string& kind, std::span<const ast::Expression* const> ends, bool is_two_way) {
    begin("assign");
    std::vector<Term> parts;
    for (const ast::Expression* end : ends) {
        const ast::Expression& own = connected_end(bare(*end));
        if (is_two_way || &own != &bare(*end)) target(own, Access::Kind::deferred);
        parts.push_back(expression(own));
    }
    commit(combine(graph.word(kind), parts));
}

void stamp_points(const Elaboration& design, const std::map<PointId, PointOrigin>& origins,
                  std::vector<Point>& points) {
    std::set<PointOrigin> wanted;
    for (const auto& [id, origin] : origins) wanted.insert(origin);
    StampWalk walk(design, std::move(wanted));
    std::vector<StampGraph::Id> roots(walk.found.size());
    std::ranges::transform(walk.found, roots.begin(), &StampWalk::Found::node);
    const std::vector<std::uint64_t> hashes = walk.graph.fingerprints(roots);
    std::map<PointOrigin, std::uint64_t> stamps;
    for (std::size_t i = 0; i < roots.size(); ++i)
        stamps[walk.found[i].origin] += chained(hashes[i], walk.found[i].guarded);

    std::optional<std::uint64_t> whole;
    for (const auto& [id, origin] : origins) {
        const auto stamp = stamps.find(origin);
        // For a point that the walk did not meet, any edit must count.
        if (stamp == stamps.end() && !whole) whole = walk.graph.word(all_code(design));
        points[id].stamp = stamp_text(stamp != stamps.end() ? stamp->second : whole.value_or(0));
    }
}

void stamp_given_points(const Elaboration& design, std::span<const GivenDecision> decisions,
                        std::vector<Point>& points) {
    StampWalk walk(design, {});
    const auto node_of = [&](const std::string& code) {
        std::string names = code;
        std::ranges::replace_if(names, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
        std::vector<StampGraph::Id> signals;
        std::istringstream words(names);
        for (std::string name; words >> name;) {
            const ast::Symbol* symbol = design.top().body.find(name);
            if (symbol != nullptr && symbol->isValue()) signals.push_back(walk.signal(symbol->as<ast::ValueSymbol>()));
        }
        return walk.graph.add(code, std::move(signals));
    };
    std::vector<StampGraph::Id> roots;
    for (const GivenDecision& given : decisions) {
        std::vector<StampGraph::Id> nets{node_of(given.outcome)};
        std::ranges::transform(given.nets, std::back_inserter(nets), node_of);
        roots.push_back(walk.graph.add("given", std::move(nets)));
    }
    const std::vector<std::uint64_t> hashes = walk.graph.fingerprints(roots);
    for (std::size_t i = 0; i < hashes.size(); ++i) points[i].stamp = stamp_text(hashes[i]);
}

}  // namespace hilt
