#include "host/generate/mcdc/redundancy.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "host/engine/search/leaper.hpp"
#include "host/engine/search/splice.hpp"
#include "host/model/coverage/pairs.hpp"

namespace hilt {
namespace {

/// A point's conditions, its outcome, and whether the conditions are known.
using Showing = std::tuple<Bits, bool, bool>;
/// For each point, the tests that show each of its evaluations.
using Shown = std::vector<std::map<Showing, std::set<std::size_t>>>;

/// Notes the evaluations of one probe, in each lane.
class ProbeReader {
public:
    explicit ProbeReader(const Problem::Watch& watch)
        : point_(watch.known.point), lits_{watch.surely_true, watch.surely_false, watch.known.enable} {
        lits_.insert(lits_.end(), watch.known.conditions.begin(), watch.known.conditions.end());
        values_.resize(lits_.size());
    }

    [[nodiscard]] const std::vector<Lit>& lits() const { return lits_; }

    void read(const Simulator& simulator, Lanes active) {
        Lanes changed = 0;
        for (std::size_t i = 0; i < lits_.size(); ++i)
            changed |= std::exchange(values_[i], simulator[lits_[i]]) ^ simulator[lits_[i]];
        for (Lanes left = changed & active & (values_[0] | values_[1]); left != 0;) {
            const Lanes first = left & (~left + 1);
            const bool is_known = (values_[2] & first) != 0;
            Bits conditions(lits_.size() - first_condition);
            Lanes alike = left;
            for (std::size_t i = 0; i < (is_known ? lits_.size() : first_condition); ++i) {
                const bool value = (values_[i] & first) != 0;
                alike &= value ? values_[i] : ~values_[i];
                if (i >= first_condition) conditions.set(i - first_condition, value);
            }
            seen_[{std::move(conditions), (values_[0] & first) != 0, is_known}] |= alike;
            left &= ~alike;
        }
    }

    /// Hands over what the lanes have shown, as that of these tests, and begins again.
    void report(std::span<const std::size_t> tests, Shown& shown) {
        for (auto [showing, lanes] : std::exchange(seen_, {})) {
            std::set<std::size_t>& showers = shown[point_][showing];
            for (; lanes != 0; lanes &= lanes - 1)
                showers.insert(tests[static_cast<std::size_t>(std::countr_zero(lanes))]);
        }
        std::ranges::fill(values_, 0);
    }

private:
    static constexpr std::size_t first_condition = 3;

    PointId point_;
    std::vector<Lit> lits_;
    std::vector<Lanes> values_;  ///< In the last step.
    std::map<Showing, Lanes> seen_;
};

/// The tests that are played together. One that waits is alone, so that it can leap.
std::vector<std::vector<std::size_t>> playing_groups(const std::vector<Sequence>& suite) {
    std::vector<std::vector<std::size_t>> groups;
    std::vector<std::size_t> together;
    for (std::size_t test = 0; test < suite.size(); ++test) {
        if (Tape(suite[test]).waits()) {
            groups.push_back({test});
        } else {
            together.push_back(test);
        }
        if (together.size() == lane_count) groups.push_back(std::exchange(together, {}));
    }
    if (!together.empty()) groups.push_back(std::move(together));
    return groups;
}

/// It is incomplete if the deadline passes.
Shown gather(Problem& problem, const std::vector<Sequence>& suite, const Deadline& deadline) {
    Shown shown(problem.design().table.points.size());
    std::vector<ProbeReader> readers;
    std::vector<Lit> roots;
    for (PointId id = 0; id < shown.size(); ++id) {
        for (const Problem::Watch& watch : problem.watches(id)) {
            const std::vector<Lit>& lits = readers.emplace_back(watch).lits();
            roots.insert(roots.end(), lits.begin(), lits.end());
        }
    }
    Simulator simulator(problem.aig(), roots);
    for (const std::vector<std::size_t>& group : playing_groups(suite)) {
        std::vector<Sequence> sequences(group.size());
        std::ranges::transform(group, sequences.begin(), [&](std::size_t test) { return suite[test]; });
        simulator.restart();
        Leaper leaper(simulator);
        Player player(simulator, sequences);
        for (Lanes active = player.next(); active != 0; active = player.next()) {
            if (deadline.expired()) return shown;
            for (ProbeReader& reader : readers) reader.read(simulator, active);
            leaper.follow(player, roots);
        }
        for (ProbeReader& reader : readers) reader.report(group, shown);
    }
    return shown;
}

/// Only a point of which the test alone shows some evaluation can lose anything.
bool is_needed(std::size_t test, const Shown& shown, const std::vector<Point>& points, Criterion criterion) {
    Pairs with(points, criterion);
    Pairs without(points, criterion);
    const auto is_own = [&](const auto& entry) { return entry.second.size() == 1 && entry.second.contains(test); };
    for (PointId point = 0; point < shown.size(); ++point) {
        if (std::ranges::none_of(shown[point], is_own)) continue;
        for (const auto& entry : shown[point]) {
            const auto& [conditions, outcome, is_known] = entry.first;
            const Sighting sighting{.conditions = conditions, .outcome = outcome};
            if (!entry.second.empty()) with.add(point, sighting, is_known);
            if (!entry.second.empty() && !is_own(entry)) without.add(point, sighting, is_known);
        }
        if (with.is_complete(point) && !without.is_complete(point)) return true;
    }
    return without.holes().size() > with.holes().size();
}

}  // namespace

std::vector<Sequence> without_needless_tests(Problem& problem, std::vector<Sequence> suite, Criterion criterion,
                                             const Deadline& deadline) {
    if (suite.size() < 2 || deadline.expired()) return suite;
    Shown shown = gather(problem, suite, deadline);
    std::vector<Sequence> needed;
    for (std::size_t test = 0; test < suite.size(); ++test) {
        if (deadline.expired() || is_needed(test, shown, problem.design().table.points, criterion)) {
            needed.push_back(std::move(suite[test]));
            continue;
        }
        for (auto& evaluations : shown) {
            for (auto& [showing, tests] : evaluations) tests.erase(test);
        }
    }
    return needed;
}

}  // namespace hilt
