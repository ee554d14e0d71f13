#include "host/generate/mcdc/redundancy.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "host/engine/search/leaper.hpp"

namespace hilt {
namespace {

/// Which tests show each thing that can earn coverage at one point.
struct Evidence {
    std::map<bool, std::set<std::size_t>> outcomes;
    std::map<Bits, std::set<std::size_t>> vectors;
};

std::vector<Evidence> gather(Problem& problem, const std::vector<Sequence>& suite) {
    std::vector<Evidence> evidence(problem.design().copies.points.size());
    std::vector<const Problem::Watch*> watches;
    std::vector<Lit> roots;
    for (PointId id = 0; id < evidence.size(); ++id) {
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
                Evidence& seen = evidence[watch->known.point];
                if (simulator.in_lane(0, watch->surely_true)) seen.outcomes[true].insert(test);
                if (simulator.in_lane(0, watch->surely_false)) seen.outcomes[false].insert(test);
                if (!simulator.in_lane(0, watch->known.enable)) continue;
                Bits vector(watch->known.conditions.size());
                for (std::size_t i = 0; i < vector.width(); ++i) {
                    vector.set(i, simulator.in_lane(0, watch->known.conditions[i]));
                }
                seen.vectors[vector].insert(test);
            }
        }
    }
    return evidence;
}

/// How many of a point's branches and conditions the kept tests cover.
std::size_t covered(const Point& point, const Evidence& seen, const std::vector<bool>& kept, Criterion criterion) {
    const auto is_shown = [&](const auto& entry) {
        return std::ranges::any_of(entry.second, [&](std::size_t test) { return kept[test]; });
    };
    // Two evaluations pair if they have the same key, and the condition differs.
    std::map<std::pair<std::size_t, Bits>, std::set<bool>> values;
    std::set<std::size_t> paired;
    for (const auto& entry : seen.vectors) {
        if (!is_shown(entry)) continue;
        const Bits& vector = entry.first;
        const Bits deciding = point.tree.deciding(vector);
        const bool outcome = point.tree.outcome(vector);
        for (std::size_t i = 0; i < vector.width(); ++i) {
            if (!deciding[i]) continue;
            Bits key = criterion == Criterion::masking ? Bits(vector.width()) : vector;
            key.set(i, vector[i] != outcome);
            std::set<bool>& both = values[{i, key}];
            both.insert(vector[i]);
            if (both.size() == 2) paired.insert(i);
        }
    }
    return paired.size() + static_cast<std::size_t>(std::ranges::count_if(seen.outcomes, is_shown));
}

}  // namespace

std::vector<Sequence> without_needless_tests(Problem& problem, std::vector<Sequence> suite, Criterion criterion) {
    if (suite.size() < 2) return suite;
    const std::vector<Evidence> evidence = gather(problem, suite);
    std::vector<bool> kept(suite.size(), true);
    const auto total = [&] {
        std::size_t count = 0;
        for (PointId id = 0; id < evidence.size(); ++id)
            count += covered(problem.point(id), evidence[id], kept, criterion);
        return count;
    };
    const std::size_t with_all = total();
    std::vector<Sequence> needed;
    for (std::size_t test = 0; test < suite.size(); ++test) {
        kept[test] = false;
        kept[test] = total() < with_all;
        if (kept[test]) needed.push_back(std::move(suite[test]));
    }
    return needed;
}

}  // namespace hilt
