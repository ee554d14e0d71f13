#include "host/engine/search/lifting.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/engine/graph/random.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/search/justification.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t most_recorded = 1'000'000'000;  // Nodes times steps, at two bits each.
constexpr std::uint32_t most_unrolled = 1'500'000;
// Up to this many input bits, each gets its turn in order. Beyond, those outside the justification are freed at once.
constexpr std::uint64_t most_ordered = 4096;
constexpr int lifting_conflicts = 5000;

bool has(const Trace& trace, std::uint64_t step, std::size_t bit) {
    return (trace.words(step)[bit / 64] & lane_bit(bit % 64)) != 0;
}

void put(Trace& trace, std::uint64_t step, std::size_t bit, bool value) {
    std::uint64_t& word = trace.words(step)[bit / 64];
    word = value ? word | lane_bit(bit % 64) : word & ~lane_bit(bit % 64);
}

Lanes in_all_lanes(bool value) {
    return value ? ~Lanes{0} : 0;
}

/// One run being lifted. At every moment, `enough_` implies the demands, and `needed_` is a part of it.
class Lifting {
public:
    Lifting(const Circuit& circuit, const Demands& demands, std::uint64_t steps, std::uint64_t& budget,
            const Deadline& deadline)
        : circuit_(circuit),
          aig_(circuit.aig),
          demands_(demands),
          steps_(steps),
          width_(demands.inputs.width()),
          in_order_(steps * width_ <= most_ordered),
          run_(circuit, demands, steps),
          enough_(run_.inputs()),
          needed_(demands.pinned),
          budget_(budget),
          deadline_(deadline) {}

    Lifted finish() && {
        flip_all();
        const bool minimal = enough_ == needed_ || solve();
        return {std::move(enough_), minimal};
    }

private:
    struct InputBit {
        std::uint64_t step = 0;
        std::size_t bit = 0;
        Lit kept;  ///< In the unrolled run: it has its value.
    };

    bool spend(std::uint64_t work) {
        budget_ -= std::min(budget_, work);
        return budget_ > 0 && !deadline_.expired();
    }

    /// Most flips show soon, so the first rounds look only a little ahead. They have half of the budget.
    void flip_all() {
        const std::uint64_t reserve = budget_ / 2;
        for (std::uint64_t horizon = 8, whole_rounds = 0; whole_rounds < (in_order_ ? 1 : 4); horizon *= 4) {
            std::vector<InputBit> open;
            for (std::uint64_t step = 0; step < steps_; ++step) {
                for (std::size_t bit = 0; bit < width_; ++bit) {
                    if (has(enough_, step, bit) && !has(needed_, step, bit)) open.push_back({step, bit});
                }
            }
            for (std::size_t first = 0; first < open.size(); first += lane_count) {
                if (budget_ <= reserve || deadline_.expired()) return;
                flip(std::span(open).subspan(first, std::min(lane_count, open.size() - first)), horizon);
            }
            if (horizon >= steps_) ++whole_rounds;
        }
    }

    /// Flips one bit in each lane, with noise in the bits that are free for good.
    void flip(std::span<const InputBit> bits, std::uint64_t horizon) {
        std::vector<Lanes> nodes(aig_.size());
        const auto read = [&](Lit lit) { return nodes[lit.node()] ^ in_all_lanes(lit.negated()); };
        std::vector<Lanes> state;
        for (const Aig::Latch& latch : aig_.latches())
            state.push_back(in_all_lanes(run_.value(bits.front().step, latch.value)));
        Lanes broken = bits.size() == lane_count ? 0 : ~(lane_bit(bits.size()) - 1);
        const std::uint64_t end = std::min(steps_, bits.back().step + horizon);
        std::size_t lane = 0;
        for (std::uint64_t step = bits.front().step; step < end && broken != ~Lanes{0} && spend(2 * nodes.size());
             ++step) {
            for (std::size_t bit = 0; bit < width_; ++bit) {
                const bool stays = in_order_ || has(enough_, step, bit);
                nodes[aig_.inputs()[bit].node()] =
                    stays ? in_all_lanes(has(demands_.inputs, step, bit)) : random_.word();
            }
            for (; lane < bits.size() && bits[lane].step == step; ++lane)
                nodes[aig_.inputs()[bits[lane].bit].node()] ^= lane_bit(lane);
            for (std::size_t i = 0; i < state.size(); ++i) nodes[aig_.latches()[i].value.node()] = state[i];
            for (std::uint32_t i = 1; i < nodes.size(); ++i) {
                const Aig::Node& node = aig_.node(Lit::of(i));
                if (node.kind == Aig::Kind::gate) nodes[i] = read(node.left) & read(node.right);
            }
            for (std::size_t i = 0; i < circuit_.outputs.size(); ++i) {
                if (has(demands_.watched, step, i)) broken |= read(changed(step, i));
            }
            for (std::size_t i = 0; i < state.size(); ++i) state[i] = read(aig_.latches()[i].next);
        }
        for (lane = 0; lane < bits.size(); ++lane) {
            if ((broken & lane_bit(lane)) != 0) put(needed_, bits[lane].step, bits[lane].bit, true);
        }
    }

    /// True where a watched signal differs from the run.
    [[nodiscard]] Lit changed(std::uint64_t step, std::size_t signal) const {
        return circuit_.outputs[signal] ^ run_.value(step, circuit_.outputs[signal]);
    }

