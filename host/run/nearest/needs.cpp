#include "host/run/nearest/needs.hpp"

#include <algorithm>
#include <bit>

#include "host/model/coverage/halves.hpp"
#include "host/model/design/design.hpp"

namespace hilt::nearest {
namespace {

/// In nodes of trees, for one point and for all.
constexpr std::uint64_t most_compared_each = 1'000'000;
constexpr std::uint64_t most_compared = 10'000'000;
/// Of the evaluations with one half, among which the nearest to a unique-cause pair is sought.
constexpr std::size_t most_rivals = 32;

bool is_unsettled(const ObjectiveResult& result) {
    return result.status == Status::unknown || result.status == Status::waived;
}

/// By point: the conditions that are constant in every probe.
std::vector<Bits> constant_conditions(const Design& design) {
    std::vector<Bits> fixed;
    fixed.reserve(design.table.points.size());
    for (const Point& point : design.table.points) fixed.push_back(Bits::ones(point.conditions.size()));
    for (const Probe& probe : design.netlist.probes) {
        for (std::size_t i = 0; i < probe.conditions.size(); ++i) {
            if (!probe.conditions[i].is_constant()) fixed[probe.point].set(i, false);
        }
    }
    return fixed;
}

/// The fewest changes cost least. Among as many, those to common values do, so that the nearest step is one in which
/// the rare things have happened already. A constant is changed only as a last resort.
Distances::Prices prices_of(const std::vector<std::array<std::uint64_t, 2>>& counts, const Bits& fixed) {
    constexpr std::uint32_t of_change = 1U << 12U;
    constexpr std::uint32_t of_constant = 1U << 20U;
    Distances::Prices prices;
    for (const auto [low, high] : counts) {
        const auto price = [&, all = low + high + 1](std::uint64_t count) {
            const auto rarity = static_cast<std::uint32_t>(std::bit_width(all * all / ((count + 1) * (count + 1))));
            return fixed[prices.size()] ? of_constant : of_change + rarity;
        };
        prices.push_back({price(low), price(high)});
    }
    return prices;
}

}  // namespace

Needs::Needs(const Report& report) : report_(report), taken_(report.points.size()) {
    for (const ObjectiveResult& result : report.coverage) {
        if (is_unsettled(result))
            open_[result.objective.point].counts.resize(report.points[result.objective.point].conditions.size());
    }
    read_evaluations();
    const std::vector<Bits> fixed = constant_conditions(*report.design);
    for (auto& [point, open] : open_) {
        const Tree& tree = report.points[point].tree;
        if (!tree.nodes().empty()) open.distances.emplace(tree, prices_of(open.counts, fixed[point]));
        find_demands(point, open);
    }
}

void Needs::read_evaluations() {
    for (const auto& [id, sighting, is_known] : report_.evaluations) {
        if (!report_.results.at(sighting.test).has_finished) continue;
        if (const auto open = open_.find(id); is_known && open != open_.end()) {
            open->second.vectors.try_emplace(sighting.conditions, &sighting);
            for (std::size_t i = 0; auto& count : open->second.counts) ++count[sighting.conditions[i++] ? 1 : 0];
        }
        const Sighting*& first = taken_[id][sighting.outcome ? 1 : 0];
        if (first != nullptr) continue;
        first = &sighting;
        if (const Point& point = report_.points[id]; point.is_arm())
            cases_.try_emplace({point.instance, point.case_place}, first);
    }
}

void Needs::find_demands(PointId point, Open& open) {
    for (const ObjectiveResult& result : results_of(report_.coverage, ObjectiveKind::branch, point)) {
        const Branch branch = result.objective.branch();
        if (!is_unsettled(result) || taken_[point][branch.outcome ? 1 : 0] != nullptr) continue;
        untaken_.push_back(branch);
        open.wanted.push_back({{branch.outcome}});
    }
    std::set<Half> seen;
    for (const auto& [conditions, sighting] : open.vectors) {
        for (const Half& half : halves_in(point, report_.points[point].tree, conditions, sighting->outcome))
            seen.insert(half);
    }
    for (const ObjectiveResult& result : results_of(report_.coverage, ObjectiveKind::condition, point)) {
        for (unsigned number = 0; number < 4 && result.status == Status::unknown; ++number) {
            const Half half{result.objective.condition(), number / 2 != 0, number % 2 != 0};
            if (!seen.contains(half)) open.wanted.push_back({{half.outcome, half.condition.index, half.value}});
        }
    }
}

std::optional<Branch> Needs::untaken_around(PointId point) const {
    std::optional<Branch> outermost;
    for (PointId at = point; !is_measured(at) && report_.points[at].enclosing;) {
        const Branch outer = *report_.points[at].enclosing;
        if (taken_[outer.point][outer.outcome ? 1 : 0] == nullptr) outermost = outer;
        at = outer.point;
    }
    return outermost;
}

bool Needs::has_had(ConditionId id, bool value) const {
    return open_.at(id.point).counts[id.index][value ? 1 : 0] != 0;
}

void Needs::compare(Open& open, const Masked& conditions, std::size_t test, std::uint64_t step) {
    if (!open.distances) return;
    open.distances->take(conditions);
    for (Nearest& nearest : open.wanted) {
        if (const std::uint32_t distance = open.distances->to(nearest.demand); distance < nearest.distance)
            nearest = {nearest.demand, distance, test, step, conditions};
    }
}

void Needs::offer(PointId point, const Masked& conditions, std::size_t test, std::uint64_t step) {
    Open& open = open_.at(point);
    if (open.work > most_compared_each || work_ > most_compared) return;
    for (std::uint64_t* work : {&open.work, &work_}) *work += report_.points[point].tree.nodes().size();
    compare(open, conditions, test, step);
}

void Needs::offer_measured() {
    for (auto& [point, open] : open_) {
        for (const auto& [conditions, sighting] : open.vectors)
            compare(open, Masked::exactly(conditions), sighting->test, sighting->step);
    }
}

const Needs::Nearest* Needs::nearest_half(ConditionId id) const {
    const std::vector<Nearest>& wanted = open_.at(id.point).wanted;
    const Nearest* best = nullptr;
    for (const bool when_false : {false, true}) {
        const Nearest* harder = nullptr;
        for (const bool value : {false, true}) {
            const auto half = std::ranges::find(wanted, Demand{value != when_false, id.index, value}, &Nearest::demand);
            if (half != wanted.end() && (harder == nullptr || half->distance >= harder->distance)) harder = &*half;
        }
        if (harder == nullptr) return nullptr;
        if (best == nullptr || harder->distance < best->distance) best = harder;
    }
    return best;
}

std::optional<Stop> Needs::nearest_unique_cause(ConditionId id) const {
    std::array<std::vector<const Sighting*>, 2> sides;
    for (const auto& [conditions, sighting] : open_.at(id.point).vectors) {
        std::vector<const Sighting*>& side = sides.at(conditions[id.index] ? 1 : 0);
        if (side.size() < most_rivals && report_.points[id.point].tree.deciding(conditions)[id.index])
            side.push_back(sighting);
    }
    std::optional<Stop> best;
    for (const Sighting* low : sides[0]) {
        for (const Sighting* high : sides[1]) {
            const Bits differing = low->conditions ^ high->conditions;
            if (best && differing.count() > best->lacks.size()) continue;
            best = {Objective::of(id), std::nullopt, Stop::Kind::compared, high->test, high->step};
            for (std::uint32_t i = 0; i < differing.width(); ++i) {
                if (differing[i] && i != id.index) best->lacks.push_back({i, low->conditions[i]});
            }
        }
    }
    return best;
}

Stop Needs::rough_stop(Objective objective) const {
    const auto stop_at = [&](Stop::Kind kind, const Sighting* sighting) {
        return Stop{objective, std::nullopt, kind, sighting->test, sighting->step};
    };
    for (const Sighting* own : taken_[objective.point]) {
        if (own != nullptr) return stop_at(Stop::Kind::evaluated, own);
    }
    const Point& point = report_.points[objective.point];
    if (const auto sibling = cases_.find({point.instance, point.case_place}); point.is_arm() && sibling != cases_.end())
        return stop_at(Stop::Kind::around, sibling->second);
    const Sighting* outer =
        point.enclosing ? taken_[point.enclosing->point][point.enclosing->outcome ? 1 : 0] : nullptr;
    return outer == nullptr ? Stop{objective} : stop_at(Stop::Kind::around, outer);
}

std::optional<Stop> Needs::stop(Objective objective) const {
    const bool is_branch = !objective.is_condition();
    if (is_branch && taken_[objective.point][objective.branch().outcome ? 1 : 0] != nullptr) return std::nullopt;
    if (!is_open(objective.point)) return rough_stop(objective);
    const Open& open = open_.at(objective.point);
    const Nearest* nearest = nullptr;
    if (is_branch) {
        const auto found = std::ranges::find(open.wanted, Demand{objective.branch().outcome}, &Nearest::demand);
        if (found != open.wanted.end()) nearest = &*found;
    } else if (nearest = nearest_half(objective.condition()); nearest == nullptr) {
        if (report_.criterion != Criterion::unique_cause) return std::nullopt;
        return nearest_unique_cause(objective.condition());
    }
    if (nearest == nullptr || nearest->distance == Distances::far) return rough_stop(objective);

    Distances distances = *open.distances;
    distances.take(nearest->conditions);
    const std::optional<std::vector<Lack>> lacks = distances.lacks(nearest->demand);
    return Stop{objective,
                is_branch ? std::nullopt : std::optional(nearest->demand.value),
                lacks ? Stop::Kind::compared : Stop::Kind::evaluated,
                nearest->test,
                nearest->step,
                lacks.value_or(std::vector<Lack>())};
}

}  // namespace hilt::nearest
