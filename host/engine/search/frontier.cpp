#include "host/engine/search/frontier.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <numeric>
#include <ranges>
#include <utility>

#include "host/engine/search/leaper.hpp"

namespace hilt {

Frontier::Frontier(const Aig& aig, std::size_t input_width, std::vector<Lit> landmarks)
    : aig_(aig),
      landmarks_(std::move(landmarks)),
      power_up_(std::make_shared<ReachedState>(nullptr, Sequence(), initial_state(aig), Bits(input_width))),
      states_{{power_up_}} {}

std::vector<GoalId> Frontier::open_goals() const {
    std::vector<GoalId> all(goals_.size());
    std::iota(all.begin(), all.end(), 0);
    return open_among(std::move(all));
}

std::vector<Lit> Frontier::wanted() const {
    std::vector<Lit> lits;
    for (const GoalId id : open_goals()) lits.push_back(goals_[id].goal.surely);
    return lits;
}

std::vector<GoalId> Frontier::open_among(std::vector<GoalId> goals) const {
    std::erase_if(goals, [&](GoalId id) { return goals_[id].status != GoalStatus::open; });
    return goals;
}

void Frontier::focus(std::span<const Lit> reserved) {
    std::vector<Lit> roots = wanted();
    roots.insert(roots.end(), reserved.begin(), reserved.end());
    const std::vector<bool> cone = aig_.cone(roots);
    std::erase_if(landmarks_, [&](Lit landmark) { return !cone[landmark.node()]; });
    roots.insert(roots.end(), landmarks_.begin(), landmarks_.end());
    if (std::exchange(roots_, roots) != roots) simulator_.reset();
}

Simulator& Frontier::simulator() {
    return simulator_ ? *simulator_ : simulator_.emplace(aig_, roots_);
}

void Frontier::begin_with(Sequence steps) {
    Simulator& simulated = simulator();
    simulated.restart();
    for (Player player(simulated, std::span(&steps, 1)); player.next() != 0;) {
    }
    const Bits inputs = steps.steps() == 0 ? power_up_->inputs() : steps.holds().back().inputs;
    states_.front() = {std::make_shared<ReachedState>(nullptr, std::move(steps), simulated.state(0), inputs), true};
}

/// Sequences that are being played, and what they have yet to find.
class Frontier::Run {
public:
    Run(Frontier& frontier, std::span<const StateRef> starts, std::span<const Sequence> sequences)
        : frontier_(frontier),
          simulator_(frontier.simulator()),
          starts_(starts.begin(), starts.end()),
          sequences_(sequences),
          player_(simulator_, sequences),
          latest_(starts.begin(), starts.end()),
          since_(starts.size()),
          open_(frontier.open_goals()),
          wanted_(frontier.wanted()) {
        for (std::size_t lane = 0; lane < starts.size(); ++lane) simulator_.set_state(lane, starts[lane]->latches());
    }

    /// Plays a step, and notes what is new in it. Returns false if there is none, or nothing is left to find.
    bool step(const Deadline& deadline) {
        const Lanes active = player_.next();
        if (active == 0 || open_.empty()) return false;
        for (std::size_t i = 0; i < open_.size();) {
            if (const Lanes hits = simulator_[wanted_[i]] & active; hits != 0) {
                reach(i, hits);
            } else {
                ++i;
            }
        }
        // One state a step is enough: a wide register brings dozens of landmarks at once.
        Lanes novel = 0;
        std::erase_if(frontier_.landmarks_, [&](Lit landmark) {
            const Lanes hits = simulator_[landmark] & active;
            if (hits == 0 || is_too_deep()) return false;
            novel = hits;
            return true;
        });
        if (novel != 0) keep_state(novel);
        // The moment before a wait ends is where other inputs lead elsewhere.
        if (leaper_.follow(player_, wanted_) && !is_too_deep() && frontier_.landings_.insert(leaper_.landing()).second)
            keep_state(active, true);
        return ++played_ % 64 != 0 || !deadline.expired();
    }

