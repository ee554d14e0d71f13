#include "host/engine/search/compact.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "hil/core/parallel.hpp"
#include "host/engine/graph/copier.hpp"
#include "host/engine/search/cover.hpp"
#include "host/engine/search/graft.hpp"
#include "host/engine/search/merge.hpp"
#include "host/engine/search/rebuild.hpp"
#include "host/engine/search/shorten.hpp"
#include "host/engine/search/steady.hpp"
#include "host/engine/search/suite.hpp"

namespace hilt {
namespace {

// Work limits, in the units of Simulator::cost(). A billion takes about a second.
constexpr std::uint64_t stage_budget = 1'000'000'000;
/// What takes no more than this need not repay.
constexpr std::uint64_t cheap_work = 100'000'000;
/// Steps times nodes.
constexpr std::uint64_t most_merged = 25'000'000;
/// The share of the time that is not kept for holding inputs still.
constexpr double shortening_share = 0.85;

/// At least `budget`, and enough for a few passes over the longest test.
std::uint64_t budget_for(const WorkingSuite& suite, std::uint64_t budget = stage_budget) {
    std::uint64_t longest = 0;
    for (const WorkingSuite::Member& test : suite.tests()) {
        if (test.sequence.steps() > longest && !Tape(test.sequence).waits()) longest = test.sequence.steps();
    }
    return std::min(std::max(4 * longest * suite.settings().step_cost(), budget), 8 * stage_budget);
}

/// A test early in the order must keep the goals that it shares with later ones. The longest are the freest at first.
std::vector<std::size_t> order_of_duty(const WorkingSuite& suite, unsigned sweep, Random& random) {
    std::vector<std::size_t> order(suite.tests().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t test) { return suite.tests()[test].sequence.steps(); });
    if (sweep % 3 == 1) std::ranges::reverse(order);
    for (std::size_t i = 1; sweep % 3 == 2 && i < order.size(); ++i) std::swap(order[i], order[random.below(i + 1)]);
    return order;
}

void cut(WorkingSuite& suite, unsigned sweep, Random& random) {
    suite.edit(order_of_duty(suite, sweep, random), true, [&](std::span<TestDraft> drafts) {
        suite.add_work(shorten(suite.settings(), drafts, budget_for(suite), random));
    });
}

/// Cuts and grafts in turn, while that repays.
void polish(WorkingSuite& suite, Random& random) {
    for (unsigned sweep = 0, failures = 0; failures < 2 && !suite.settings().deadline.expired(); ++sweep) {
        const std::uint64_t size = suite.size();
        const std::uint64_t work = suite.work();
        cut(suite, sweep, random);
        graft(suite, Grafts::worthwhile, budget_for(suite) / 2, random);
        failures = repays(static_cast<double>(size - suite.size()), size, suite.work() - work) ? 0 : failures + 1;
        if (failures > 0 && suite.work() - work > cheap_work) return;
    }
}

/// Builds the suite anew a few times, and keeps the smallest. With state, that seldom gains, so it is done
/// only where it is cheap.
void try_rebuilding(WorkingSuite& suite, Random& random) {
    constexpr int most_rounds = 2;
    PlaySettings settings = suite.settings();
    const std::size_t jobs = std::exchange(settings.jobs, 1);
    std::uint64_t work = settings.aig->latches().empty() ? 0 : 2 * suite.work();
    for (int round = 0; round < most_rounds && work < cheap_work && !settings.deadline.expired(); ++round) {
        std::array<WorkingSuite, 2> rivals{WorkingSuite(settings, suite.goals()),
                                           WorkingSuite(settings, suite.goals())};
        const std::array<std::uint64_t, 2> seeds{random.word(), random.word()};
        parallel_for(rivals.size(), jobs, [&](std::size_t i) {
            Random own(seeds[i]);
            rebuild(rivals[i], suite, stage_budget, own);
            polish(rivals[i], own);
        });
        for (WorkingSuite& rival : rivals) {
            work += rival.work();
            if (rival.size() < suite.size()) suite.take_tests(std::move(rival));
        }
    }
}

std::vector<Sequence> sequences_of(const WorkingSuite& suite) {
    std::vector<Sequence> sequences;
    for (const WorkingSuite::Member& test : suite.tests()) sequences.push_back(test.sequence);
    return sequences;
}

void try_merging(WorkingSuite& suite) {
    const PlaySettings& settings = suite.settings();
    if (suite.size() * settings.aig->size() > most_merged || settings.deadline.expired()) return;
    std::vector<Sequence> fewer = merge(*settings.aig, sequences_of(suite), suite.goals(), settings.deadline);
    if (fewer.size() == suite.tests().size()) return;
    WorkingSuite merged(settings, suite.goals());
    for (Sequence& test : fewer) merged.add(std::move(test), std::vector(suite.goals().size(), not_reached));
    merged.find_ends();
    for (std::size_t goal = 0; goal < suite.goals().size(); ++goal) {
        if (merged.reachers(goal) == 0) return;
    }
    merged.trim();
    suite.take_tests(std::move(merged));
}

std::vector<Bits> masks_of(std::span<const Port> ports, std::size_t width) {
    std::vector<Bits> masks;
    for (std::size_t bit = 0; bit < width;) {
        const auto port = std::ranges::find(ports, bit, &Port::offset);
        const std::size_t count = port == ports.end() ? 1 : std::clamp<std::size_t>(port->width, 1, width - bit);
        masks.emplace_back(width).assign(bit, Bits::ones(count));
        bit += count;
    }
    return masks;
}

void hold_still(WorkingSuite& suite, std::span<const Port> ports, Random& random) {
    const std::vector<Bits> masks = masks_of(ports, suite.settings().width);
    const std::uint64_t budget = budget_for(suite, std::max(suite.work() / 3, 2 * cheap_work));
    suite.edit(order_of_duty(suite, 0, random), false, [&](std::span<TestDraft> drafts) {
        suite.add_work(steady(suite.settings(), drafts, masks, budget, random));
    });
}

}  // namespace

