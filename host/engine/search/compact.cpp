#include "host/engine/search/compact.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "host/engine/prove/sat.hpp"
#include "host/engine/prove/unroller.hpp"
#include "host/engine/search/leaper.hpp"
#include "host/engine/search/merge.hpp"
#include "host/engine/search/shorten.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt {
namespace {

// Work limits, in the units of Simulator::cost(). A billion takes about a second.
constexpr std::uint64_t extension_budget = 2'500'000'000;
constexpr std::uint64_t shortening_budget = 1'000'000'000;
constexpr int shortening_conflicts = 200;
constexpr std::size_t most_steps_ahead = 6;

class Compactor {
public:
    Compactor(const Aig& aig, std::vector<Lit> goals, std::uint64_t seed, const Deadline& deadline, std::uint64_t cycle)
        : aig_(aig),
          goals_(std::move(goals)),
          simulator_(aig, goals_),
          reached_by_(goals_.size()),
          random_(seed),
          deadline_(deadline),
          cycle_(cycle) {}

    [[nodiscard]] bool is_reached(std::size_t goal) const { return !reached_by_[goal].empty(); }

    /// Adds a test for a goal that no test reaches yet.
    void add_test(std::size_t goal, const Sequence& witness, bool chain) {
        const std::uint64_t budget = shortening_budget / (4 + (tests_.size() * tests_.size()));
        const Sequence start = shorten(aig_, witness, std::span(&goals_[goal], 1), budget, random_, deadline_, cycle_);
        std::optional<Sequence> steps = chain && !tests_.empty() ? continuation(goals_[goal], start) : std::nullopt;
        if (!steps) {
            begin_test();
            steps = start;
        }
        for (; steps; steps = extension()) append(*steps);
    }

    std::vector<Sequence> finish() {
        trim(shortening_budget);
        if (const std::vector<Sequence> merged = merge(aig_, tests_, goals_, deadline_);
            merged.size() < tests_.size()) {
            replay(merged);
            trim(0);
        }
        return tests_;
    }

private:
    void trim(std::uint64_t budget) {
        // A test that was cut may reach new goals, and so make another one needless.
        for (; prune(budget); budget = 0) replay(std::exchange(tests_, {}));
    }

    void replay(const std::vector<Sequence>& suite) {
        tests_.clear();
        for (std::set<std::size_t>& tests : reached_by_) tests.clear();
        for (const Sequence& test : suite) {
            begin_test();
            append(test);
        }
    }

    void begin_test() {
        tests_.emplace_back();
        simulator_.restart();
    }

    /// Cuts each test down to the goals that no other reaches. Returns whether that changed any.
    bool prune(std::uint64_t budget) {
        std::uint64_t total_steps = 0;
        for (const Sequence& test : tests_) total_steps += test.steps();
        bool changed = false;
        for (std::size_t test = 0; test < tests_.size(); ++test) {
            std::vector<Lit> own;
            for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
                if (reached_by_[goal] == std::set{test}) own.push_back(goals_[goal]);
            }
            const std::uint64_t steps = tests_[test].steps();
            tests_[test] = own.empty() ? Sequence()
                                       : shorten(aig_, tests_[test], own, budget / total_steps * steps, random_,
                                                 deadline_, cycle_);
            if (tests_[test].steps() == steps) continue;
            changed = true;
            for (std::set<std::size_t>& tests : reached_by_) {
                if (tests.size() > 1) tests.erase(test);
            }
        }
        std::erase_if(tests_, [](const Sequence& test) { return test.steps() == 0; });
        return changed;
    }

