#include "host/engine/search/fuzz/climb.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <optional>
#include <utility>

#include "host/engine/prove/sat.hpp"
#include "host/engine/search/fuzz/solve_along.hpp"
#include "host/engine/search/fuzz/summits.hpp"
#include "host/engine/search/fuzz/terrain.hpp"

namespace hilt::fuzz {
namespace {

constexpr std::size_t group_lanes = 16;
constexpr std::size_t group_count = Wide::lanes / group_lanes;
constexpr std::uint64_t shortest_run = 16;

class Climb {
public:
    Climb(const Survey& survey, std::uint64_t seed)
        : survey_(survey),
          random_(seed),
          terrain_(terrain_of(survey, random_)),
          batch_(survey.frontier.aig(), terrain_.simulator, survey.shape, survey.goals, terrain_.landmarks),
          mutator_(survey.shape, survey.is_read, random_),
          solver_(terrain_.aig, survey.shape, survey.registers, random_),
          most_rows_(std::clamp<std::size_t>(std::bit_floor(8192 / mutator_.words()), shortest_run, 4096)),
          budget_(survey.budget) {
        for (const Slope& slope : terrain_.slopes) {
            Ascent& ascent = ascents_.emplace_back(slope, terrain_.simulator);
            if (const auto before = survey.history.find(slope.name); before != survey.history.end())
                ascent.tries = before->second;
        }
    }

    Climbed run() {
        const bool has_latches = !survey_.frontier.aig().latches().empty();
        find_summits(ascents_, survey_.states, batch_, random_);
        std::erase_if(ascents_, [](const Ascent& ascent) { return ascent.summits.empty(); });
        for (Ascent& ascent : ascents_) by_kind_.at(kind_of(ascent)).push_back(&ascent);
        for (int i = 0; i < 16; ++i) mutator_.learn(any_start(), random_.any_scale(most_rows_));
        // Lengths go up by fours, and each gets the same share of the work.
        std::vector<std::uint64_t> spent(1);
        for (std::uint64_t next_split = budget_ / 8;
             work() < budget_ && batch_.goals_left() != 0 && !survey_.deadline.expired();) {
            const std::uint64_t before = work();
            if (has_latches && (shortest_run << (2 * spent.size())) * 2 * batch_.step_cost() <= budget_)
                spent.push_back(0);
            if (before > next_split) {
                std::vector<Ascent*> open;
                std::ranges::copy_if(by_kind_[1], std::back_inserter(open),
                                     [&](Ascent* each) { return is_open(*each); });
                split_ways(open, std::min<std::uint64_t>(shortest_run << (2 * (spent.size() - 1)), most_rows_), batch_,
                           survey_.deadline);
                next_split = work() + std::max(budget_ / 4, 8 * (work() - before));
            } else if (!survey_.solves || solver_.work() > before / (has_solved_ ? 3 : 7) || !solve()) {
                const auto least = std::ranges::min_element(spent);
                run_batch(shortest_run << (2 * (least - spent.begin())));
                *least += work() - before;
            }
        }
        return results();
    }

private:
    Climbed results() {
        Climbed climbed{std::move(batch_.finds())};
        for (Find& find : climbed.finds) {
            if (find.lit.node() >= survey_.frontier.aig().size()) find.lit = unset;
        }
        for (Ascent& ascent : ascents_) {
            climbed.summits.push_back(ascent.summits.front());
            ascent.added.missing = ascent.missing();
            climbed.history[ascent.slope().name] = ascent.added;
        }
        climbed.work = work();
        return climbed;
    }

    static std::size_t kind_of(const Ascent& ascent) { return ascent.slope().obstacle == unset ? 0 : 1; }

    /// Lanes that climb one slope.
    struct Group {
        Ascent* ascent = nullptr;
        std::size_t word = 0;
        std::uint64_t next_look = 0;
    };

