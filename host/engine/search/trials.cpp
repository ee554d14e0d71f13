#include "host/engine/search/trials.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "host/engine/search/leaper.hpp"

namespace hilt {
namespace {

constexpr std::size_t words_of_lanes = Wide::lanes / 64;
constexpr std::uint64_t compile_cost = 150;  // For each node.
constexpr std::uint64_t wide_factor = 3;     // Wide values outgrow the cache.
constexpr std::uint64_t steps_between_looks_at_the_clock = 32;

void for_each_lane(std::uint64_t lanes, std::size_t word, const auto& visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit((64 * word) + static_cast<std::size_t>(std::countr_zero(lanes)));
}

}  // namespace

/// Trials side by side, one in each lane.
class TrialRunner::Pass {
public:
    Pass(TrialRunner& runner, std::span<const TrialSet> sets, TrialDetail detail)
        : runner_(runner),
          simulator_(*runner.wide_),
          detail_(detail),
          words_(words_for(runner.settings_.width)),
          rows_(Wide::lanes * words_) {
        std::vector<const Bits*> starts;
        for (const TrialSet& set : sets) {
            Wide lanes;
            for (const TrialRun& trial : set.trials) {
                lanes.set(readers_.size(), true);
                active_.set(readers_.size(), true);
                readers_.emplace_back(trial.inputs);
                starts.push_back(trial.start != nullptr ? trial.start : &runner.power_up_);
                results_.push_back({.steps = 0});
                if (detail != TrialDetail::steps) results_.back().hits.assign(set.goals.size(), not_reached);
                runner.work_ += 300 + (50 * trial.inputs.size()) + results_.back().hits.size();
            }
            for (std::size_t goal = 0; goal < set.goals.size(); ++goal) {
                places_.push_back(simulator_.place(set.goals[goal]));
                unseen_.push_back(lanes);
                goals_.push_back(goal);
            }
        }
        // Lanes that are not used begin as one that is, so that they keep no more logic busy.
        starts.resize(Wide::lanes, starts.front());
        simulator_.set_states(starts);
        runner.work_ += 20 * (simulator_.state_cost() + places_.size());
    }

    std::vector<TrialResult> finish() && {
        for (; !places_.empty() || detail_ == TrialDetail::end; ++step_) {
            if (step_ == next_change_) change_inputs();
            if (active_ == Wide() || (step_ % steps_between_looks_at_the_clock == 0 && runner_.is_late())) break;
            simulator_.evaluate();
            watch();
            simulator_.advance();
            runner_.work_ += (wide_factor * simulator_.cost()) + places_.size();
        }
        for (std::size_t word = 0; word < words_of_lanes; ++word) {
            std::uint64_t failed = 0;
            for (const Wide& lanes : unseen_) failed |= lanes.words[word];
            for_each_lane(failed, word, [&](std::size_t lane) { results_[lane].steps = not_reached; });
        }
        return std::move(results_);
    }

private:
    void change_inputs() {
        next_change_ = never_again;
        for (std::size_t lane = 0; lane < readers_.size(); ++lane) {
            if (changes_[lane] == step_) {
                const std::uint64_t steps = readers_[lane].next(std::span(rows_).subspan(lane * words_, words_));
                changes_[lane] = steps == 0 ? never_again : step_ + steps;
                if (steps == 0) end(lane);
                runner_.work_ += 3 + words_;
            }
            next_change_ = std::min(next_change_, changes_[lane]);
        }
        simulator_.set_inputs(rows_.data(), words_);
        runner_.work_ += readers_.size() + (400 * words_);
    }

    void end(std::size_t lane) {
        active_.set(lane, false);
        if (detail_ != TrialDetail::end) return;
        results_[lane].end = simulator_.state(lane);
        runner_.work_ += simulator_.state_cost();
    }

    void watch() {
        Wide advanced;
        for (std::size_t i = 0; (i += simulator_.first_true(std::span(places_).subspan(i))) < places_.size();) {
            runner_.work_ += words_of_lanes;
            if (note_hits(i, advanced)) {
                ++i;
                continue;
            }
            places_[i] = places_.back();
            unseen_[i] = unseen_.back();
            goals_[i] = goals_.back();
            places_.pop_back();
            unseen_.pop_back();
            goals_.pop_back();
        }
        for (std::size_t word = 0; word < words_of_lanes; ++word)
            for_each_lane(advanced.words[word], word, [&](std::size_t lane) { results_[lane].steps = played(); });
    }

