#include "host/engine/search/fuzz/climb.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "host/engine/search/fuzz/batch.hpp"
#include "host/engine/search/fuzz/solve_along.hpp"

namespace hilt::fuzz {
namespace {

constexpr std::size_t group_lanes = 16;
constexpr std::size_t group_count = Wide::lanes / group_lanes;
constexpr std::uint64_t shortest_run = 16;
/// A counter that runs freely would be climbed for ever.
constexpr std::uint64_t deepest_summit = 1U << 17U;
/// The way to a state is split this many steps before it.
constexpr std::array<std::uint64_t, 4> split_distances{256, 64, 16, 4};

/// The slopes of a climb, and a simulator of them and of all that is watched.
struct Terrain {
    Word landmarks;
    std::vector<Slope> slopes;
    WideSimulator simulator;
};

Terrain terrain_of(const Survey& survey, Random& random) {
    Aig aig = survey.frontier.aig();
    std::vector<Slope> slopes;
    if (survey.climbs) {
        slopes = slopes_to_obstacles(aig, survey.census, survey.aims, random);
        std::ranges::move(slopes_of_registers(aig, survey.registers, slopes, survey.census, random),
                          std::back_inserter(slopes));
    }
    std::set<Lit> watched(survey.frontier.landmarks().begin(), survey.frontier.landmarks().end());
    std::set<Lit> roots(survey.frontier.roots().begin(), survey.frontier.roots().end());
    roots.insert(survey.shape.rules.begin(), survey.shape.rules.end());
    for (const Slope& slope : slopes) {
        roots.insert(slope.lits.begin(), slope.lits.end());
        if (slope.obstacle != unset) watched.insert(slope.obstacle);
    }
    roots.insert(watched.begin(), watched.end());
    for (const Lit goal : survey.goals) watched.erase(goal);
    return {{watched.begin(), watched.end()},
            std::move(slopes),
            WideSimulator(aig, Word(roots.begin(), roots.end()), survey.shape.interface.input_width())};
}

class Climb {
public:
    Climb(const Survey& survey, std::uint64_t seed)
        : survey_(survey),
          random_(seed),
          terrain_(terrain_of(survey, random_)),
          batch_(survey.frontier.aig(), terrain_.simulator, survey.shape, survey.goals, terrain_.landmarks),
          mutator_(survey.shape, survey.is_read, random_),
          solver_(survey.frontier.aig(), survey.shape, survey.registers, random_),
          most_rows_(std::clamp<std::size_t>(std::bit_floor(8192 / mutator_.words()), shortest_run, 4096)),
          budget_(std::max(survey.least_work, survey.steps * batch_.step_cost())) {
        for (const Slope& slope : terrain_.slopes) {
            Ascent& ascent = ascents_.emplace_back(slope, terrain_.simulator);
            if (const auto before = survey.tries.find(slope.name); before != survey.tries.end())
                ascent.tries = before->second;
        }
    }

    Climbed run() {
        find_summits();
        if (getenv("TRACE2")) {
            const auto& aig = survey_.frontier.aig();
            StepProgram p(aig, survey_.goals, 8);
            auto& q = *(StepProgram*)&terrain_.simulator;
            printf(
                "  turn: nodes %u cone %zu latches %zu plain muxes %zu slots %u; with slopes %zu muxes %zu slots %u "
                "runs %zu landmarks %zu\n",
                aig.size(), (size_t)std::ranges::count(p.cone, true), p.latches.size(), p.muxes, p.slots,
                ascents_.size(), q.muxes, q.slots, q.settle.size() + q.advance.size(), terrain_.landmarks.size());
        }
        for (int i = 0; i < 16; ++i) mutator_.learn(any_start(), random_.any_scale(most_rows_));
        // Lengths go up by fours, and each gets the same share of the work.
        std::vector<std::uint64_t> spent(1);
        while (!survey_.frontier.aig().latches().empty() &&
               (shortest_run << (2 * spent.size())) * 4 * batch_.step_cost() <= budget_)
            spent.push_back(0);
        for (std::uint64_t next_split = budget_ / 8;
             work() < budget_ && batch_.goals_left() != 0 && !survey_.deadline.expired();) {
            const std::uint64_t before = work();
            if (before > next_split) {
                split_ways(shortest_run << (2 * (spent.size() - 1)));
                next_split = work() + std::max(budget_ / 4, 8 * (work() - before));
            } else if (!survey_.solves || solver_.work() > before / 3 || !solve()) {
                const auto least = std::ranges::min_element(spent);
                run_batch(shortest_run << (2 * (least - spent.begin())));
                *least += work() - before;
            }
        }
        climbed_.finds = std::move(batch_.finds());
        for (const Ascent& ascent : ascents_) climbed_.summits.push_back(ascent.summits.front());
        climbed_.work = work();
        return std::move(climbed_);
    }

private:
    /// Lanes that climb one slope.
    struct Group {
        Ascent* ascent = nullptr;
        std::size_t word = 0;
        std::uint64_t next_look = 0;
    };

