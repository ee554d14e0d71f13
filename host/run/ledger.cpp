#include "host/run/ledger.hpp"

#include <utility>

namespace hilt {
namespace {

/// Of one decision in one test. Past it, a wide decision may lose unique-cause pairs, and gains none.
constexpr std::size_t most_vectors = 4096;

}  // namespace

Ledger::Ledger(const std::vector<Point>& points, Criterion criterion)
    : points_(points), criterion_(criterion), seen_(points.size()) {}

bool Ledger::is_new(Seen& seen, const Point& point, const Sighting& sighting) const {
    if (seen.vectors.contains(sighting.conditions)) return false;
    const bool has_room = seen.vectors.size() < most_vectors;
    if (has_room) seen.vectors.insert(sighting.conditions);
    const Bits deciding = point.tree.deciding(sighting.conditions);
    bool gives_more = criterion_ == Criterion::unique_cause && has_room && deciding.any();
    for (const bool value : {false, true}) {
        Bits& halves = seen.halves[(value ? 2 : 0) + (sighting.outcome ? 1 : 0)];
        if (halves.width() != deciding.width()) halves = Bits(deciding.width());
        const Bits with = halves | (deciding & (value ? sighting.conditions : ~sighting.conditions));
        gives_more = std::exchange(halves, with) != with || gives_more;
    }
    return gives_more;
}

void Ledger::add(PointId point, const Sighting& sighting, bool conditions_known) {
    Seen& seen = seen_[point];
    if (!seen.is_used || seen.test != sighting.test) seen = {sighting.test, true};
    const bool is_new_outcome = !std::exchange(seen.outcomes[sighting.outcome ? 1 : 0], true);
    if ((conditions_known && is_new(seen, points_[point], sighting)) || is_new_outcome)
        kept_.push_back({point, sighting, conditions_known});
}

std::vector<Measured> Ledger::take() {
    seen_.assign(points_.size(), {});
    return std::exchange(kept_, {});
}

}  // namespace hilt
