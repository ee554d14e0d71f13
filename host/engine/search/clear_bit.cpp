#include "host/engine/search/clear_bit.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "host/engine/search/leaper.hpp"
#include "host/engine/search/shorten.hpp"

namespace hilt {
namespace {

std::vector<Lit> reached_goals(Simulator& simulator, const Sequence& sequence, std::span<const Lit> goals) {
    std::vector<Lit> unseen(goals.begin(), goals.end());
    std::vector<Lit> seen;
    Leaper leaper(simulator);
    for (Player player(simulator, std::span(&sequence, 1)); player.next() != 0; leaper.follow(player, unseen)) {
        const auto found = std::ranges::partition(unseen, [&](Lit goal) { return !simulator.in_lane(0, goal); });
        seen.insert(seen.end(), found.begin(), found.end());
        unseen.erase(found.begin(), found.end());
    }
    return seen;
}

/// Nothing if the bit is set in none of these steps.
std::optional<Sequence> cleared(const Sequence& sequence, std::size_t bit, std::uint64_t begin, std::uint64_t end) {
    const Sequence part = sequence.slice(begin, end);
    if (std::ranges::none_of(part.holds(), [&](const Sequence::Hold& hold) { return hold.inputs[bit]; }))
        return std::nullopt;
    Sequence result = sequence.slice(0, begin);
    for (auto [inputs, steps] : part.holds()) {
        inputs.set(bit, false);
        result.append(inputs, steps);
    }
    result.append(sequence.slice(end, sequence.steps()));
    return result;
}

}  // namespace

Sequence clear_bit(const Aig& aig, Sequence sequence, std::span<const Lit> goals, std::size_t bit,
                   const Deadline& deadline) {
    if (deadline.expired()) return sequence;
    Simulator simulator(aig, goals);
    const std::vector<Lit> kept = reached_goals(simulator, sequence, goals);
    // Clearing it in one step may free an earlier one.
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        std::vector<std::pair<std::uint64_t, std::uint64_t>> pending{{0, sequence.steps()}};
        while (!pending.empty() && !deadline.expired()) {
            const auto [begin, end] = pending.back();
            pending.pop_back();
            const std::optional<Sequence> candidate = cleared(sequence, bit, begin, end);
            if (!candidate) continue;
            simulator.restart();
            if (std::optional<Sequence> found = first_to_finish(simulator, std::span(&*candidate, 1), kept)) {
                sequence = *std::move(found);
                has_changed = true;
            } else if (const std::uint64_t middle = std::midpoint(begin, end); middle != begin) {
                pending.insert(pending.end(), {{middle, end}, {begin, middle}});
            }
        }
    }
    return sequence;
}

}  // namespace hilt
