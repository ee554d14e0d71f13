#include "host/model/coverage/recorder.hpp"

#include <utility>

#include "host/model/coverage/halves.hpp"

namespace hilt {
namespace {

/// Of one decision in one test. Past it, a wide decision may lose unique-cause pairs, and gains none.
constexpr std::size_t most_vectors = 65536;
/// Under the other criteria, vectors are remembered only to save work.
constexpr std::size_t most_remembered = 256;

}  // namespace

Recorder::Recorder(const std::vector<Point>& points, Criterion criterion)
    : points_(points), criterion_(criterion), seen_(points.size()) {}

bool Recorder::is_new(PointId point, const Sighting& sighting) {
    Seen& seen = seen_[point];
    const bool has_room =
        seen.vectors.size() < (criterion_ == Criterion::unique_cause ? most_vectors : most_remembered);
    if (has_room) seen.vectors.insert(sighting.conditions);
    seen.halves.resize(4 * sighting.conditions.width());
    bool gives_more = false;
    for (const Half& half : halves_in(point, points_[point].tree, sighting.conditions, sighting.outcome)) {
        gives_more = gives_more || !seen.halves[half.number()] || (criterion_ == Criterion::unique_cause && has_room);
        seen.halves[half.number()] = true;
    }
    return gives_more;
}

void Recorder::add(PointId point, const Sighting& sighting, bool conditions_known) {
    Seen& seen = seen_[point];
    if (!seen.is_used || seen.test != sighting.test) seen = {sighting.test, true};
    const bool is_new_outcome = !std::exchange(seen.outcomes[sighting.outcome ? 1 : 0], true);
    if (!is_new_outcome && (!conditions_known || seen.vectors.contains(sighting.conditions))) return;
    const bool can_pair =
        conditions_known && (criterion_ != Criterion::observable || (is_observed && is_observed(point, sighting)));
    if ((can_pair && is_new(point, sighting)) || is_new_outcome) kept_.push_back({point, sighting, can_pair});
}

std::vector<Measured> Recorder::take() {
    seen_.assign(points_.size(), {});
    return std::exchange(kept_, {});
}

}  // namespace hilt
