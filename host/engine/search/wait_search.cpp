// Waits that are too long to simulate: from each kept state the inputs are held, and the leaper jumps from one event to
// the next. The other techniques then go on from the moments before those events.

#include <algorithm>
#include <ranges>

#include "host/engine/search/techniques.hpp"

namespace hilt {

void wait_in_states(Frontier& frontier, const Round& round, const InputShape& shape, Random& random) {
    if (frontier.aig().latches().empty()) return;
    const std::uint64_t patience =
        std::min(std::uint64_t{40'000'000} << std::min(2 * round.effort, 20), round.share() / 4);
    for (std::uint64_t idle = 0; idle < patience && !round.deadline.expired();) {
        std::vector<KeptState>& states = frontier.states();
        const auto next = std::ranges::min_element(std::views::reverse(states), {}, &KeptState::waited_effort);
        const std::size_t open = frontier.open_goals().size();
        if (next->waited_effort >= round.effort || open == 0) break;
        next->waited_effort = round.effort;
        const StateRef start = next->state;

        // The inputs as they are, at rest, and then a few others.
        std::vector<Bits> tries{start->inputs(), Bits(start->inputs().width())};
        while (tries.size() < 3 + static_cast<std::size_t>(round.effort))
            tries.push_back(random_sequence(shape, tries.front(), 4, random).holds().back().inputs);
        // Most waits need all clocks to tick, and a few need one to stop.
        if (!shape.rests.empty()) tries.push_back(tries.front());
        for (std::size_t i = 0; i + 2 < tries.size(); ++i) {
            for (const std::size_t rest : shape.rests) tries[i].set(rest, false);
        }
        for (Bits& inputs : tries) inputs = shape.interface.with_reset(inputs, false);
        for (auto inputs = tries.begin(); inputs != tries.end(); ++inputs) {
            if (std::find(tries.begin(), inputs, *inputs) != inputs || idle >= patience) continue;
            // Most waits end by themselves. Of those that do not, the first get the most.
            idle += frontier.wait(start, *inputs, std::max((patience - idle) / 2, patience / 16), round.deadline);
        }
        if (frontier.open_goals().size() < open) idle = 0;
    }
}

}  // namespace hilt
