#include "host/run/nearest/trails.hpp"

#include <algorithm>

namespace hilt::nearest {
namespace {

/// In signals, for one stop and for all.
constexpr std::size_t most_followed_each = 4000;
constexpr std::uint64_t most_followed = 2'000'000;

std::map<PointId, std::vector<const Probe*>> by_point(const std::vector<Probe>& probes) {
    std::map<PointId, std::vector<const Probe*>> grouped;
    for (const Probe& probe : probes) grouped[probe.point].push_back(&probe);
    return grouped;
}

}  // namespace

Trails::Trails(const std::vector<Point>& points, const Needs& needs, const Activity& activity)
    : points_(points),
      needs_(needs),
      activity_(activity),
      probes_(by_point(activity.probes())),
      setters_(activity, turns()),
      is_queued_(2 * std::size_t{activity.aig().size()}) {
    for (const Turn& turn : turns()) mark(turn);
}

std::vector<Turn> Trails::turns() const {
    std::vector<Turn> all;
    for (const Branch branch : needs_.untaken()) {
        if (!probes_.contains(branch.point)) continue;
        for (const Probe* probe : probes_.at(branch.point))
            all.push_back({branch, probe->enable, probe->outcome.is(branch.outcome)});
    }
    return all;
}

void Trails::mark(const Turn& turn) {
    const Point& point = points_[turn.branch.point];
    // Of decisions that share a signal, the one with most conditions computes it, and the others only read it.
    const auto put = [&](Lit lit) {
        Branch& branch = marks_.try_emplace(lit, turn.branch).first->second;
        if (point.conditions.size() > points_[branch.point].conditions.size()) branch = turn.branch;
    };
    if (!point.is_arm()) {
        if (needs_.is_measured(turn.branch.point)) put(turn.outcome);
    } else if (!needs_.untaken_around(turn.branch.point)) {
        // The design's own multiplexer knows nothing of the code around the case.
        for (const Lit lit : conjuncts_of(activity_.aig(), turn.enable, 3)) {
            if (activity_.is_missing(lit)) put(lit);
        }
    }
}

Word Trails::awaited(const Stop& stop) const {
    const PointId point = stop.objective.point;
    Word lits;
    if (!probes_.contains(point)) return lits;
    // A loop has several probes, and one of them is enough.
    const auto add = [&](const auto& signal_of) {
        const std::vector<const Probe*>& probes = probes_.at(point);
        const auto is_missing = [&](const Probe* probe) { return activity_.is_missing(signal_of(*probe)); };
        if (!std::ranges::all_of(probes, is_missing)) return;
        for (const Probe* probe : probes) lits.push_back(signal_of(*probe));
    };
    for (const Lack& lack : stop.lacks) {
        if (!lack.value || needs_.has_had({point, lack.condition}, *lack.value)) continue;
        add([&](const Probe& probe) { return probe.conditions[lack.condition].is(*lack.value); });
    }
    if (!stop.objective.is_condition())
        add([&](const Probe& probe) { return probe.outcome.is(stop.objective.branch().outcome); });
    if (!needs_.is_measured(point)) add([](const Probe& probe) { return probe.enable; });
    return lits;
}

void Trails::enqueue(Lit lit) {
    if (lit.is_constant() || !activity_.is_missing(lit) || is_queued_[lit.code()]) return;
    is_queued_[lit.code()] = true;
    queue_.push_back(lit);
}

void Trails::follow(Lit lit, std::vector<Branch>& found) {
    const Aig& aig = activity_.aig();
    const Aig::Node& node = aig.node(lit);
    if (node.kind == Aig::Kind::latch) enqueue(aig.latches()[node.index].next ^ lit.negated());
    if (node.kind != Aig::Kind::gate) return;
    if (!lit.negated()) {
        const std::vector<Branch>& setters = setters_.of(lit);
        found.insert(found.end(), setters.begin(), setters.end());
        if (!setters.empty()) return;
    }
    enqueue(node.left ^ lit.negated());
    enqueue(node.right ^ lit.negated());
    if (lit.negated() || activity_.is_missing(node.left) || activity_.is_missing(node.right)) return;
    // An `else if` may have had its outcome, but only while it was not executed.
    for (const Lit operand : conjuncts_of(aig, lit, 16)) {
        if (const auto mark = marks_.find(operand); operand != lit && mark != marks_.end())
            found.push_back(mark->second);
    }
}

std::vector<Branch> Trails::behind(const Stop& stop) {
    const PointId own = stop.objective.point;
    std::vector<Branch> found;
    for (const Lit lit : awaited(stop)) enqueue(lit);
    const std::size_t first_ones = queue_.size();
    for (std::size_t i = 0; i < std::min(queue_.size(), most_followed_each) && work_++ < most_followed; ++i) {
        const auto mark = marks_.find(queue_[i]);
        // One that merely reads what the stop itself waits on is no cause.
        const bool is_cause = mark != marks_.end() && mark->second.point != own &&
                              (i >= first_ones || points_[mark->second.point].conditions.size() > 1);
        if (is_cause) {
            found.push_back(mark->second);
        } else {
            follow(queue_[i], found);
        }
    }
    for (const Lit lit : queue_) is_queued_[lit.code()] = false;
    queue_.clear();
    std::erase_if(found, [&](Branch branch) { return branch.point == own; });
    return found;
}

}  // namespace hilt::nearest