    [[nodiscard]] std::uint64_t work() const { return batch_.work() + solver_.work(); }
    [[nodiscard]] bool is_open(const Ascent& ascent) const {
        const Lit obstacle = ascent.slope().obstacle;
        return !ascent.is_at_top() && (obstacle == unset || batch_.watches(obstacle));
    }

    void find_summits() {
        const std::vector<StateRef>& states = survey_.states;
        for (std::size_t first = 0; first < states.size() && !ascents_.empty(); first += Wide::lanes) {
            batch_.begin(1, 1);
            for (std::size_t lane = 0; lane < Wide::lanes; ++lane) {
                const StateRef& state = states[(first + lane) % states.size()];
                batch_.set_run(lane, state, state->way(state.get()));
            }
            const auto look = [&](std::uint64_t) {
                for (std::size_t lane = first; lane < std::min(first + Wide::lanes, states.size());
                     lane += lane_count) {
                    for (Ascent& ascent : ascents_) offer(ascent, lane);
                }
            };
            batch_.run(look, {});
        }
        std::erase_if(ascents_, [](const Ascent& ascent) { return ascent.summits.empty(); });
        for (Ascent& ascent : ascents_) by_kind_[ascent.slope().obstacle == unset ? 0 : 1].push_back(&ascent);
    }

    /// Shows it 64 of the known states. The shallowest of equals may be a dead end, so some others are kept too.
    void offer(Ascent& ascent, std::size_t first) {
        const std::size_t word = first % Wide::lanes / lane_count;
        auto [higher, level] = ascent.compare(word, batch_.legal(word));
        if (higher != 0) {
            level = ascent.raise(word, higher);
            ascent.summits.clear();
        }
        if (level == 0) return;
        const int turn = static_cast<int>(random_.below(lane_count));
        const auto lane = static_cast<std::size_t>(std::countr_zero(std::rotr(level, turn)) + turn) % lane_count;
        const StateRef& state = survey_.states[(first + lane) % survey_.states.size()];
        std::vector<StateRef>& summits = ascent.summits;
        if (summits.size() < 3) summits.emplace_back();
        StateRef& place = !summits.back() ? summits.back() : summits[1 + random_.below(2)];
        place = state;
        if (place->depth() < summits.front()->depth()) std::swap(place, summits.front());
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
        const auto rank = [&](const Ascent& ascent) { return cost(ascent) / std::sqrt(ascent.slope().weight); };
        Ascent* best = nullptr;
        for (std::uint64_t rivals = among.empty() ? 0 : 2 + random_.any_scale(32); rivals > 0; --rivals) {
            Ascent* const rival = random_.pick(among);
            if (is_open(*rival) && (best == nullptr || rank(*rival) < rank(*best))) best = rival;
        }
        return best;
    }

