#include "host/generate/mcdc/redundancy.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "host/engine/search/leaper.hpp"
#include "host/model/coverage/pairs.hpp"

namespace hilt {
namespace {

/// By an evaluation and whether its conditions are known: the tests that show it.
using Shown = std::map<std::pair<Evaluation, bool>, std::set<std::size_t>>;

Shown gather(Problem& problem, const std::vector<Sequence>& suite) {
    Shown shown;
    std::vector<const Problem::Watch*> watches;
    std::vector<Lit> roots;
    for (PointId id = 0; id < problem.design().table.points.size(); ++id) {
        for (const Problem::Watch& watch : problem.watches(id)) {
            watches.push_back(&watch);
            roots.insert(roots.end(), {watch.known.enable, watch.surely_true, watch.surely_false});
            roots.insert(roots.end(), watch.known.conditions.begin(), watch.known.conditions.end());
        }
    }
    Simulator simulator(problem.aig(), roots);
    for (std::size_t test = 0; test < suite.size(); ++test) {
        simulator.restart();
        Leaper leaper(simulator);
        for (Player player(simulator, std::span(&suite[test], 1)); player.next() != 0; leaper.follow(player, roots)) {
            for (const Problem::Watch* watch : watches) {
                const bool outcome = simulator.in_lane(0, watch->surely_true);
                if (!outcome && !simulator.in_lane(0, watch->surely_false)) continue;
                const bool is_known = simulator.in_lane(0, watch->known.enable);
                Bits vector(watch->known.conditions.size());
                for (std::size_t i = 0; is_known && i < vector.width(); ++i)
                    vector.set(i, simulator.in_lane(0, watch->known.conditions[i]));
                shown[{{watch->known.point, std::move(vector), outcome}, is_known}].insert(test);
            }
        }
    }
    return shown;
}

}  // namespace

std::vector<Sequence> without_needless_tests(Problem& problem, std::vector<Sequence> suite, Criterion criterion) {
    if (suite.size() < 2) return suite;
    const Shown shown = gather(problem, suite);
    std::vector<bool> kept(suite.size(), true);
    const auto holes = [&] {
        Pairs pairs(problem.design().table.points, criterion);
        for (const auto& [key, tests] : shown) {
            const auto& [point, conditions, outcome] = key.first;
            if (std::ranges::any_of(tests, [&](std::size_t test) { return kept[test]; }))
                pairs.add(point, {.conditions = conditions, .outcome = outcome}, key.second);
        }
        return pairs.holes().size();
    };
    const std::size_t with_all = holes();
    std::vector<Sequence> needed;
    for (std::size_t test = 0; test < suite.size(); ++test) {
        kept[test] = false;
        kept[test] = holes() > with_all;
        if (kept[test]) needed.push_back(std::move(suite[test]));
    }
    return needed;
}

}  // namespace hilt
