#include "host/evidence/report/pairs.hpp"

#include <fmt/format.h>

#include "host/model/design/disagreement.hpp"

namespace hilt {
namespace {

template <typename Key>
Finding finding_for(const std::map<Key, Finding>& findings, Key key, bool measured, const Point& point) {
    const auto found = findings.find(key);
    if (measured && found != findings.end() && found->second.proof != ProofMethod::none) {
        throw disagreement(point, "the target measured what was proved unreachable: " + found->second.reason);
    }
    if (measured) return {};
    if (found == findings.end()) throw disagreement(point, "the target did not measure what a test was generated for");
    return found->second;
}

Status status_of(bool measured, const Finding& finding) {
    if (measured) return Status::covered;
    return finding.proof == ProofMethod::none ? Status::unknown : Status::unreachable;
}

}  // namespace

Counter::Counter(const std::vector<Point>& points, Criterion criterion)
    : points_(points), criterion_(criterion), seen_(points.size()) {
    for (std::size_t id = 0; id < points.size(); ++id) {
        seen_[id].open = points[id].conditions.size();
        seen_[id].pairs.resize(seen_[id].open);
        if (criterion != Criterion::unique_cause) seen_[id].halves.resize(seen_[id].open);
    }
}

void Counter::add(PointId point, const Sighting& sighting, bool conditions_known) {
    Seen& seen = seen_[point];
    if (std::optional<Sighting>& branch = seen.branches[sighting.outcome ? 1 : 0]; !branch) branch = sighting;
    if (!conditions_known || seen.open == 0 || seen.latest == sighting.conditions) return;
    if (criterion_ == Criterion::observable && !(is_observed && is_observed(point, sighting))) return;
    seen.latest = sighting.conditions;

    const Bits deciding = points_[point].tree.deciding(sighting.conditions);
    if (criterion_ == Criterion::unique_cause && deciding.any())
        seen.vectors.try_emplace(sighting.conditions, sighting);
    for (std::size_t index = 0; index < deciding.width(); ++index) {
        if (!deciding[index] || seen.pairs[index]) continue;
        const bool value = sighting.conditions[index];
        std::optional<Sighting> partner;
        if (criterion_ != Criterion::unique_cause) {
            const std::size_t slot = (value ? 2 : 0) + (sighting.outcome ? 1 : 0);
            if (!seen.halves[index][slot]) seen.halves[index][slot] = sighting;
            partner = seen.halves[index][3 - slot];
        } else {
            Bits flipped = sighting.conditions;
            flipped.flip(index);
            if (const auto found = seen.vectors.find(flipped); found != seen.vectors.end()) partner = found->second;
        }
        if (!partner) continue;
        seen.pairs[index] = value ? Pair{*partner, sighting} : Pair{sighting, *partner};
        --seen.open;
    }
}

std::set<std::size_t> Counter::witnesses() const {
    std::set<std::size_t> tests;
    for (const Seen& seen : seen_) {
        for (const std::optional<Sighting>& branch : seen.branches) {
            if (branch) tests.insert(branch->test);
        }
        for (const std::optional<Pair>& pair : seen.pairs) {
            if (pair) tests.insert({pair->front().test, pair->back().test});
        }
    }
    return tests;
}

Objectives Counter::holes() const {
    Objectives holes;
    for (PointId id = 0; id < seen_.size(); ++id) {
        for (std::uint32_t index = 0; index < seen_[id].pairs.size(); ++index) {
            if (!seen_[id].pairs[index]) holes.conditions.push_back({id, index});
        }
    }
    for (const Branch branch : branches_of(points_)) {
        if (!seen_[branch.point].branches[branch.outcome ? 1 : 0]) holes.branches.push_back(branch);
    }
    return holes;
}

Coverage Counter::conclude(const Findings& findings) const {
    Coverage coverage;
    for (PointId id = 0; id < seen_.size(); ++id) {
        std::vector<ConditionResult>& results = coverage.conditions.emplace_back();
        for (std::uint32_t index = 0; index < seen_[id].pairs.size(); ++index) {
            const std::optional<Pair>& pair = seen_[id].pairs[index];
            const Finding finding = finding_for(findings.conditions, {id, index}, pair.has_value(), points_[id]);
            results.push_back({status_of(pair.has_value(), finding), pair, finding});
        }
    }
    for (const Branch branch : branches_of(points_)) {
        const std::optional<Sighting>& sighting = seen_[branch.point].branches[branch.outcome ? 1 : 0];
        const Finding finding = finding_for(findings.branches, branch, sighting.has_value(), points_[branch.point]);
        coverage.branches.push_back({branch, status_of(sighting.has_value(), finding), sighting, finding});
    }
    return coverage;
}

}  // namespace hilt