    Ascent* choose_for(std::size_t group) {
        if (group % 4 == 0) return nullptr;
        const std::size_t kind = group % 4 == 1 ? 0 : 1;
        std::vector<Ascent*>& hot = hot_[kind];
        std::erase_if(hot, [&](Ascent* ascent) { return ascent->heat <= 0 || !is_open(*ascent); });
        if (!hot.empty() && random_.one_in(2)) return random_.pick(hot);
        return choose(by_kind_[kind], [](const Ascent& ascent) { return 4 + ascent.tries.runs; });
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
            if (ascent == nullptr) {
                for (std::size_t lane = first; lane < first + group_lanes; lane += 4)
                    fill(lane, 4, any_start(), rows, length / rows);
                continue;
            }
            --ascent->heat;
            ++ascent->tries.runs;
            ++climbed_.tries[ascent->slope().name].runs;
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
        if (state->depth() > deepest_summit) return true;
        ascent.summits = {state};
        std::vector<Ascent*>& hot = hot_[ascent.slope().obstacle == unset ? 0 : 1];
        if (std::ranges::count(hot, &ascent) == 0) hot.push_back(&ascent);
        ascent.heat = 8;
        return true;
    }

    /// Gives summits ancestors that lie shortly before them, so that short runs and the solver can go back a little.
    void split_ways(std::uint64_t longest) {
        std::map<const ReachedState*, std::size_t> lane_of;
        std::vector<StateRef> states;
        std::uint64_t rows = 0;
        for (const Ascent* ascent : by_kind_[1]) {
            for (const StateRef& state : ascent->summits) {
                const std::uint64_t steps = state->path().steps();
                const bool fits =
                    steps > 2 * split_distances.back() && steps < std::min<std::uint64_t>(longest, most_rows_);
                if (!fits || !is_open(*ascent) || states.size() == Wide::lanes) continue;
                if (lane_of.try_emplace(state.get(), states.size()).second) states.push_back(state);
                rows = std::max(rows, steps + 1);
            }
        }
        if (states.empty()) return;
        batch_.begin(rows, 1);
        for (std::size_t lane = 0; lane < Wide::lanes; ++lane) {
            const ReachedState& state = *states[lane % states.size()];
            batch_.set_run(lane, state.parent(), state.way(state.parent().get()));
        }
        std::vector<StateRef> split = states;
        const auto look = [&](std::uint64_t step) {
            for (std::size_t lane = 0; lane < states.size(); ++lane) {
                const std::uint64_t left = states[lane]->path().steps() - step;
                if (left == 0) split[lane] = batch_.keep(lane);
                if (step >= left / 2 && std::ranges::count(split_distances, left) != 0) batch_.keep(lane);
            }
        };
        batch_.run(look, survey_.deadline);
        for (Ascent& ascent : ascents_) {
            for (StateRef& state : ascent.summits) {
                if (const auto lane = lane_of.find(state.get()); lane != lane_of.end()) state = split[lane->second];
            }
        }
    }

    /// Returns false if no obstacle is worth it yet.
    bool solve() {
        const auto cost = [](const Ascent& ascent) {
            return (1 + ascent.tries.solves) * (ascent.tries.runs < 2 ? 1e6 : 1);
        };
        Ascent* const ascent = choose(by_kind_[1], cost);
        if (ascent == nullptr || ascent->tries.runs < 2) return false;
        const std::uint64_t before = solver_.work();
        const std::uint64_t budget = std::min(budget_ / 4, std::uint64_t{4'000'000} * random_.any_scale(32));
        const auto solution = solver_.solve(random_.pick(ascent->summits), ascent->slope().obstacle, most_rows_, budget,
                                            survey_.deadline);
        const double spent = static_cast<double>(solver_.work() - before) / 1e6;
        ascent->tries.solves += spent;
        climbed_.tries[ascent->slope().name].solves += spent;
        if (solution) run_batch(std::max(shortest_run, solution->steps.steps()), ascent, &*solution);
        return true;
    }

    const Survey& survey_;
    Random random_;
    Terrain terrain_;
    Batch batch_;
    Mutator mutator_;
    RunSolver solver_;
    std::size_t most_rows_;
    std::uint64_t budget_;
    std::vector<Ascent> ascents_;
    std::array<std::vector<Ascent*>, 2> by_kind_;  ///< Those of registers, and those of obstacles.
    std::array<std::vector<Ascent*>, 2> hot_;      ///< The same, for those that have risen lately.
    Climbed climbed_;
};

}  // namespace

Climbed climb(const Survey& survey, std::uint64_t seed) {
    return Climb(survey, seed).run();
}

}  // namespace hilt::fuzz
