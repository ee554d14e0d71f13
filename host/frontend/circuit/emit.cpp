#include "host/frontend/circuit/emit.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/frontend/circuit/decisions.hpp"
#include "host/frontend/circuit/interpreter.hpp"
#include "host/frontend/circuit/tautology.hpp"
#include "host/frontend/circuit/verilog.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::circuit {
namespace {

/// Decisions may share logic, so that a small circuit has very many nodes in them.
constexpr std::size_t most_tree_nodes = 1'000'000;

std::vector<GivenDecision> decisions_of(const Circuit& circuit, const Verilog& verilog,
                                        std::vector<Diagnostic>& warnings) {
    std::vector<GivenDecision> decisions;
    std::size_t nodes = 0;
    for (const Decision& decision : circuit.decisions) {
        const Origin& origin = decision.origin;
        Logic logic = logic_of(circuit, decision);
        nodes += logic.tree.nodes().size();
        if (nodes > most_tree_nodes) {
            throw input_error("too-many"_name, origin.place,
                              fmt::format("{}: the decisions up to this one have more than {} operators and conditions",
                                          origin.label(), most_tree_nodes),
                              "name fewer decisions, or give them stops");
        }
        if (logic.conditions.empty()) {
            warnings.push_back(warning_of("no-conditions"_name, origin.place,
                                          fmt::format("{} has no conditions, so it is no decision", origin.label()),
                                          "only constants are behind it"));
            continue;
        }
        GivenDecision given{.point = {.place = origin.place,
                                      .instance = verilog.top,
                                      .text = origin.title(),
                                      .tree = std::move(logic.tree)},
                            .outcome = verilog.nets[decision.net],
                            .start = decision.start};
        for (const NetId id : logic.conditions) {
            const Origin& source = circuit.nets[id].origin;
            const bool is_known = !source.name.empty() || source.block;
            given.point.conditions.push_back({is_known ? source.title() : verilog.nets[id],
                                              source.place.file.empty() ? origin.place : source.place});
            given.nets.push_back(verilog.nets[id]);
        }
        decisions.push_back(std::move(given));
    }
    return decisions;
}

/// What must happen for a gate that is claimed to have a value to say anything, if it offers a choice. No gate shows
/// which of its operands is the guard, so none may settle it for ever.
std::vector<std::string> choices_of(const Circuit& circuit, const Verilog& verilog, const Net& net, bool value) {
    if (net.op == Op::constant) return {"1'b0"};
    std::vector<std::string> triggers;
    if (net.op == Op::implies && value) {
        std::string guards;
        for (const Net* gate = &net; gate->op == Op::implies; gate = &circuit.nets[circuit.driver(gate->operands[1])])
            guards += (guards.empty() ? "" : " && ") + verilog.nets[gate->operands[0]];
        triggers.push_back(guards);
    } else if (net.op == (value ? Op::disjunction : Op::conjunction)) {
        for (const NetId operand : net.operands) triggers.push_back((value ? "!" : "") + verilog.nets[operand]);
    } else if (net.op == Op::ite) {
        for (const bool way : {true, false}) {
            if (circuit.nets[circuit.driver(net.operands[way ? 1 : 2])].op != Op::constant)
                triggers.push_back((way ? "" : "!") + verilog.nets[net.operands[0]]);
        }
        if (triggers.empty()) triggers.emplace_back("1'b0");
    }
    return triggers;
}

/// The claims that the assertion joins.
std::vector<Claim> claims_of(const Circuit& circuit, const Sink& assertion) {
    std::vector<Claim> claims;
    std::set<Claim> seen;
    for (std::vector<Claim> pending{{assertion.net, true}}; !pending.empty();) {
        const auto [id, value] = pending.back();
        pending.pop_back();
        if (!seen.emplace(id, value).second) continue;
        const Net& net = circuit.nets[id];
        if (net.op == Op::wire || net.op == Op::negation) {
            pending.emplace_back(net.operands[0], value == (net.op == Op::wire));
        } else if (net.op == Op::implies && !value) {
            pending.insert(pending.end(), {{net.operands[0], true}, {net.operands[1], false}});
        } else if (net.op == (value ? Op::conjunction : Op::disjunction)) {
            for (const NetId operand : net.operands) pending.emplace_back(operand, value);
        } else {
            claims.emplace_back(id, value);
        }
    }
    return claims;
}

/// Those of each claim, or one that nothing reaches if no claim can fail.
std::vector<std::string> triggers_of(const Circuit& circuit, const Verilog& verilog, const Sink& assertion,
                                     Tautologies& tautologies) {
    const std::vector<Claim> claims = claims_of(circuit, assertion);
    if (!tautologies.can_fail(claims)) return {"1'b0"};
    std::set<std::string> triggers;
    for (const auto& [id, value] : claims) {
        for (std::string& trigger : choices_of(circuit, verilog, circuit.nets[id], value))
            triggers.insert(std::move(trigger));
    }
    return {triggers.begin(), triggers.end()};
}

std::vector<Predicate> predicates_of(const Circuit& circuit, const Verilog& verilog) {
    std::vector<Predicate> predicates;
    if (!verilog.reset.empty())
        predicates.push_back({.role = Predicate::Role::assumption, .text = "!" + verilog.reset});
    const bool has_outputs = std::ranges::count(circuit.sinks, Sink::Role::output, &Sink::role) != 0;
    Tautologies tautologies(circuit);
    for (std::size_t i = 0; i < circuit.sinks.size(); ++i) {
        const Sink& sink = circuit.sinks[i];
        if (sink.role == Sink::Role::output) continue;
        const auto role = sink.role == Sink::Role::assertion ? Predicate::Role::assertion
                          : sink.role == Sink::Role::target  ? Predicate::Role::target
                                                             : Predicate::Role::assumption;
        predicates.push_back({role, verilog.sinks[i], sink.origin.place, sink.origin.title()});
        // With no output for the interpreter to judge, a pass would rest on assertions alone.
        if (has_outputs || sink.role != Sink::Role::assertion) continue;
        const std::vector<std::string> triggers = triggers_of(circuit, verilog, sink, tautologies);
        for (std::size_t n = 0; n < triggers.size(); ++n) {
            predicates.push_back({Predicate::Role::target, triggers[n], sink.origin.place,
                                  fmt::format("trigger{} of {}", triggers.size() == 1 ? "" : fmt::format(" {}", n + 1),
                                              sink.origin.title())});
        }
    }
    return predicates;
}

}  // namespace

