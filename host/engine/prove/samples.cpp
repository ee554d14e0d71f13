#include "host/engine/prove/samples.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/engine/graph/random.hpp"
#include "host/engine/simulate/kernel.hpp"

namespace hilt {

/// The inputs of a trace, step by step. After its run each lane flips some of them, at a rate of its own.
class Samples::Driver {
public:
    Driver(const Trace& trace, std::size_t width)
        : inputs(width), trace_(trace), counter_(scrambled(trace.seed)), places_(trace.runs.size()) {
        while (movers_.size() < trace.moving) {
            used.push_back(movers_.size());
            const Lanes half = random();
            movers_.push_back(half | (random() & 0x5555'5555'5555'5555));
        }
        for (std::size_t lane = 0; lane < lane_count && !places_.empty(); ++lane)
            places_[lane % places_.size()].lanes |= lane_bit(lane);
    }

    void next() {
        Lanes free = ~Lanes{0};
        for (std::size_t i = 0; i < places_.size(); ++i) {
            if (step_ >= trace_.runs[i].steps()) continue;
            free &= ~places_[i].lanes;
            if (step_ == places_[i].end) begin_hold(trace_.runs[i].holds(), places_[i]);
        }
        for (std::size_t i = 0; i < movers_.size() && free != 0; ++i) {
            constexpr Lanes fast = 0x0303'0303'0303'0303;
            constexpr Lanes not_slow = 0x1f1f'1f1f'1f1f'1f1f;
            const Lanes one = random();
            const Lanes other = random();
            const Lanes rare = std::rotl(one, 19) & std::rotl(other, 31) & std::rotl(other, 47);
            inputs[i] ^= free & movers_[i] & one & (step_ == 0 ? free : (other | fast) & (rare | not_slow));
        }
        ++step_;
    }

    std::vector<Lanes> inputs;
    std::vector<std::size_t> used;  ///< The others have been 0 so far, as most of those for unknown bits are.

private:
    struct Place {
        Lanes lanes = 0;
        std::size_t begun = 0;
        std::uint64_t end = 0;
    };

    Lanes random() { return scrambled(counter_ += 0x9e37'79b9'7f4a'7c15); }

    void begin_hold(const std::vector<Sequence::Hold>& holds, Place& place) {
        const auto words = holds[place.begun].inputs.words();
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::uint64_t before = place.begun == 0 ? 0 : holds[place.begun - 1].inputs.words()[i];
            for (std::uint64_t changed = words[i] ^ before; changed != 0; changed &= changed - 1) {
                const std::size_t input = (i * 64) + static_cast<std::size_t>(std::countr_zero(changed));
                inputs[input] ^= place.lanes;
                if (input >= trace_.moving) used.push_back(input);
            }
        }
        place.end += holds[place.begun++].steps;
    }

    const Trace& trace_;
    std::uint64_t counter_;
    std::vector<Place> places_;  ///< By run.
    std::vector<Lanes> movers_;  ///< By input: the lanes in which it may change.
    std::uint64_t step_ = 0;
};

void Samples::focus(const Word& roots, Word goals, Budget& budget) {
    watched_ = std::move(goals);
    witnesses_.clear();
    program_.emplace(aig_, roots, 1);
    slots_.assign(program_->slots, 0);
    budget.spend(300 * static_cast<std::uint64_t>(std::ranges::count(program_->cone, true)));
    const bool starts_again = origins_.empty() || is_full() || std::ranges::any_of(latches(), [&](std::uint32_t latch) {
                                  return columns_[latch].empty();
                              });
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (starts_again || !program_->cone[aig_.latches()[i].value.node()]) columns_[i] = std::vector<Lanes>();
    }
    if (!starts_again) return;
    origins_.clear();
    traces_.clear();
    ones_.assign(columns_.size(), 0);
    follow({}, 0, {true}, budget);
}

std::size_t Samples::capacity() const {
    constexpr std::size_t most_words = std::size_t{1} << 24U;
    return std::clamp<std::size_t>(most_words / (latches().size() + 1), 256, 16'384);
}

std::uint64_t Samples::step_cost() const {
    return 300 + (2 * program_->muxes) + (3 * latches().size()) + (4 * driven_) + watched_.size();
}

void Samples::play(std::span<const Sequence> runs, Budget& budget) {
    constexpr std::uint64_t random_steps = 96;
    const std::uint64_t spread = std::min<std::uint64_t>(192, capacity() / 8);
    const std::uint64_t affordable = std::max(budget.left() / step_cost(), random_steps);
    Trace trace{.moving = aig_.inputs().size()};
    std::uint64_t longest = 0;
    for (const Sequence& run : runs.first(std::min(runs.size(), lane_count))) {
        if (run.steps() == 0) continue;
        trace.runs.push_back(run.slice(0, std::min(run.steps(), affordable)));
        trace.moving = driven_ = run.holds().front().inputs.width();
        longest = std::max(longest, trace.runs.back().steps());
    }
    const std::uint64_t steps = longest + random_steps;
    std::vector<bool> is_kept(steps + 1);
    for (std::uint64_t step = 1; step <= steps; step += 1 + (steps / spread)) is_kept[step] = true;
    for (const Sequence& run : trace.runs) is_kept[run.steps() - 1] = true;
    follow(std::move(trace), steps, is_kept, budget);
}

Sample Samples::step_from(Sample start, const Bits& inputs, Budget& budget) {
    constexpr std::uint64_t steps = 12;
    std::vector<bool> is_kept(steps + 1);
    is_kept[1] = is_kept[3] = is_kept[steps] = true;
    Trace trace{start, std::vector<Sequence>(1), driven_ == 0 ? inputs.width() : driven_};
    trace.runs.front().append(inputs);
    const Sample first{blocks(), 0};
    follow(std::move(trace), steps, is_kept, budget);
    return first;
}

void Samples::follow(Trace trace, std::uint64_t steps, const std::vector<bool>& is_kept, Budget& budget) {
    for (std::size_t i = 0; i < latches().size(); ++i) {
        const Aig::Latch& latch = aig_.latches()[latches()[i]];
        slots_[program_->first_latch + i] =
            (trace.start ? holds(*trace.start, latch.value) : latch.initial) ? ~Lanes{0} : 0;
    }
    std::fill_n(slots_.begin() + 1, aig_.inputs().size(), 0);
    trace.seed = traces_.size();
    Driver driver(traces_.emplace_back(std::move(trace)), aig_.inputs().size());
    const std::size_t crowded = blocks() + (capacity() / 8);
    for (Origin origin{traces_.size() - 1, 0};;) {
        if (is_kept[origin.steps] || (origin.steps != 0 && blocks() < crowded && shows_new_value())) {
            keep(origin);
            budget.spend(20 * latches().size());
        }
        if (origin.steps == steps || (origin.steps % 256 == 255 && budget.deadline().expired())) return;
        driver.next();
        for (const std::size_t input : driver.used) slots_[1 + input] = driver.inputs[input];
        execute(program_->settle, slots_.data());
        ++origin.steps;
        watch(origin, budget);
        execute(program_->advance, slots_.data());
        budget.spend(step_cost() + (2 * driver.used.size()));
    }
}

bool Samples::shows_new_value() const {
    for (std::size_t i = 0; i < latches().size(); ++i) {
        const std::uint64_t ones = ones_[latches()[i]];
        const Lanes value = slots_[program_->first_latch + i];
        if (ones == 0 ? value != 0 : ones == lane_count * blocks() && ~value != 0) return true;
    }
    return false;
}

void Samples::keep(Origin origin) {
    origins_.push_back(origin);
    for (std::size_t i = 0; i < latches().size(); ++i) {
        const Lanes value = slots_[program_->first_latch + i];
        columns_[latches()[i]].push_back(value);
        ones_[latches()[i]] += static_cast<std::uint64_t>(std::popcount(value));
    }
}

void Samples::watch(Origin origin, Budget& budget) {
    std::erase_if(watched_, [&](Lit goal) {
        const Lanes value = slots_[program_->slot_of[goal.node()]] ^ (Lanes{0} - (goal.code() & 1U));
        if (value == 0) return false;
        const Sequence& witness = witnesses_[goal] =
            inputs_to(origin, static_cast<std::size_t>(std::countr_zero(value)));
        budget.spend(witness.steps() * (300 + (6 * driven_)));
        return true;
    });
}

Sequence Samples::inputs_to(Origin origin, std::size_t lane) const {
    std::vector<std::pair<Origin, std::size_t>> legs{{origin, lane}};
    while (const std::optional<Sample> start = traces_[legs.back().first.trace].start)
        legs.emplace_back(origins_[start->block], start->lane);
    std::ranges::reverse(legs);
    Sequence sequence;
    for (const auto& [leg, in_lane] : legs) {
        Bits inputs(driven_ == 0 ? aig_.inputs().size() : driven_);
        Driver driver(traces_[leg.trace], aig_.inputs().size());
        for (std::uint64_t step = 0; step < leg.steps; ++step) {
            driver.next();
            for (const std::size_t i : driver.used) {
                if (i < inputs.width()) inputs.set(i, (driver.inputs[i] & lane_bit(in_lane)) != 0);
            }
            sequence.append(inputs);
        }
    }
    return sequence;
}

double Samples::frequency(Lit latch) const {
    const double share =
        static_cast<double>(ones_[aig_.node(latch).index]) / static_cast<double>(lane_count * blocks());
    return latch.negated() ? 1 - share : share;
}

std::optional<Sample> Samples::find(std::span<const Lit> cube) const {
    Cube rarest_first(cube.begin(), cube.end());
    std::ranges::sort(rarest_first, {}, [&](Lit lit) { return frequency(lit); });
    if (!cube.empty() && frequency(rarest_first.front()) == 0) return std::nullopt;
    std::vector<std::pair<const Lanes*, Lanes>> columns;
    for (const Lit lit : rarest_first)
        columns.emplace_back(columns_[aig_.node(lit).index].data(), Lanes{0} - (lit.code() & 1U));
    for (std::size_t block = blocks(); block-- > 0;) {
        Lanes inside = ~Lanes{0};
        for (std::size_t i = 0; i < columns.size() && inside != 0; ++i)
            inside &= columns[i].first[block] ^ columns[i].second;
        if (inside != 0) return Sample{block, static_cast<std::size_t>(std::countr_zero(inside))};
    }
    return std::nullopt;
}

void Samples::separate(Cube& cube, const Cube& whole, Budget& budget) const {
    constexpr std::size_t most_counted = 128;
    std::vector<std::pair<std::size_t, Lanes>> inside;
    for (std::size_t block = blocks(); block-- > 0;) inside.emplace_back(block, ~Lanes{0});
    const auto narrow = [&](Lit lit) {
        budget.spend(3 * inside.size());
        for (auto& [block, left] : inside) left &= lanes(block, lit);
        std::erase_if(inside, [](const auto& entry) { return entry.second == 0; });
    };
    for (const Lit lit : cube) narrow(lit);
    while (!inside.empty()) {
        const auto left_by = [&](Lit lit) {
            int count = 0;
            for (std::size_t i = 0; i < inside.size(); i += 1 + (inside.size() / most_counted))
                count += std::popcount(inside[i].second & lanes(inside[i].first, lit));
            return std::pair(count, -frequency(lit));
        };
        std::vector<std::pair<int, double>> scores(whole.size());
        std::ranges::transform(whole, scores.begin(), left_by);
        budget.spend(5 * whole.size() * std::min(inside.size(), most_counted));
        cube.push_back(whole[static_cast<std::size_t>(std::ranges::min_element(scores) - scores.begin())]);
        narrow(cube.back());
    }
}

}  // namespace hilt