    [[nodiscard]] std::uint64_t work() const {
        return batch_.work() + solver_.work() + (checker_ ? checker_->work() : 0);
    }
    [[nodiscard]] bool is_open(const Ascent& ascent) const {
        const Lit obstacle = ascent.slope().obstacle;
        return !ascent.tries.is_impossible && !ascent.is_at_top() && (obstacle == unset || batch_.watches(obstacle));
    }

    /// New states are the likeliest to lead on.
    const StateRef& any_start() {
        const std::vector<Find>& own = batch_.finds();
        const std::vector<KeptState>& kept = survey_.frontier.states();
        if (random_.one_in(8)) return kept.front().state;
        if (!own.empty() && random_.below(8 + own.size()) < own.size() && random_.one_in(2))
            return own[own.size() - random_.any_scale(own.size())].state;
        if (random_.one_in(6)) return random_.pick(survey_.states);
        return kept[random_.one_in(2) ? kept.size() - random_.any_scale(kept.size()) : random_.below(kept.size())]
            .state;
    }

    /// One of a few that has had the least for its weight, or null.
    template <typename Cost>
    Ascent* choose(std::span<Ascent* const> among, const Cost& cost) {
        const auto rank = [&](const Ascent& ascent) { return cost(ascent) / ascent.slope().weight; };
        Ascent* best = nullptr;
        for (std::uint64_t rivals = among.empty() ? 0 : 2 + random_.any_scale(32); rivals > 0; --rivals) {
            Ascent* const rival = random_.pick(among);
            if (is_open(*rival) && (best == nullptr || rank(*rival) < rank(*best))) best = rival;
        }
        return best;
    }

    /// A quarter of the groups only explore, a quarter climb registers, and half go for obstacles.
    Ascent* choose_for(std::size_t group) {
        if (group % 4 == 0) return nullptr;
        const std::size_t kind = group % 4 == 1 ? 0 : 1;
        std::vector<Ascent*>& hot = hot_.at(kind);
        std::erase_if(hot, [&](Ascent* ascent) { return ascent->heat <= 0 || !is_open(*ascent); });
        if (!hot.empty() && random_.one_in(2)) return random_.pick(hot);
        return choose(by_kind_.at(kind), [](const Ascent& ascent) { return 4 + ascent.tries.runs; });
    }

    /// Many obstacles contradict themselves, and would be tried for ever.
    void check(Ascent& ascent) {
        constexpr int conflicts = 100;
        if (!survey_.solves || ascent.slope().obstacle == unset || ascent.tries.is_checked || ascent.tries.runs < 3)
            return;
        if (!checker_) checker_.emplace(terrain_.aig, survey_.deadline);
        if (checker_->work() > 20'000'000 + (batch_.work() / 4)) return;
        ascent.tries.is_checked = ascent.added.is_checked = true;
        ascent.tries.is_impossible = ascent.added.is_impossible =
            checker_->solve(ascent.slope().obstacle, conflicts) == Answer::no;
    }

    const Echo* choose_echo(const Ascent* ascent) {
        if (ascent != nullptr && ascent->echo != nullptr && !random_.one_in(4)) return ascent->echo;
        if (echoes_.empty() || !random_.one_in(3)) return nullptr;
        return good_echoes_.empty() || random_.one_in(2) ? &random_.pick(echoes_) : random_.pick(good_echoes_);
    }

    void fill(std::size_t first, std::size_t lanes, const StateRef& state, std::size_t rows, std::uint64_t pace) {
        const Past past = mutator_.past_of(state, rows, pace);
        for (std::size_t lane = first; lane < first + lanes; ++lane)
            batch_.set_start(lane, mutator_.fill(past, batch_.tape(lane)));
    }