Emitted emit(const Circuit& circuit) {
    Verilog verilog = to_verilog(circuit);
    Emitted emitted;
    DesignOptions& design = emitted.design;
    design.top = verilog.top;
    if (!verilog.clock.empty()) design.clocks = {{verilog.clock}};
    design.no_reset = verilog.reset.empty();
    if (!design.no_reset) design.resets_high = {verilog.reset};
    design.predicates = predicates_of(circuit, verilog);
    design.decisions = decisions_of(circuit, verilog, emitted.warnings);
    design.texts = {{verilog.top + ".v", std::move(verilog.text)}};

    emitted.notes.push_back(fmt::format(
        "a circuit with {}, {} and {}", counted(circuit.nets_of(Op::input).size(), "input"),
        counted(circuit.nets_of(Op::latch).size(), "latch", "latches"), counted(design.decisions->size(), "decision")));
    if (!design.no_reset) {
        emitted.notes.push_back(
            fmt::format("{} and {} were added: the circuit's step 0 is a test's step 1", verilog.clock, verilog.reset));
    }
    if (!verilog.renamed.empty())
        emitted.notes.push_back(fmt::format("ports renamed: {}", fmt::join(verilog.renamed, ", ")));
    emitted.interpreter = [kept = std::make_shared<const Circuit>(circuit)](const Interface& interface) {
        return make_oracle(kept, interface);
    };
    return emitted;
}

}  // namespace hilt::circuit