    /// Returns whether a lane has yet to reach the goal.
    bool note_hits(std::size_t watched, Wide& advanced) {
        std::uint64_t left = 0;
        for (std::size_t word = 0; word < words_of_lanes; ++word) {
            std::uint64_t& unseen = unseen_[watched].words[word];
            const std::uint64_t hits = simulator_.lanes(places_[watched], word) & unseen & active_.words[word];
            unseen ^= hits;
            left |= unseen;
            advanced.words[word] |= hits;
            if (detail_ == TrialDetail::steps) continue;
            for_each_lane(hits, word, [&](std::size_t lane) {
                results_[lane].hits[goals_[watched]] = played();
                runner_.work_ += 4;
            });
        }
        return left != 0;
    }

    [[nodiscard]] StepCount played() const { return static_cast<StepCount>(step_ + 1); }

    static constexpr std::uint64_t never_again = std::numeric_limits<std::uint64_t>::max();

    Wide active_;
    TrialRunner& runner_;
    WideSimulator& simulator_;
    TrialDetail detail_;
    std::size_t words_;
    std::vector<std::uint64_t> rows_;
    std::vector<SpliceReader> readers_;
    std::array<std::uint64_t, Wide::lanes> changes_{};  ///< The step in which each lane needs its next row.
    std::vector<TrialResult> results_;
    std::vector<Lit> places_;         ///< Of the goals that a lane has yet to reach,
    std::vector<Wide> unseen_;        ///< those lanes,
    std::vector<std::size_t> goals_;  ///< and each goal's number in its set.
    std::uint64_t step_ = 0;
    std::uint64_t next_change_ = 0;
};

TrialRunner::TrialRunner(const PlaySettings& settings, std::vector<Lit> goals)
    : settings_(settings), goals_(std::move(goals)), power_up_(initial_state(*settings.aig)) {}

void TrialRunner::limit(const Deadline& deadline, std::uint64_t least, std::uint64_t most) {
    settings_.deadline = deadline;
    least_ = work_ + least;
    most_ = work_ + most;
}

std::vector<TrialResult> TrialRunner::play(std::span<const TrialSet> sets, TrialDetail detail) {
    std::size_t trials = 0;
    for (const TrialSet& set : sets) trials += set.trials.size();
    if (trials > 1 && !std::ranges::any_of(sets, &TrialSet::waits) && !is_late()) {
        if (!wide_) {
            wide_.emplace(*settings_.aig, goals_, settings_.width);
            work_ += compile_cost * settings_.aig->size();
        }
        return Pass(*this, sets, detail).finish();
    }
    std::vector<TrialResult> results;
    for (const TrialSet& set : sets) {
        for (const TrialRun& trial : set.trials) results.push_back(play_alone(set, trial, detail));
    }
    return results;
}

TrialResult TrialRunner::play_alone(const TrialSet& set, const TrialRun& trial, TrialDetail detail) {
    TrialResult result{.hits = std::vector<StepCount>(set.goals.size(), not_reached)};
    const auto gives_up = [&] { return is_late() || (set.waits && work_ > most_); };
    if (gives_up()) return result;
    if (!narrow_) {
        narrow_.emplace(*settings_.aig, goals_);
        work_ += compile_cost * settings_.aig->size();
    }
    Simulator& simulator = *narrow_;
    simulator.set_state(0, trial.start != nullptr ? *trial.start : power_up_);
    std::vector<Lit> unseen(set.goals.begin(), set.goals.end());
    std::vector<std::size_t> numbers(unseen.size());
    std::iota(numbers.begin(), numbers.end(), 0);

    const Sequence sequence = written_out(trial.inputs, settings_.width);
    Leaper leaper(simulator);
    Player player(simulator, std::span(&sequence, 1));
    for (std::uint64_t played = 1; player.next() != 0; ++played) {
        for (std::size_t i = unseen.size(); i-- > 0;) {
            if (!simulator.in_lane(0, unseen[i])) continue;
            result.hits[numbers[i]] = static_cast<StepCount>(player.step() + 1);
            unseen[i] = unseen.back();
            numbers[i] = numbers.back();
            unseen.pop_back();
            numbers.pop_back();
        }
        if (unseen.empty()) result.steps = std::min(result.steps, static_cast<StepCount>(player.step() + 1));
        if (unseen.empty() && detail != TrialDetail::end) return result;
        const std::uint64_t before = leaper.work();
        if (const std::uint64_t step = player.step(); set.waits && leaper.follow(player, unseen))
            result.leaps.push_back({step + 1, player.step() + 1});
        work_ += unseen.size() + (set.waits ? leaper.work() - before : simulator.cost() / 2);
        if (played % steps_between_looks_at_the_clock == 0 && gives_up()) return result;
    }
    result.end = simulator.state(0);
    return result;
}

}  // namespace hilt