    void run_batch(std::uint64_t length, Ascent* solved = nullptr, const RunSolver::Solution* solution = nullptr) {
        const std::size_t rows = std::min<std::uint64_t>(length, most_rows_);
        batch_.begin(rows, length / rows);
        mutator_.learn(any_start(), random_.any_scale(most_rows_));
        std::vector<Group> climbing;
        for (std::size_t group = 0, first = 0; group < group_count; ++group, first += group_lanes) {
            Ascent* const ascent = group == 0 ? solved : choose_for(group);
            const Echo* const echo =
                rows == length && (group != 0 || solved == nullptr) ? choose_echo(ascent) : nullptr;
            if (echo != nullptr) batch_.wire(first, group_lanes, *echo);
            if (ascent == nullptr) {
                for (std::size_t lane = first; lane < first + group_lanes; lane += 4)
                    fill(lane, 4, any_start(), rows, length / rows);
                continue;
            }
            check(*ascent);
            --ascent->heat;
            ++ascent->tries.runs;
            ++ascent->added.runs;
            climbing.push_back({ascent, first / lane_count});
            fill(first, group_lanes, random_.pick(ascent->summits), rows, length / rows);
        }
        if (solution != nullptr) batch_.set_run(0, solution->start, solution->steps);
        batch_.mend(random_);
        const auto look = [&](std::uint64_t step) {
            for (Group& group : climbing) {
                // A counter may rise in every step, and a state costs a good part of one.
                if (step >= group.next_look && rises(*group.ascent, group.word))
                    group.next_look = step + 1 + (step / 3);
            }
        };
        batch_.run(look, survey_.deadline);
    }

    bool rises(Ascent& ascent, std::size_t word) {
        const Lanes higher = ascent.compare(word, batch_.legal(word)).higher;
        if (higher == 0) return false;
        const auto lane = static_cast<std::size_t>(std::countr_zero(ascent.raise(word, higher)));
        const StateRef& state = batch_.keep((word * lane_count) + lane);
        if (state->depth() > survey_.deepest) return true;
        ascent.summits = {state};
        ascent.echo = batch_.echo_in((word * lane_count) + lane);
        if (ascent.echo != nullptr && ascent.tries.runs > 16) good_echoes_.push_back(ascent.echo);
        std::vector<Ascent*>& hot = hot_.at(kind_of(ascent));
        if (std::ranges::count(hot, &ascent) == 0) hot.push_back(&ascent);
        ascent.heat = 8;
        return true;
    }

    /// Returns false if no obstacle is worth it yet.
    bool solve() {
        const auto cost = [](const Ascent& ascent) {
            return (1 + ascent.tries.solves) * (ascent.tries.runs < 2 ? 1e6 : 1);
        };
        Ascent* const ascent = choose(by_kind_[1], cost);
        if (ascent == nullptr || ascent->tries.runs < 2) return false;
        const std::uint64_t before = solver_.work();
        const std::uint64_t budget =
            std::min(budget_ / 4, std::uint64_t{8'000'000} * (random_.one_in(4) ? random_.any_scale(16) : 1));
        const auto solution = solver_.solve(random_.pick(ascent->summits), ascent->slope().obstacle, most_rows_, budget,
                                            survey_.deadline);
        const double spent = static_cast<double>(solver_.work() - before) / 1e6;
        ascent->tries.solves += spent;
        ascent->added.solves += spent;
        if (solution) run_batch(std::max(shortest_run, solution->steps.steps()), ascent, &*solution);
        has_solved_ = has_solved_ || !is_open(*ascent);
        return true;
    }

    const Survey& survey_;
    Random random_;
    Terrain terrain_;
    Batch batch_;
    Mutator mutator_;
    RunSolver solver_;
    bool has_solved_ = false;
    std::optional<Sat> checker_;
    std::vector<Echo> echoes_ = echoes_of(survey_.shape, survey_.is_read, survey_.registers);
    std::vector<const Echo*> good_echoes_;  ///< Once for each time that one was of use where runs had long failed.
    std::size_t most_rows_;
    std::uint64_t budget_;
    std::vector<Ascent> ascents_;
    std::array<std::vector<Ascent*>, 2> by_kind_;  ///< Those of registers, and those of obstacles.
    std::array<std::vector<Ascent*>, 2> hot_;      ///< The same, for those that have risen lately.
};

}  // namespace

Climbed climb(const Survey& survey, std::uint64_t seed) {
    return Climb(survey, seed).run();
}

}  // namespace hilt::fuzz
