#include "host/model/coverage/pairs.hpp"

#include <algorithm>
#include <utility>

#include "host/model/design/disagreement.hpp"

namespace hilt {

Pairs::Pairs(const std::vector<Point>& points, Criterion criterion)
    : points_(points), criterion_(criterion), seen_(points.size()) {
    for (const Objective objective : objectives_of(points)) {
        rows_.push_back({objective});
        ++seen_[objective.point].open;
    }
}

const Sighting* Pairs::partner_of(const Half& half, const Sighting& sighting) {
    const auto pair_up = [&](auto& firsts, const auto& own, const auto& other) {
        firsts.try_emplace(own, sighting);
        const auto found = firsts.find(other);
        return found == firsts.end() ? nullptr : &found->second;
    };
    Seen& seen = seen_[half.condition.point];
    if (criterion_ != Criterion::unique_cause) return pair_up(seen.halves, half, half.partner());
    Bits flipped = sighting.conditions;
    flipped.flip(half.condition.index);
    return pair_up(seen.vectors, sighting.conditions, flipped);
}

void Pairs::add(PointId point, const Sighting& sighting, bool can_pair) {
    // An arm has no row for a false outcome, which a damaged file may hold.
    if (is_complete(point) || (points_[point].is_arm() && !sighting.outcome)) return;
    const auto cover = [&](ObjectiveResult& row, std::vector<Sighting> evidence) {
        row.status = Status::covered;
        row.evidence = std::move(evidence);
        --seen_[point].open;
    };
    const Objective taken = Objective::of(Branch{point, sighting.outcome});
    if (ObjectiveResult& row = rows_[row_of(rows_, taken)]; !row.is_covered()) cover(row, {sighting});
    if (!can_pair) return;

    const std::size_t first = row_of(rows_, Objective::of(ConditionId{point, 0}));
    for (const Half& half : halves_in(point, points_[point].tree, sighting.conditions, sighting.outcome)) {
        ObjectiveResult& row = rows_[first + half.condition.index];
        if (const Sighting* partner = row.is_covered() ? nullptr : partner_of(half, sighting))
            cover(row, {half.value ? *partner : sighting, half.value ? sighting : *partner});
    }
}

std::set<std::size_t> Pairs::witnesses(std::size_t end) const {
    std::set<std::size_t> tests;
    for (const ObjectiveResult& row : rows_) {
        if (std::ranges::any_of(row.evidence, [&](const Sighting& seen) { return seen.test >= end; })) continue;
        for (const Sighting& sighting : row.evidence) tests.insert(sighting.test);
    }
    return tests;
}

Objectives Pairs::holes() const {
    Objectives holes;
    for (const ObjectiveResult& row : rows_) {
        if (!row.is_covered()) holes.push_back(row.objective);
    }
    return holes;
}

Coverage Pairs::conclude(const Findings& findings) const {
    Coverage coverage = rows_;
    for (ObjectiveResult& row : coverage) {
        const Point& point = points_[row.objective.point];
        const auto found = findings.find(row.objective);
        const bool is_proved = found != findings.end() && found->second.is_proof();
        if (row.is_covered() && is_proved)
            throw disagreement(point, "the target measured what was proved unreachable: " + found->second.reason);
        if (row.is_covered()) continue;
        if (found == findings.end())
            throw disagreement(point, "the target did not measure what a test was generated for");
        row.status = is_proved ? Status::unreachable : Status::unknown;
        row.finding = found->second;
    }
    return coverage;
}

void explain_the_rest(const Objectives& holes, Findings& findings, std::string_view reason) {
    for (const Objective hole : holes) findings.try_emplace(hole, Finding{.reason = std::string(reason)});
}

}  // namespace hilt
