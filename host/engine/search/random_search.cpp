// Simulation reaches most goals at a tiny fraction of what SAT would need, and it is the only affordable way through a
// long wait. Runs start from kept states as well as from power-up, so depth adds up from one batch to the next.

#include <optional>

#include "host/engine/search/legaliser.hpp"
#include "host/engine/search/run_lengths.hpp"
#include "host/engine/search/techniques.hpp"

namespace hilt {
namespace {

StateId pick_start(std::vector<ReachedState>& states, Random& random) {
    if (random.one_in(6)) return 0;
    // New states are the likeliest to lead on, and after them those that were seldom tried.
    StateId start = states.size() - random.any_scale(states.size());
    for (int rivals = random.one_in(2) ? 0 : 3; rivals > 0; --rivals) {
        const StateId rival = random.below(states.size());
        if (states[rival].random_starts < states[start].random_starts) start = rival;
    }
    ++states[start].random_starts;
    return start;
}

}  // namespace

void simulate_randomly(Frontier& frontier, const Round& round, const InputShape& shape, Random& random) {
    RunLengths lengths(frontier, round.effort, 16);
    std::optional<Legaliser> legaliser;
    if (!shape.rules.empty()) legaliser.emplace(frontier.aig(), shape.interface.input_width(), shape.rules);

    for (std::uint64_t idle = 0;
         idle < lengths.patience() && !round.deadline.expired() && !frontier.open_goals().empty();) {
        const std::uint64_t length = lengths.next();
        std::vector<StateId> starts;
        std::vector<Sequence> sequences;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            starts.push_back(pick_start(frontier.states(), random));
            sequences.push_back(random_sequence(shape, frontier.states()[starts.back()].inputs, length, random));
        }
        if (legaliser) {
            std::vector<Legaliser::Start> from;
            from.reserve(starts.size());
            for (const StateId id : starts)
                from.push_back({frontier.states()[id].latches, frontier.states()[id].inputs});
            legaliser->mend(from, sequences, random);
        }
        const std::size_t states_before = frontier.states().size();
        const bool reached = frontier.play(starts, sequences, round.deadline) != 0;
        const bool novel = frontier.states().size() > states_before;
        idle = reached ? 0 : idle + (novel ? length / 4 : length);
    }
}

}  // namespace hilt
