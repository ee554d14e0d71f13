#include "host/generate/mcdc/problem.hpp"

namespace hilt {

namespace {

/// The value of each node, or just `always` for a tree without any.
Word node_values(Aig& aig, const Tree& tree, const Word& conditions) {
    using enum Tree::Op;
    Word value;
    for (const auto [op, left, right] : tree.nodes()) {
        if (op == condition) value.push_back(conditions[left]);
        if (op == constant) value.push_back(Lit::constant(left != 0));
        if (op == negation) value.push_back(!value[left]);
        if (op == conjunction) value.push_back(aig.both(value[left], value[right]));
        if (op == disjunction) value.push_back(aig.either(value[left], value[right]));
        if (op == exclusion) value.push_back(aig.differ(value[left], value[right]));
    }
    return value.empty() ? Word{always} : value;
}

/// Those of the objectives' points, and of the points around them, which their reasons speak of.
std::vector<Probe> probes_for(const Design& design, const Objectives& objectives) {
    std::vector<bool> is_wanted(design.table.points.size());
    for (const Objective objective : objectives) {
        for (std::optional<Branch> at = Branch{objective.point}; at; at = design.table.points[at->point].enclosing)
            is_wanted[at->point] = true;
    }
    std::vector<Probe> probes = design.hardware.probes;
    std::erase_if(probes, [&](const Probe& probe) { return !is_wanted[probe.point]; });
    return probes;
}

}  // namespace

TreeLogic::TreeLogic(Aig& aig, const Tree& tree, const Word& conditions, std::optional<std::uint32_t> only)
    : deciding(conditions.size()) {
    using enum Tree::Op;
    const std::vector<Tree::Node>& nodes = tree.nodes();
    const Word value = node_values(aig, tree, conditions);
    outcome = value.back();
    if (tree.is_shared()) {
        for (std::uint32_t i = 0; i < conditions.size(); ++i) {
            if (only && only != i) continue;
            Word flipped = conditions;
            flipped[i] = !flipped[i];
            deciding[i] = aig.differ(outcome, node_values(aig, tree, flipped).back());
        }
        return;
    }
    Word decides(value.size(), never);
    decides.back() = always;
    for (std::size_t i = nodes.size(); i-- > 0;) {
        const auto [op, left, right] = nodes[i];
        if (op == condition) {
            deciding[left] = decides[i];
        } else if (op == negation) {
            decides[left] = decides[i];
        } else if (op != constant) {
            decides[left] = aig.both(decides[i], op == exclusion ? always : value[right].is(op == conjunction));
            decides[right] = aig.both(decides[i], op == exclusion ? always : value[left].is(op == conjunction));
        }
    }
}

Lit matches(Aig& aig, const Word& word, const Masked& pattern) {
    Word required;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (pattern.care[i]) required.push_back(word[i].is(pattern.value[i]));
    }
    return aig.all(required);
}

Lit shows(Aig& aig, const Half& half, const Tree& tree, const Word& conditions) {
    const auto [condition, value, outcome] = half;
    const TreeLogic logic(aig, tree, conditions, condition.index);
    const Lit decides = aig.both(logic.deciding[condition.index], conditions[condition.index].is(value));
    return aig.both(decides, logic.outcome.is(outcome));
}

Problem::Problem(const Design& design, Rests rests)
    : graph_(design, design.hardware.probed(), design.depth, rests),
      aig_(graph_.aig()),
      watches_(design.table.points.size()) {
    for (const Probe& probe : design.hardware.probes) watch(probe);
}

Problem::Problem(const Design& design, const Restriction& restriction, const Objectives& objectives, const Word& roots)
    : graph_(design, Netlist{.outputs = roots, .probes = probes_for(design, objectives)}.observed(), restriction),
      aig_(graph_.aig()),
      watches_(design.table.points.size()) {
    for (const Probe& probe : probes_for(design, objectives)) watch(probe);
}

void Problem::watch(const Probe& probe) {
    Goal executed = graph_.both(graph_.earns(), graph_.goal(probe.enable));
    for (const Lit lit : {probe.enable, probe.outcome}) executed = graph_.both(executed, graph_.is_known(lit));
    const Goal outcome = graph_.goal(probe.outcome);
    Goal whole = executed;
    Watch seen{.as_is = {probe.point, never, outcome.possibly},
               .known = {probe.point, never, outcome.surely},
               .surely_true = aig_.both(executed.surely, outcome.surely),
               .surely_false = aig_.both(executed.surely, !outcome.surely),
               .executed = executed.possibly};
    for (const Lit condition : probe.conditions) {
        whole = graph_.both(whole, graph_.is_known(condition));
        seen.as_is.conditions.push_back(graph_.goal(condition).possibly);
        seen.known.conditions.push_back(graph_.goal(condition).surely);
    }
    seen.as_is.enable = whole.possibly;
    seen.known.enable = whole.surely;
    watches_[probe.point].push_back(std::move(seen));
}

template <typename Test>
Goal Problem::any_evaluation(PointId id, const Test& test) {
    Goal goal;
    for (const Watch& watch : watches_[id]) {
        goal.surely = aig_.either(goal.surely, aig_.both(watch.known.enable, test(watch.known.conditions)));
        goal.possibly = aig_.either(goal.possibly, aig_.both(watch.as_is.enable, test(watch.as_is.conditions)));
    }
    return goal;
}

Goal Problem::goal(Branch branch) {
    Goal goal;
    for (const Watch& watch : watches_[branch.point]) {
        goal.surely = aig_.either(goal.surely, branch.outcome ? watch.surely_true : watch.surely_false);
        goal.possibly = aig_.either(goal.possibly, aig_.both(watch.executed, watch.as_is.outcome.is(branch.outcome)));
    }
    return goal;
}

Goal Problem::goal(Half half) {
    const PointId id = half.condition.point;
    return any_evaluation(id, [&](const Word& conditions) { return shows(aig_, half, point(id).tree, conditions); });
}

Goal Problem::goal(PointId id, const Masked& conditions) {
    return any_evaluation(id, [&](const Word& actual) { return matches(aig_, actual, conditions); });
}

std::vector<Half> Problem::pairings(ConditionId id) const {
    using enum Tree::Op;
    const std::vector<Tree::Node>& nodes = point(id.point).tree.nodes();
    if (point(id.point).tree.is_shared()) return {{id, false, false}, {id, false, true}};
    std::optional<std::uint32_t> on_path;
    bool inverted = false;
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        const auto [op, left, right] = nodes[i];
        const bool is_above =
            op != condition && op != constant && (left == on_path || (op != negation && right == on_path));
        if (!is_above && (op != condition || left != id.index)) continue;
        if (op == exclusion) return {{id, false, false}, {id, false, true}};
        if (op == negation) inverted = !inverted;
        on_path = i;
    }
    return {{id, false, inverted}};
}

}  // namespace hilt