std::vector<Sequence> compact(const Aig& aig, std::vector<Witnessed> goals, std::uint64_t seed,
                              const Deadline& deadline, const CompactionOptions& options) {
    if (goals.empty()) return {};
    std::ranges::stable_sort(goals, {}, &Witnessed::steps);
    Word lits(goals.size());
    std::ranges::transform(goals, lits.begin(), &Witnessed::goal);
    const Circuit cone = cone_of(aig, lits);
    std::map<Lit, const Witnessed*> shortest;
    for (std::size_t i = 0; i < goals.size(); ++i) shortest.try_emplace(cone.outputs[i], &goals[i]);
    lits.clear();
    std::vector<const Witnessed*> witnesses;
    for (const auto& [lit, witnessed] : shortest) {
        lits.push_back(lit);
        witnesses.push_back(witnessed);
    }

    const std::size_t width = goals.front().fetch().holds().front().inputs.width();
    WorkingSuite suite({&cone.aig, width, options.cycle, deadline, options.jobs}, lits);
    const Deadline for_shortening = deadline.within(deadline.remaining() * shortening_share);
    cover(suite, witnesses);
    suite.set_deadline(for_shortening);
    Random random(seed);
    polish(suite, random);
    try_rebuilding(suite, random);
    try_merging(suite);
    graft(suite, Grafts::any, budget_for(suite, cheap_work) / 2, random);
    if (options.chains && suite.tests().size() > 1) {
        chain(suite, stage_budget, random);
        cut(suite, 0, random);
    }
    const bool was_cut = for_shortening.expired();
    suite.set_deadline(deadline);
    if (!deadline.expired()) hold_still(suite, options.ports, random);
    if (was_cut || deadline.expired()) options.on_cut();
    return sequences_of(suite);
}

}  // namespace hilt