    void append(const Sequence& steps) {
        const std::size_t test = tests_.size() - 1;
        tests_.back().append(steps);
        Leaper leaper(simulator_);
        std::vector<Lit> unseen = goals_;
        std::set<Lit> seen;
        for (Player player(simulator_, std::span(&steps, 1)); player.next() != 0; leaper.follow(player, unseen)) {
            std::erase_if(unseen, [&](Lit goal) {
                if (simulator_.in_lane(0, goal)) seen.insert(goal);
                return simulator_.in_lane(0, goal);
            });
        }
        for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
            if (seen.contains(goals_[goal])) reached_by_[goal].insert(test);
        }
    }

    /// Steps that reach the goal from the end of the last test: some that may lead back to rest, then its witness.
    std::optional<Sequence> continuation(Lit goal, const Sequence& witness) {
        const Bits state = simulator_.state(0);
        const std::size_t width = witness.holds().front().inputs.width();
        const std::uint64_t longest =
            2 *
            std::clamp<std::uint64_t>(witness.steps(), std::min<std::uint64_t>(tests_.back().steps(), 4096), 65'536);
        Simulator trial(aig_, std::span(&goal, 1));
        // Only a sequence that is played alone can leap.
        const std::size_t lanes = witness.steps() * trial.cost() > shortening_budget / 16 ? 1 : lane_count;
        for (std::size_t attempt = 0; attempt < (lanes == 1 ? 16 : 4) && !deadline_.expired(); ++attempt) {
            std::vector<Sequence> candidates(lanes);
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                for (std::size_t holds = lane + attempt == 0 ? 0 : 1 + random_.below(3); holds > 0; --holds) {
                    Bits inputs(width);
                    for (std::size_t bit = 0; bit < width; ++bit) inputs.set(bit, random_.one_in(2));
                    candidates[lane].append(inputs, random_.one_in(2) ? longest : random_.any_scale(longest));
                }
                candidates[lane].append(witness);
                trial.set_state(lane, state);
            }
            if (auto found = first_to_finish(trial, candidates, std::span(&goal, 1))) return found;
        }
        return std::nullopt;
    }

    /// The fewest further steps that reach a new goal, chosen so that the last one reaches as many as it can.
    std::optional<Sequence> extension() {
        if (work_ > extension_budget || deadline_.expired()) return std::nullopt;
        Unroller unroller(aig_, simulator_.state(0));
        Sat sat(unroller.flat(), deadline_);
        std::optional<Sequence> best;
        const std::size_t ahead =
            aig_.latches().empty() ? 1 : most_steps_ahead * std::min(cycle_, longest_solved_cycle);
        for (std::size_t step = 0; !best && step < ahead; ++step) {
            std::vector<Lit> wanted;
            for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
                if (!is_reached(goal)) wanted.push_back(unroller.at(step, goals_[goal]));
            }
            std::erase(wanted, never);
            while (!wanted.empty() && sat.solve({}, wanted, shortening_conflicts) == Answer::yes) {
                best = unroller.inputs(sat, step + 1, tests_.back().holds().back().inputs);
                const auto won = std::ranges::stable_partition(wanted, [&](Lit lit) { return !sat.value(lit); });
                for (const Lit lit : won) sat.require(lit);
                wanted.erase(won.begin(), won.end());
            }
        }
        work_ += unroller.work() + sat.work();
        return best;
    }

    const Aig& aig_;
    std::vector<Lit> goals_;
    Simulator simulator_;
    std::vector<std::set<std::size_t>> reached_by_;  ///< For each goal, the tests that reach it.
    std::vector<Sequence> tests_;
    Random random_;
    Deadline deadline_;
    std::uint64_t cycle_;
    std::uint64_t work_ = 0;
};

}  // namespace

std::vector<Sequence> compact(const Aig& aig, std::vector<Witnessed> goals, std::uint64_t seed,
                              const Deadline& deadline, bool chain, std::uint64_t cycle) {
    std::ranges::stable_sort(goals, std::greater{}, [](const Witnessed& goal) { return goal.witness.steps(); });
    std::vector<Lit> lits(goals.size());
    std::ranges::transform(goals, lits.begin(), &Witnessed::goal);
    Compactor compactor(aig, std::move(lits), seed, deadline, cycle);
    for (std::size_t goal = 0; goal < goals.size(); ++goal) {
        if (!compactor.is_reached(goal)) compactor.add_test(goal, goals[goal].witness, chain);
    }
    return compactor.finish();
}

}  // namespace hilt
