#include "host/engine/search/frontier.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include "host/engine/search/leaper.hpp"

namespace hilt {

Frontier::Frontier(const Aig& aig, std::size_t input_width, std::vector<Lit> landmarks)
    : aig_(aig), landmarks_(std::move(landmarks)), simulator_(aig, {}) {
    states_.push_back({.latches = initial_state(aig), .inputs = Bits(input_width)});
}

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
    simulator_ = Simulator(aig_, roots);
}

/// Sequences that are being played, and what they have yet to find.
class Frontier::Run {
public:
    Run(Frontier& frontier, std::span<const StateId> starts, std::span<const Sequence> sequences)
        : frontier_(frontier),
          simulator_(frontier.simulator_),
          starts_(starts),
          sequences_(sequences),
          player_(simulator_, sequences),
          latest_(starts.begin(), starts.end()),
          since_(starts.size()),
          open_(frontier.open_goals()),
          wanted_(frontier.wanted()) {
        for (std::size_t lane = 0; lane < starts.size(); ++lane)
            simulator_.set_state(lane, frontier.states_[starts[lane]].latches);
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
            frontier_.states_[keep_state(active)].has_earlier = true;
        return ++played_ % 64 != 0 || !deadline.expired();
    }

    [[nodiscard]] std::size_t reached() const { return reached_; }
    [[nodiscard]] std::uint64_t work() const { return leaper_.work(); }

private:
    [[nodiscard]] std::uint64_t depth(std::size_t lane) const {
        return frontier_.states_[starts_[lane]].depth + player_.step();
    }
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
    StateId keep_state(Lanes lanes) {
        std::vector<ReachedState>& states = frontier_.states_;
        auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
        for (std::size_t other = lane + 1; other < starts_.size(); ++other) {
            if ((lanes & lane_bit(other)) != 0 && depth(other) < depth(lane)) lane = other;
        }
        if (since_[lane] != player_.step() || states[latest_[lane]].inputs != player_.inputs(lane)) {
            states.push_back({.parent = latest_[lane],
                              .path = sequences_[lane].slice(since_[lane], player_.step()),
                              .depth = depth(lane),
                              .latches = simulator_.state(lane),
                              .inputs = player_.inputs(lane)});
            latest_[lane] = states.size() - 1;
            since_[lane] = player_.step();
        }
        return latest_[lane];
    }

    Frontier& frontier_;
    Simulator& simulator_;
    std::span<const StateId> starts_;
    std::span<const Sequence> sequences_;
    Player player_;
    Leaper leaper_{simulator_};
    std::vector<StateId> latest_;       ///< The last state kept from each lane,
    std::vector<std::uint64_t> since_;  ///< and the step at which it was.
    std::vector<GoalId> open_;
    std::vector<Lit> wanted_;  ///< Their literals.
    std::uint64_t played_ = 0;
    std::size_t reached_ = 0;
};

std::size_t Frontier::play(std::span<const StateId> starts, std::span<const Sequence> sequences,
                           const Deadline& deadline) {
    Run run(*this, starts, sequences);
    while (run.step(deadline)) {
    }
    return run.reached();
}

Lanes Frontier::worth_playing(std::span<const Sequence> sequences) {
    const auto may_leap = [&](const Sequence::Hold& hold) { return Leaper::is_worth(hold.steps, simulator_); };
    const auto waits = [&](const Sequence& sequence) { return std::ranges::any_of(sequence.holds(), may_leap); };
    if (sequences.size() == 1 || std::ranges::any_of(sequences, waits))
        return ~Lanes{0} >> (lane_count - sequences.size());
    std::vector<Lit> watched = wanted();
    watched.insert(watched.end(), landmarks_.begin(), landmarks_.end());
    simulator_.restart();
    Player player(simulator_, sequences);
    Lanes found = 0;
    for (Lanes active = player.next(); active != 0; active = player.next()) {
        for (const Lit lit : watched) found |= simulator_[lit] & active;
    }
    return found;
}

std::uint64_t Frontier::wait(StateId start, const Bits& inputs, std::uint64_t budget, const Deadline& deadline) {
    constexpr std::uint64_t for_ever = std::uint64_t{1} << 40U;
    Sequence held;
    held.append(inputs, for_ever);
    Run run(*this, std::span(&start, 1), std::span(&held, 1));
    while (run.step(deadline) && run.reached() == 0 && run.work() < budget) {
    }
    return run.work();
}

std::uint64_t Frontier::keep(StateId start, Sequence path, Bits inputs) {
    simulator_.set_state(0, states_[start].latches);
    Leaper leaper(simulator_);
    for (Player player(simulator_, std::span(&path, 1)); player.next() != 0;) leaper.follow(player, {});
    const std::uint64_t depth = states_[start].depth + path.steps();
    states_.push_back({start, std::move(path), depth, simulator_.state(0), std::move(inputs)});
    states_.back().has_earlier = true;
    return leaper.work();
}

std::uint64_t Frontier::keep_earlier(StateId later, std::uint64_t steps) {
    ReachedState& original = states_[later];
    original.has_earlier = true;
    const Sequence path = original.path.slice(0, original.path.steps() - steps);
    return keep(original.parent, path, path.holds().back().inputs);
}

Sequence Frontier::witness(GoalId goal) const {
    std::vector<StateId> chain;
    for (StateId id = goals_[goal].state; id != 0; id = states_[id].parent) chain.push_back(id);
    Sequence sequence;
    for (const StateId id : std::views::reverse(chain)) sequence.append(states_[id].path);
    sequence.append(states_[goals_[goal].state].inputs);
    return sequence;
}

std::vector<Sequence> Frontier::rarest_runs() const {
    constexpr std::uint64_t deepest = 1U << 14U;
    std::vector<GoalId> reached;
    for (GoalId id = 0; id < goals_.size(); ++id) {
        if (goals_[id].status == GoalStatus::reached && states_[goals_[id].state].depth < deepest)
            reached.push_back(id);
    }
    std::ranges::stable_sort(reached, std::greater{}, [&](GoalId id) { return goals_[id].state; });
    std::vector<bool> is_passed(states_.size());
    std::vector<Sequence> runs;
    for (const GoalId id : reached) {
        if (is_passed[goals_[id].state] || runs.size() == lane_count) continue;
        for (StateId at = goals_[id].state; !is_passed[at]; at = states_[at].parent) is_passed[at] = true;
        runs.push_back(witness(id));
    }
    return runs;
}

}  // namespace hilt
