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
    const std::vector<Point>& points = design.table.points;
    Observations seen(design, faulty, simulator, Observations::Wanted::everything);
    seen.add(0, test, effort);
    confirm(seen, faulty, std::span(&test, 1), jobs);
    std::set<Branch> branches;
    std::set<ConditionId> conditions;
    for (const auto& entry : seen.observed()) {
        const auto& [point, values, outcome] = entry.first.evaluation;
        branches.insert({point, outcome});
        mark(branches, points[point].enclosing, points);
        for (const Half& half : halves_in(point, points[point].tree, values, outcome))
            conditions.insert(half.condition);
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
    for (const Objective row : objectives_of(points)) {
        const auto took = [&](bool outcome) { return seen.taken().contains({row.point, outcome}); };
        if (row.is_condition()) {
            add(took(false) || took(true), conditions.contains(row.condition()));
        } else {
            add(took(row.branch().outcome), branches.contains(row.branch()));
        }
    }
    for (std::size_t i = 0; i < assignments.size(); ++i) add(was_executed(assignments[i]), assigned[i]);
    return influence;
}

}  // namespace

std::vector<Element> elements_of(const FaultyDesign& faulty) {
    const std::vector<Point>& points = faulty.design().table.points;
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
    for (const Objective row : objectives_of(points)) {
        const auto [point, place, text, name] = source_of(row, points);
        const bool has_outcome = !row.is_condition() && !point.is_arm();
        elements.push_back({row.is_condition() ? Element::Kind::condition : Element::Kind::branch, place,
                            point.instance, has_outcome ? fmt::format("{} is {}", text, row.branch().outcome) : text,
                            takes_fault(row.point)});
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
