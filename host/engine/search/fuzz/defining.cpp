#include "host/engine/search/fuzz/defining.hpp"

#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "host/engine/search/fuzz/batch.hpp"

namespace hilt::fuzz {
namespace {

/// A sum for each of 64 lanes, with a word for each of its bits.
class LaneSums {
public:
    /// Adds `2^power` in these lanes.
    void add(Lanes lanes, std::size_t power) {
        for (; lanes != 0; ++power) lanes &= ~(bits_.at(power) ^= lanes);
    }

    /// The greatest sum among some lanes, and those that have it.
    [[nodiscard]] std::pair<std::uint64_t, Lanes> greatest(Lanes among) const {
        std::uint64_t sum = 0;
        for (std::size_t power = bits_.size(); power-- > 0;) {
            if ((bits_.at(power) & among) == 0) continue;
            among &= bits_.at(power);
            sum |= std::uint64_t{1} << power;
        }
        return {sum, among};
    }

private:
    std::array<Lanes, 48> bits_{};
};

struct Credit {
    Lit place;
    std::size_t power = 0;
};

/// A known bit earns much, and a 0 a little more. Memories are too large to fill, and count for little.
std::vector<Credit> credits_of(const Aig& aig, const InputShape& shape, const std::vector<bool>& cone,
                               const WideSimulator& simulator) {
    std::vector<Credit> credits;
    for (const auto& [rail, signal] : shape.rails) {
        if (aig.node(rail).kind != Aig::Kind::latch || aig.node(signal).kind != Aig::Kind::latch || !cone[rail.node()])
            continue;
        const bool is_register = aig.latches()[aig.node(rail).index].part_of.id != 0;
        credits.push_back({simulator.place(rail), is_register ? 8U : 0U});
        if (is_register && signal.negated()) credits.push_back({simulator.place(rail), 5});
    }
    return credits;
}

}  // namespace

Sequence defining_steps(const Frontier& frontier, const InputShape& shape, Random& random, const Deadline& deadline) {
    constexpr std::uint64_t budget = 1'000'000'000;
    constexpr std::uint64_t least_gain = 32;
    constexpr int patience = 24;
    const Aig& aig = frontier.aig();
    const std::size_t width = shape.interface.input_width();
    Word roots = frontier.roots();
    roots.insert(roots.end(), shape.rules.begin(), shape.rules.end());
    WideSimulator simulator(aig, roots, width);
    const std::vector<Credit> credits = credits_of(aig, shape, aig.cone(roots), simulator);
    Batch batch(aig, simulator, shape, {}, {});
    Mutator mutator(shape, Bits::ones(width), random);

    StateRef best = frontier.power_up();
    std::uint64_t record = 0;
    std::uint64_t work = 0;
    for (int idle = 0; idle < patience && batch.work() + work < budget && !deadline.expired(); ++idle) {
        const std::size_t rows = 16 * random.any_scale(8);
        for (int i = 0; i < 4; ++i) mutator.learn(random.pick(frontier.states()).state, rows);
        batch.begin(rows, 1);
        const StateRef start = best;
        const Past past = mutator.past_of(start, rows, 1);
        for (std::size_t lane = 0; lane < Wide::lanes; ++lane)
            batch.set_start(lane, mutator.fill(past, batch.tape(lane)));
        batch.mend(random);
        const auto look = [&](std::uint64_t step) {
            for (std::size_t word = 0; word < Wide::lanes / lane_count && std::has_single_bit(step + 1) && step > 2;
                 ++word) {
                LaneSums sums;
                for (const auto [place, power] : credits) sums.add(simulator.lanes(place, word), power);
                work += 6 * credits.size();
                const auto [sum, lanes] = sums.greatest(batch.legal(word));
                if (sum < record + least_gain) continue;
                record = sum;
                best = batch.keep((word * lane_count) + static_cast<std::size_t>(std::countr_zero(lanes)));
                idle = 0;
            }
        };
        batch.run(look, deadline);
    }
    return best->way().slice(0, best->depth());
}

}  // namespace hilt::fuzz
