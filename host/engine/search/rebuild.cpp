#include "host/engine/search/rebuild.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "host/engine/prove/sat.hpp"
#include "host/engine/prove/unroller.hpp"
#include "host/engine/search/shorten.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt {
namespace {

constexpr int extension_conflicts = 200;
constexpr std::size_t most_steps_ahead = 6;

/// The fewest further steps that reach a new goal, chosen so that the last one reaches as many as it can.
std::optional<Sequence> extension(WorkingSuite& suite, const WorkingSuite::Member& test, Random& random) {
    const PlaySettings& settings = suite.settings();
    Unroller unroller(*settings.aig, *test.end);
    Sat sat(unroller.flat(), settings.deadline);
    std::optional<Sequence> best;
    const std::size_t ahead =
        settings.aig->latches().empty() ? 1 : most_steps_ahead * std::min(settings.cycle, longest_solved_cycle);
    for (std::size_t step = 0; !best && step < ahead && !settings.deadline.expired(); ++step) {
        std::vector<Lit> wanted;
        for (std::size_t goal = 0; goal < suite.goals().size(); ++goal) {
            if (suite.reachers(goal) == 0) wanted.push_back(unroller.at(step, suite.goals()[goal]));
        }
        std::erase(wanted, never);
        // The order leads the solver, and so makes one attempt differ from the next.
        for (std::size_t i = 1; i < wanted.size(); ++i) std::swap(wanted[i], wanted[random.below(i + 1)]);
        while (!wanted.empty() && sat.solve({}, wanted, extension_conflicts) == Answer::yes) {
            best = unroller.inputs(sat, step + 1, test.sequence.holds().back().inputs);
            const auto won = std::ranges::stable_partition(wanted, [&](Lit lit) { return !sat.value(lit); });
            for (const Lit lit : won) sat.require(lit);
            wanted.erase(won.begin(), won.end());
        }
    }
    suite.add_work(unroller.work() + sat.work());
    return best;
}

/// A goal, and the test that reaches it soonest.
struct NearestWay {
    std::size_t goal = 0;
    const WorkingSuite::Member* test = nullptr;

    [[nodiscard]] StepCount steps() const { return test->hits[goal]; }
};

std::vector<NearestWay> deepest_first(const WorkingSuite& suite) {
    std::vector<NearestWay> ways(suite.goals().size());
    for (const WorkingSuite::Member& test : suite.tests()) {
        for (std::size_t goal = 0; goal < ways.size(); ++goal) {
            if (ways[goal].test == nullptr || test.hits[goal] < ways[goal].steps()) ways[goal] = {goal, &test};
        }
    }
    std::ranges::stable_sort(ways, std::greater{}, &NearestWay::steps);
    return ways;
}

}  // namespace

void rebuild(WorkingSuite& suite, const WorkingSuite& old, std::uint64_t budget, Random& random) {
    const auto goes_on = [&] { return suite.work() < budget && !suite.settings().deadline.expired(); };
    for (const NearestWay& way : deepest_first(old)) {
        if (suite.reachers(way.goal) > 0) continue;
        if (!goes_on()) break;
        TestDraft draft{way.test->sequence.slice(0, way.steps()), {suite.goals()[way.goal]}};
        if (way.steps() > 1) suite.add_work(shorten(suite.settings(), std::span(&draft, 1), budget / 16, random));
        const std::size_t test = suite.begin_test();
        for (std::optional<Sequence> steps = std::move(draft.sequence); steps;) {
            const WorkingSuite::Tail tail{test, *std::move(steps)};
            suite.extend(std::span(&tail, 1));
            steps = suite.tests()[test].end && goes_on() ? extension(suite, suite.tests()[test], random) : std::nullopt;
        }
    }
    for (const WorkingSuite::Member& test : old.tests()) {
        bool is_needed = false;
        for (std::size_t goal = 0; goal < test.hits.size(); ++goal)
            is_needed = is_needed || (test.hits[goal] != not_reached && suite.reachers(goal) == 0);
        if (is_needed) suite.add(test.sequence, test.hits);
    }
    suite.trim();
}

}  // namespace hilt
