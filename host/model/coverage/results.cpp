#include "host/model/coverage/results.hpp"

#include <algorithm>

namespace hilt {

std::span<const ObjectiveResult> results_of(const Coverage& coverage, ObjectiveKind kind) {
    return std::ranges::equal_range(coverage, kind, {}, [](const auto& result) { return result.objective.kind; });
}

std::span<const ObjectiveResult> results_of(const Coverage& coverage, ObjectiveKind kind, PointId point) {
    return std::ranges::equal_range(results_of(coverage, kind), point, {},
                                    [](const auto& result) { return result.objective.point; });
}

std::size_t row_of(const Coverage& coverage, Objective objective) {
    const auto found = std::ranges::lower_bound(coverage, objective, {}, &ObjectiveResult::objective);
    return static_cast<std::size_t>(found - coverage.begin());
}

void Tally::add(Status status) {
    if (status == Status::covered) ++covered;
    if (status == Status::unreachable) ++unreachable;
    if (status == Status::unknown) ++unknown;
    if (status == Status::waived) ++waived;
}

void Tallies::add(const ObjectiveResult& result) {
    objectives.add(result.status);
    by_kind.at(static_cast<std::size_t>(result.objective.kind)).add(result.status);
}

Tallies tallies_of(const Coverage& coverage) {
    Tallies tallies;
    for (const ObjectiveResult& result : coverage) tallies.add(result);
    return tallies;
}

}  // namespace hilt