    [[nodiscard]] std::size_t reached() const { return reached_; }
    [[nodiscard]] std::uint64_t work() const { return leaper_.work(); }

private:
    [[nodiscard]] std::uint64_t depth(std::size_t lane) const { return starts_[lane]->depth() + player_.step(); }
    /// Only leaps get this far, and a target must take each step.
    [[nodiscard]] bool is_too_deep() const { return player_.step() > played_ && depth(0) >= longest_test; }

    void reach(std::size_t index, Lanes lanes) {
        GoalRecord& record = frontier_.goals_[open_[index]];
        if (is_too_deep()) {
            if (record.distance == 0 || depth(0) < record.distance) record.distance = depth(0) + 1;
        } else {
            record.status = GoalStatus::reached;
            record.state = keep_state(lanes);
            ++reached_;
        }
        open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(index));
        wanted_.erase(wanted_.begin() + static_cast<std::ptrdiff_t>(index));
    }

    /// That of the shallowest lane.
    const StateRef& keep_state(Lanes lanes, bool has_earlier = false) {
        auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
        for (std::size_t other = lane + 1; other < starts_.size(); ++other) {
            if ((lanes & lane_bit(other)) != 0 && depth(other) < depth(lane)) lane = other;
        }
        if (since_[lane] != player_.step() || latest_[lane]->inputs() != player_.inputs(lane)) {
            latest_[lane] =
                std::make_shared<ReachedState>(latest_[lane], sequences_[lane].slice(since_[lane], player_.step()),
                                               simulator_.state(lane), player_.inputs(lane));
            since_[lane] = player_.step();
            frontier_.states_.push_back({latest_[lane], has_earlier});
        }
        return latest_[lane];
    }

    Frontier& frontier_;
    Simulator& simulator_;
    std::vector<StateRef> starts_;
    std::span<const Sequence> sequences_;
    Player player_;
    Leaper leaper_{simulator_};
    std::vector<StateRef> latest_;      ///< The last state kept from each lane,
    std::vector<std::uint64_t> since_;  ///< and the step at which it was.
    std::vector<GoalId> open_;
    std::vector<Lit> wanted_;  ///< Their literals.
    std::uint64_t played_ = 0;
    std::size_t reached_ = 0;
};

std::size_t Frontier::play(std::span<const StateRef> starts, std::span<const Sequence> sequences,
                           const Deadline& deadline) {
    std::size_t reached = 0;
    for (std::size_t first = 0; first < starts.size(); first += lane_count) {
        const std::size_t lanes = std::min(lane_count, starts.size() - first);
        Run run(*this, starts.subspan(first, lanes), sequences.subspan(first, lanes));
        while (run.step(deadline)) {
        }
        reached += run.reached();
    }
    return reached;
}

std::size_t Frontier::take(std::vector<Find> finds) {
    std::ranges::stable_sort(finds, {}, [](const Find& find) { return find.state->depth(); });
    std::map<Lit, StateRef> where;
    std::set<const ReachedState*> kept;
    for (const auto& [lit, state] : finds) {
        if ((lit == unset || where.emplace(lit, state).second) && kept.insert(state.get()).second)
            states_.push_back({state});
    }
    std::erase_if(landmarks_, [&](Lit landmark) { return where.contains(landmark); });
    std::size_t reached = 0;
    for (GoalRecord& record : goals_) {
        const auto found = where.find(record.goal.surely);
        if (record.status != GoalStatus::open || found == where.end()) continue;
        record.status = GoalStatus::reached;
        record.state = found->second;
        ++reached;
    }
    return reached;
}

Lanes Frontier::worth_playing(std::span<const Sequence> sequences, const Deadline& deadline) {
    const auto may_leap = [&](const Sequence::Hold& hold) { return Leaper::is_worth(hold.steps, simulator()); };
    const auto waits = [&](const Sequence& sequence) { return std::ranges::any_of(sequence.holds(), may_leap); };
    if (sequences.size() == 1 || std::ranges::any_of(sequences, waits))
        return ~Lanes{0} >> (lane_count - sequences.size());
    std::vector<Lit> watched = wanted();
    watched.insert(watched.end(), landmarks_.begin(), landmarks_.end());
    Simulator& simulated = simulator();
    simulated.restart();
    Player player(simulated, sequences);
    Lanes found = 0;
    for (Lanes active = player.next(); active != 0 && !deadline.expired(); active = player.next()) {
        for (const Lit lit : watched) found |= simulated[lit] & active;
    }
    return found;
}

