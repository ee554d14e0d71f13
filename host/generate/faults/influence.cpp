// A condition or an outcome was used if flipping one evaluation changes a checked output. An assignment was used if
// inverting its value does. A case arm was used if anything in it was.

#include "host/generate/faults/influence.hpp"

#include <fmt/format.h>

#include "host/generate/faults/observer.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t influence_budget = 20'000'000'000;

/// Adds the branch, and those around it.
void mark(std::set<Branch>& used, std::optional<Branch> branch, const std::vector<Point>& points) {
    for (; branch; branch = points[branch->point].enclosing) {
        if (points[branch->point].is_arm()) used.insert(*branch);
    }
}

Influence influence_in(const Design& design, FaultyDesign& faulty, FaultSimulator& simulator, const Test& test,
                       std::uint64_t effort, std::size_t jobs) {
    const std::vector<Point>& points = design.copies.points;
    Observations seen(design, faulty, simulator, Observations::Wanted::everything);
    seen.add(0, test, effort);
    confirm(seen, faulty, std::span(&test, 1), jobs);
    std::set<Branch> branches;
    std::set<ConditionId> conditions;
    for (const auto& entry : seen.observed()) {
        const auto& [point, values, outcome] = entry.first.evaluation;
        branches.insert({point, outcome});
        mark(branches, points[point].enclosing, points);
        const Bits deciding = points[point].tree.deciding(values);
        for (std::uint32_t i = 0; i < deciding.width(); ++i) {
            if (deciding[i]) conditions.insert({point, i});
        }
    }

    const std::vector<AssignmentSite>& assignments = faulty.table().assignments;
    const auto was_executed = [&](const AssignmentSite& assignment) {
        return opens_with_reset(test, design.interface) &&
               (!assignment.enclosing || seen.taken().contains(*assignment.enclosing));
    };
    std::vector<Injection> inversions;
    std::vector<std::size_t> inverted;
    for (std::size_t i = 0; i < assignments.size(); ++i) {
        if (!assignments[i].site.key || !opens_with_reset(test, design.interface)) continue;
        inversions.push_back({{Fault::Kind::inverted, *assignments[i].site.key}});
        inverted.push_back(i);
    }
    const std::vector<std::optional<Effect>> effects = simulator.effects(test, inversions);
    std::vector<std::pair<Injection, Effect>> claims;
    std::vector<bool> assigned(assignments.size());
    for (std::size_t i = 0; i < effects.size(); ++i) {
        if (!effects[i]) continue;
        claims.emplace_back(inversions[i], *effects[i]);
        assigned[inverted[i]] = true;
        mark(branches, assignments[inverted[i]].enclosing, points);
    }
    faulty.confirm(test, claims, jobs);

    Influence influence{.is_whole = !seen.ran_out()};
    const auto add = [&](bool executed, bool used) {
        influence.executed.push_back(executed || used);
        influence.used.push_back(used);
    };
    for (PointId id = 0; id < points.size(); ++id) {
        for (std::uint32_t i = 0; i < points[id].conditions.size(); ++i)
            add(seen.taken().contains({id, false}) || seen.taken().contains({id, true}), conditions.contains({id, i}));
    }
    for (const Branch branch : branches_of(points)) add(seen.taken().contains(branch), branches.contains(branch));
    for (std::size_t i = 0; i < assignments.size(); ++i) add(was_executed(assignments[i]), assigned[i]);
    return influence;
}

}  // namespace

std::vector<Element> elements_of(const FaultyDesign& faulty) {
    const std::vector<Point>& points = faulty.design().copies.points;
    // An arm is judged by what is in it, so it is not analysed if a part of that is not.
    std::set<Branch> unanalysed_arms;
    for (const AssignmentSite& assignment : faulty.table().assignments) {
        if (!assignment.site.key) mark(unanalysed_arms, assignment.enclosing, points);
    }
    const auto takes_fault = [&](PointId id) {
        if (!points[id].blind_spot.empty()) return false;
        return points[id].is_arm() ? !unanalysed_arms.contains({id, true})
                                   : faulty.table().decisions[id].key.has_value();
    };
    std::vector<Element> elements;
    for (PointId id = 0; id < points.size(); ++id) {
        for (const Condition& condition : points[id].conditions)
            elements.push_back(
                {Element::Kind::condition, condition.place, points[id].instance, condition.text, takes_fault(id)});
    }
    for (const auto [id, outcome] : branches_of(points)) {
        const Point& point = points[id];
        elements.push_back({Element::Kind::branch, point.place, point.instance,
                            point.is_arm() ? point.text : fmt::format("{} is {}", point.text, outcome),
                            takes_fault(id)});
    }
    for (const AssignmentSite& assignment : faulty.table().assignments)
        elements.push_back({Element::Kind::assignment, assignment.place, assignment.instance, assignment.text,
                            assignment.site.key.has_value()});
    return elements;
}

std::vector<Influence> influence_of(const Design& design, FaultyDesign& faulty, std::span<const Test> tests,
                                    std::size_t jobs) {
    FaultSimulator simulator(faulty);
    std::vector<Influence> results;
    for (const Test& test : tests)
        results.push_back(influence_in(design, faulty, simulator, test, influence_budget / tests.size(), jobs));
    return results;
}

}  // namespace hilt