    /// Gives the literal "some demand is broken", and lists the undecided bits. Needed bits are constants, so most
    /// logic folds away. Unlike an Unroller, it holds one step at a time.
    std::optional<Lit> unroll(Aig& flat, std::vector<InputBit>& open) {
        std::vector<Lit> nodes(aig_.size());
        const auto read = [&](Lit lit) { return nodes[lit.node()] ^ lit.negated(); };
        std::vector<Lit> state;
        for (const Aig::Latch& latch : aig_.latches()) state.push_back(Lit::constant(latch.initial));
        Lit broken = never;
        for (std::uint64_t step = 0; step < steps_; ++step) {
            const std::uint32_t before = flat.size();
            for (std::size_t bit = 0; bit < width_; ++bit) {
                const bool value = has(demands_.inputs, step, bit);
                const Lit input = has(needed_, step, bit) ? Lit::constant(value) : flat.add_input();
                nodes[aig_.inputs()[bit].node()] = input;
                if (!input.is_constant() && (in_order_ || has(enough_, step, bit)))
                    open.push_back({step, bit, input.is(value)});
            }
            for (std::size_t i = 0; i < state.size(); ++i) nodes[aig_.latches()[i].value.node()] = state[i];
            for (std::uint32_t i = 1; i < nodes.size(); ++i) {
                const Aig::Node& node = aig_.node(Lit::of(i));
                if (node.kind == Aig::Kind::gate) nodes[i] = flat.both(read(node.left), read(node.right));
            }
            for (std::size_t i = 0; i < circuit_.outputs.size(); ++i) {
                if (has(demands_.watched, step, i)) broken = flat.either(broken, read(changed(step, i)));
            }
            for (std::size_t i = 0; i < state.size(); ++i) state[i] = read(aig_.latches()[i].next);
            const std::uint64_t added = flat.size() - before;
            if (!spend((4 * nodes.size()) + (100 * added)) || flat.size() > most_unrolled) return std::nullopt;
        }
        return broken;
    }

    /// Tries to free each undecided bit, the last one first. Returns whether all were settled.
    bool solve() {
        Aig flat;
        std::vector<InputBit> open;
        const std::optional<Lit> broken = unroll(flat, open);
        if (!broken) return false;
        const std::vector<bool> matters = flat.cone(std::span(&*broken, 1));
        std::erase_if(open, [&](const InputBit& input) {
            if (!matters[input.kept.node()]) put(enough_, input.step, input.bit, false);
            return !matters[input.kept.node()];
        });
        if (open.empty()) return true;
        if (static_cast<std::uint64_t>(std::ranges::count(matters, true)) * 1000 > budget_) return false;
        Sat sat(flat, deadline_);
        sat.know(*broken);
        std::vector<Lit> assumed{*broken};
        for (const InputBit& input : open) assumed.push_back(input.kept);
        bool settled = true;
        for (std::uint64_t work = 0; !open.empty();) {
            const InputBit last = open.back();
            open.pop_back();
            assumed.pop_back();
            if (!has(enough_, last.step, last.bit)) continue;
            const std::uint64_t total = sat.work();
            if (!spend(total - std::exchange(work, total) + (assumed.size() * 100))) return false;
            const Answer answer = sat.solve(assumed, lifting_conflicts);
            if (answer == Answer::no) {
                put(enough_, last.step, last.bit, false);
                for (const InputBit& input : open) put(enough_, input.step, input.bit, sat.needed(input.kept));
            } else {
                settled = settled && answer == Answer::yes;
                sat.require(last.kept);
            }
        }
        return settled;
    }

    const Circuit& circuit_;
    const Aig& aig_;
    const Demands& demands_;
    std::uint64_t steps_;
    std::size_t width_;
    bool in_order_;
    Justification run_;
    Trace enough_;
    Trace needed_;
    std::uint64_t& budget_;
    Deadline deadline_;
    Random random_{1};
};

Trace one_step(const Trace& trace, std::uint64_t step) {
    Trace part(trace.width());
    part.push_back(trace.at(step));
    return part;
}

}  // namespace

Trace Lifter::values(const Trace& inputs) const {
    Simulator simulator(circuit_.aig, circuit_.outputs);
    Trace values(circuit_.outputs.size(), inputs.steps());
    for (std::uint64_t step = 0; step < inputs.steps(); ++step) {
        simulator.set_inputs(0, inputs.at(step));
        simulator.evaluate();
        for (std::size_t i = 0; i < values.width(); ++i)
            put(values, step, i, simulator.in_lane(0, circuit_.outputs[i]));
        simulator.advance();
    }
    return values;
}

Lifted Lifter::lift(const Demands& demands, std::uint64_t budget, const Deadline& deadline) const {
    std::uint64_t steps = demands.inputs.steps();
    while (steps > 0 && !demands.watched.at(steps - 1).any()) --steps;
    Lifted lifted{demands.pinned};
    if (circuit_.aig.latches().empty()) {
        // Without state, each step is a small question of its own.
        for (std::uint64_t step = 0; step < steps; ++step) {
            const Demands part{one_step(demands.inputs, step), one_step(demands.pinned, step),
                               one_step(demands.watched, step)};
            const Lifted alone = Lifting(circuit_, part, 1, budget, deadline).finish();
            lifted.used.set(step, alone.used.at(0));
            lifted.minimal = lifted.minimal && alone.minimal;
        }
        return lifted;
    }
    if (steps * circuit_.aig.size() <= most_recorded)
        return Lifting(circuit_, demands, steps, budget, deadline).finish();
    for (std::uint64_t step = 0; step < steps; ++step) lifted.used.set(step, Bits::ones(lifted.used.width()));
    lifted.minimal = false;
    return lifted;
}

}  // namespace hilt