void Frontier::follow(std::span<const Sequence> runs, std::span<const Lit> reserved, const Deadline& deadline) {
    if (!runs.empty()) focus(reserved);
    for (std::size_t first = 0; first < runs.size() && !wanted().empty() && !deadline.expired(); first += lane_count) {
        const std::span batch = runs.subspan(first, std::min(lane_count, runs.size() - first));
        for (Lanes left = worth_playing(batch, deadline); left != 0 && !deadline.expired(); left &= left - 1)
            play(power_up(), batch[static_cast<std::size_t>(std::countr_zero(left))], deadline);
        focus(reserved);
    }
}

// A wait counts as one step, or it would take all the samples.
void Frontier::sample(std::span<const Sequence> runs, const Deadline& deadline) {
    constexpr std::size_t most_bits = std::size_t{1} << 29U;
    constexpr std::uint64_t shortest_wait = 64;
    const auto length = [](const Sequence::Hold& hold) { return hold.steps < shortest_wait ? hold.steps : 1; };
    if (runs.empty()) return;
    std::uint64_t steps = 0;
    for (const Sequence& run : runs) {
        for (const Sequence::Hold& hold : run.holds()) steps += length(hold);
    }
    const std::uint64_t spacing =
        1 + (steps / std::min<std::size_t>(16'384, 1 + (most_bits / (1 + aig_.latches().size()))));
    Simulator& simulated = simulator();
    std::uint64_t counted = 0;
    for (const Sequence& run : runs) {
        simulated.restart();
        Leaper leaper(simulated);
        StateRef latest = power_up();
        Sequence path;
        Player player(simulated, std::span(&run, 1));
        for (std::uint64_t next = 0; const Sequence::Hold& hold : run.holds()) {
            const std::uint64_t begin = std::exchange(next, next + hold.steps);
            for (std::uint64_t step = begin; step < next; step = player.step() + 1) {
                player.next();
                if ((step % 64 == 0 && deadline.expired()) || step >= longest_test) return;
                if (step < begin + length(hold) && counted++ % spacing == 0) {
                    latest = samples_.emplace_back(std::make_shared<ReachedState>(latest, std::exchange(path, {}),
                                                                                  simulated.state(0), hold.inputs));
                }
                leaper.follow(player, {});
                path.append(hold.inputs, player.step() + 1 - step);
            }
        }
    }
}

std::uint64_t Frontier::wait(const StateRef& start, const Bits& inputs, std::uint64_t budget,
                             const Deadline& deadline) {
    constexpr std::uint64_t for_ever = std::uint64_t{1} << 40U;
    Sequence held;
    held.append(inputs, for_ever);
    Run run(*this, std::span(&start, 1), std::span(&held, 1));
    while (run.step(deadline) && run.reached() == 0 && run.work() < budget) {
    }
    return run.work();
}

std::uint64_t Frontier::keep_earlier(const ReachedState& later, std::uint64_t steps) {
    const Sequence path = later.path().slice(0, later.path().steps() - steps);
    Simulator& simulated = simulator();
    simulated.set_state(0, later.parent()->latches());
    Leaper leaper(simulated);
    for (Player player(simulated, std::span(&path, 1)); player.next() != 0;) leaper.follow(player, {});
    states_.push_back(
        {std::make_shared<ReachedState>(later.parent(), path, simulated.state(0), path.holds().back().inputs), true});
    return leaper.work();
}

std::vector<Sequence> Frontier::rarest_runs() const {
    constexpr std::uint64_t deepest = 1U << 14U;
    std::set<const ReachedState*> left;
    for (const GoalRecord& record : goals_) {
        if (record.status == GoalStatus::reached && record.state->depth() < deepest) left.insert(record.state.get());
    }
    std::vector<Sequence> runs;
    for (const KeptState& kept : std::views::reverse(states_)) {
        if (runs.size() == lane_count || !left.contains(kept.state.get())) continue;
        for (const ReachedState* at = kept.state.get(); at != nullptr; at = at->parent().get()) left.erase(at);
        runs.push_back(kept.state->way());
    }
    return runs;
}

}  // namespace hilt
