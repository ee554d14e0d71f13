#include "host/engine/frontier.hpp"

#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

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

std::vector<GoalId> Frontier::open_among(std::vector<GoalId> goals) const {
    std::erase_if(goals, [&](GoalId id) { return goals_[id].status != GoalStatus::open; });
    return goals;
}

void Frontier::focus(std::span<const Lit> reserved) {
    std::vector<Lit> roots(reserved.begin(), reserved.end());
    for (const GoalId id : open_goals()) roots.push_back(goals_[id].goal.surely);
    simulator_ = Simulator(aig_, roots);
    std::erase_if(landmarks_, [&](Lit landmark) { return !simulator_.simulates(landmark); });
}

std::size_t Frontier::play(std::span<const StateId> starts, std::span<const Sequence> sequences,
                           const Deadline& deadline) {
    for (std::size_t lane = 0; lane < starts.size(); ++lane) simulator_.set_state(lane, states_[starts[lane]].latches);
    Player player(simulator_, sequences);

    // The last state kept from each lane, and the step at which it was.
    std::vector<StateId> latest(starts.begin(), starts.end());
    std::vector<std::uint64_t> since(starts.size());
    const auto keep_state = [&](Lanes lanes) {
        auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
        for (std::size_t other = lane + 1; other < starts.size(); ++other) {
            const bool shallower = states_[starts[other]].depth < states_[starts[lane]].depth;
            if ((lanes & lane_bit(other)) != 0 && shallower) lane = other;
        }
        if (since[lane] != player.step() || states_[latest[lane]].inputs != player.inputs(lane)) {
            states_.push_back({.parent = latest[lane],
                               .path = sequences[lane].slice(since[lane], player.step()),
                               .depth = states_[starts[lane]].depth + player.step(),
                               .latches = simulator_.state(lane),
                               .inputs = player.inputs(lane)});
            latest[lane] = states_.size() - 1;
            since[lane] = player.step();
        }
        return latest[lane];
    };

    std::vector<GoalId> open = open_goals();
    const std::size_t open_before = open.size();
    for (Lanes active = player.next(); active != 0 && !open.empty(); active = player.next()) {
        std::erase_if(open, [&](GoalId id) {
            const Lanes hits = simulator_[goals_[id].goal.surely] & active;
            if (hits == 0) return false;
            goals_[id].status = GoalStatus::reached;
            goals_[id].state = keep_state(hits);
            return true;
        });
        // One state a step is enough: a wide register brings dozens of landmarks at once.
        Lanes novel = 0;
        std::erase_if(landmarks_, [&](Lit landmark) {
            const Lanes hits = simulator_[landmark] & active;
            if (hits != 0) novel = hits;
            return hits != 0;
        });
        if (novel != 0) keep_state(novel);
        if (player.step() % 64 == 63 && deadline.expired()) break;
    }
    return open_before - open.size();
}

void Frontier::keep_earlier(StateId later, std::uint64_t steps) {
    ReachedState& original = states_[later];
    original.has_earlier = true;
    ReachedState earlier{.parent = original.parent,
                         .path = original.path.slice(0, original.path.steps() - steps),
                         .depth = original.depth - steps,
                         .has_earlier = true};
    simulator_.set_state(0, states_[earlier.parent].latches);
    for (Player player(simulator_, std::span(&earlier.path, 1)); player.next() != 0;) earlier.inputs = player.inputs(0);
    earlier.latches = simulator_.state(0);
    states_.push_back(std::move(earlier));
}

Sequence Frontier::witness(GoalId goal) const {
    std::vector<StateId> chain;
    for (StateId id = goals_[goal].state; id != 0; id = states_[id].parent) chain.push_back(id);
    Sequence sequence;
    for (const StateId id : std::views::reverse(chain)) sequence.append(states_[id].path);
    sequence.append(states_[goals_[goal].state].inputs);
    return sequence;
}

}  // namespace hilt
