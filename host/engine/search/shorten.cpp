#include "host/engine/search/shorten.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <stdexcept>
#include <vector>

#include "host/engine/search/leaper.hpp"

namespace hilt {
namespace {

Sequence without(const Sequence& sequence, std::uint64_t begin, std::uint64_t count) {
    Sequence rest = sequence.slice(0, begin);
    rest.append(sequence.slice(begin + count, sequence.steps()));
    return rest;
}

std::vector<Sequence> with_random_cuts(const Sequence& sequence, std::uint64_t cycle, Random& random) {
    std::vector<Sequence> candidates;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        std::uint64_t count = random.any_scale(sequence.steps() - 1);
        if (lane % 4 != 0 && count >= cycle) count -= count % cycle;
        candidates.push_back(without(sequence, random.below(sequence.steps() - count + 1), count));
    }
    return candidates;
}

std::uint64_t places_at_once(std::uint64_t cycle) {
    return cycle == 1 ? lane_count : lane_count / 2;
}

/// Without one step, and without one cycle, at each place from `first` on.
std::vector<Sequence> with_least_cuts(const Sequence& sequence, std::uint64_t first, std::uint64_t cycle) {
    std::vector<Sequence> candidates;
    for (std::uint64_t at = first; at < std::min(first + places_at_once(cycle), sequence.steps()); ++at) {
        candidates.push_back(without(sequence, at, 1));
        if (cycle != 1) candidates.push_back(without(sequence, at, cycle));
    }
    return candidates;
}

/// For a sequence that is too long for the lanes: tries it without each of its longest waits, and then with that wait
/// in place of all that came before.
Sequence without_needless_waits(Simulator& simulator, Sequence sequence, std::span<const Lit> goals,
                                const Deadline& deadline, std::uint64_t cycle) {
    constexpr std::uint64_t share = 32;
    const std::uint64_t least = std::max(sequence.steps() / share, 1024UL);
    const auto adopt = [&](const Sequence& candidate) {
        simulator.restart();
        const std::optional<Sequence> shorter = first_to_finish(simulator, std::span(&candidate, 1), goals);
        if (!shorter || shorter->steps() == sequence.steps()) return false;
        sequence = *shorter;
        return true;
    };
    std::uint64_t begin = 0;
    for (std::size_t i = 0; i < sequence.holds().size() && !deadline.expired(); begin += sequence.holds()[i++].steps) {
        const std::uint64_t steps = sequence.holds()[i].steps;
        if (steps < least) continue;
        if (!adopt(without(sequence, begin + share, (steps - share) / cycle * cycle)) && begin > 0) {
            Sequence at_once;
            at_once.append(sequence.holds()[i].inputs, begin);
            at_once.append(without(sequence, 0, begin));
            if (adopt(at_once)) begin = i = 0;
        }
        if (i >= sequence.holds().size()) break;
    }
    return sequence;
}

}  // namespace

std::optional<Sequence> first_to_finish(Simulator& simulator, std::span<const Sequence> candidates,
                                        std::span<const Lit> goals) {
    Player player(simulator, candidates);
    Leaper leaper(simulator);
    std::vector<Lanes> seen(goals.size());
    std::vector<Lit> unseen(goals.begin(), goals.end());
    for (Lanes active = player.next(); active != 0; active = player.next()) {
        Lanes finished = active;
        for (std::size_t i = 0; i < goals.size(); ++i) finished &= seen[i] |= simulator[goals[i]];
        if (finished != 0)
            return candidates[static_cast<std::size_t>(std::countr_zero(finished))].slice(0, player.step() + 1);
        if (candidates.size() > 1) continue;
        std::erase_if(unseen, [&](Lit goal) { return simulator.in_lane(0, goal); });
        leaper.follow(player, unseen);
    }
    return std::nullopt;
}

Sequence shorten(const Aig& aig, Sequence sequence, std::span<const Lit> goals, std::uint64_t budget, Random& random,
                 const Deadline& deadline, std::uint64_t cycle) {
    Simulator simulator(aig, goals);
    const std::optional<Sequence> trimmed = first_to_finish(simulator, std::span(&sequence, 1), goals);
    if (!trimmed) throw std::logic_error("a witness does not reach its goals from power-up");
    sequence = *trimmed;
    if (budget > 0 && sequence.steps() * simulator.cost() > budget / 4)
        sequence = without_needless_waits(simulator, std::move(sequence), goals, deadline, cycle);

    // After three rounds of random cuts in vain, each single step gets its turn.
    constexpr int random_rounds = 3;
    int failures = 0;
    std::uint64_t single = 0;
    for (std::uint64_t work = 0; sequence.steps() > 1 && single < sequence.steps() && !deadline.expired();) {
        const std::uint64_t steps = sequence.steps();
        work += (steps * simulator.cost()) + (sequence.holds().size() * lane_count * 150);
        if (work > budget) break;
        const bool singly = failures >= random_rounds;
        const std::vector<Sequence> candidates =
            singly ? with_least_cuts(sequence, single, cycle) : with_random_cuts(sequence, cycle, random);
        simulator.restart();
        if (const std::optional<Sequence> shorter = first_to_finish(simulator, candidates, goals)) {
            sequence = *shorter;
            // A few steps off a long wait are not worth another round.
            const bool is_worthwhile = steps <= 16 * lane_count || steps - sequence.steps() >= steps / 64;
            if (singly && !is_worthwhile) break;
            if (!singly) failures = is_worthwhile ? 0 : failures + 1;
        } else if (!singly) {
            ++failures;
        } else if (steps > 16 * lane_count) {
            break;
        } else {
            single += places_at_once(cycle);
        }
    }
    return sequence;
}

}  // namespace hilt
