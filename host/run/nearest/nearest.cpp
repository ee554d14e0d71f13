// The branches that no test takes make a graph, in which each leads to those that it lies in or waits on. A hole's
// obstacle is the nearest of them that leads to no other.

#include "host/run/nearest/nearest.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "host/evidence/report/totals.hpp"
#include "host/run/nearest/survey.hpp"
#include "host/run/nearest/trails.hpp"

namespace hilt::nearest {
namespace {

class Causes {
public:
    Causes(const Report& report, const Needs& needs, Trails& trails) : report_(report), needs_(needs), trails_(trails) {
        for (const Branch branch : needs.untaken()) add(branch);
        std::vector<Branch> roots;
        for (const auto& [branch, node] : nodes_) {
            for (const Branch cause : node.causes) nodes_.at(cause).effects.push_back(branch);
            if (node.causes.empty()) roots.push_back(branch);
        }
        spread(std::move(roots));
        for (const auto& [branch, node] : nodes_) {
            if (!node.depth) spread({in_loop(branch)});
        }
    }

    std::shared_ptr<const Approach> approach(Objective hole) {
        const std::optional<Stop> own = needs_.stop(hole);
        if (!own) return nullptr;
        std::optional<Branch> at = first_cause(*own);
        if (!at) return std::make_shared<Approach>(report_, hole, Approach::Way::own, std::vector<PointId>(), *own);
        std::vector<PointId> through;
        for (; nodes_.at(*at).next; at = nodes_.at(*at).next) through.push_back(at->point);
        const auto way = at == needs_.untaken_around(hole.point) ? Approach::Way::enclosing : Approach::Way::upstream;
        return std::make_shared<Approach>(report_, hole, way, std::move(through), nodes_.at(*at).stop);
    }

private:
    struct Node {
        Stop stop;
        std::vector<Branch> causes;
        std::vector<Branch> effects;
        std::optional<std::size_t> depth;  ///< How many others there are up to its obstacle,
        std::optional<Branch> next;        ///< and the first of them.
    };

    std::vector<Branch> causes_of(const Stop& stop) {
        const std::optional<Branch> around = needs_.untaken_around(stop.objective.point);
        return around ? std::vector{*around} : trails_.behind(stop);
    }

    void add(Branch branch) {
        const auto [entry, is_new] = nodes_.try_emplace(branch);
        if (!is_new) return;
        entry->second.stop = needs_.stop(Objective::of(branch)).value();
        entry->second.causes = causes_of(entry->second.stop);
        // That one is not among the open ones if it has a proof.
        if (const std::optional<Branch> around = needs_.untaken_around(branch.point)) add(*around);
    }

    /// Makes them the obstacles of all that leads to them, and has none yet.
    void spread(std::vector<Branch> queue) {
        for (const Branch root : queue) nodes_.at(root).depth = 0;
        for (std::size_t i = 0; i < queue.size(); ++i) {
            const Node& cause = nodes_.at(queue[i]);
            for (const Branch branch : cause.effects) {
                Node& effect = nodes_.at(branch);
                if (effect.depth) continue;
                effect.depth = *cause.depth + 1;
                effect.next = queue[i];
                queue.push_back(branch);
            }
        }
    }

    /// One of some branches that wait on each other, to which this one leads.
    [[nodiscard]] Branch in_loop(Branch branch) const {
        for (std::set<Branch> passed; passed.insert(branch).second;) branch = nodes_.at(branch).causes.front();
        return needs_.untaken_around(branch.point).value_or(branch);
    }

    std::optional<Branch> first_cause(const Stop& stop) {
        if (!stop.objective.is_condition()) return nodes_.at(stop.objective.branch()).next;
        std::vector<Branch> causes = causes_of(stop);
        std::erase_if(causes, [&](Branch branch) { return !nodes_.contains(branch); });
        if (causes.empty()) return std::nullopt;
        return std::ranges::min(causes, {}, [&](Branch branch) { return *nodes_.at(branch).depth; });
    }

    const Report& report_;
    const Needs& needs_;
    Trails& trails_;
    std::map<Branch, Node> nodes_;
};

bool wants_approach(const ObjectiveResult& result) {
    const std::string& reason = result.finding.reason;
    return result.status == Status::unknown && reason != only_failing_tests && reason != in_another_shard;
}

}  // namespace
}  // namespace hilt::nearest

namespace hilt {

void add_approaches(Report& report) {
    using namespace nearest;
    if (!report.design || report.tests.empty() || std::ranges::none_of(report.coverage, wants_approach)) return;
    Needs needs(report);
    const Activity activity = survey(report, needs);
    needs.offer_measured();
    Trails trails(report.points, needs, activity);
    Causes causes(report, needs, trails);
    for (ObjectiveResult& result : report.coverage) {
        if (wants_approach(result)) result.finding.nearest = causes.approach(result.objective);
    }
}

}  // namespace hilt
