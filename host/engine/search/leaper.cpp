#include "host/engine/search/leaper.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/engine/graph/copier.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/simulate/registers.hpp"

namespace hilt {
namespace {

/// A narrower register soon repeats, and so just makes the period longer.
constexpr std::size_t narrowest_counter = 5;
constexpr std::size_t last_window = 16'384;
/// In the units of Simulator::cost(): a shorter hold is played sooner than it is solved.
constexpr std::uint64_t least_worth = 4'000'000;
constexpr int leap_conflicts = 500;

/// One period of the design under held inputs.
struct Period {
    Word watched;  ///< Step after step.
    Word end;      ///< The latches.
};

Period unroll(const Aig& aig, const Word& latches, Word state, const Bits& inputs, std::span<const Lit> watched,
              std::size_t steps, Aig& flat) {
    Period period{.end = std::move(state)};
    for (std::size_t step = 0; step < steps; ++step) {
        Copier copy(aig, flat);
        for (std::size_t i = 0; i < aig.inputs().size(); ++i)
            copy.bind(aig.inputs()[i], Lit::constant(i < inputs.width() && inputs[i]));
        for (std::size_t i = 0; i < latches.size(); ++i) copy.bind(latches[i], period.end[i]);
        for (const Lit lit : watched) period.watched.push_back(copy(lit));
        for (std::size_t i = 0; i < latches.size(); ++i)
            period.end[i] = copy(aig.latches()[aig.node(latches[i]).index].next);
    }
    return period;
}

/// `base + count * stride`. Counting down is a subtraction, which the solver finds far easier than the product.
Word stepped(Aig& aig, const Word& base, const Word& count, std::uint64_t stride) {
    const std::size_t width = base.size();
    const bool is_down = ((stride >> (width - 1)) & 1U) != 0;
    const Word distance = product(aig, resized(count, width, false), constant_word(is_down ? -stride : stride, width));
    return is_down ? difference(aig, base, distance) : sum(aig, base, distance);
}

/// The least value of `count` that makes `wanted` true: `none` if there is none, and 0 if the solver gives up.
std::uint64_t least(Sat& sat, Lit wanted, const Word& count, std::uint64_t none) {
    for (const Lit bit : count) sat.know(bit);
    std::uint64_t best = none;
    const auto solve = [&](const Word& assumed) {
        const Answer answer = sat.solve(assumed, leap_conflicts);
        if (answer == Answer::yes) {
            best = 0;
            for (std::size_t i = 0; i < count.size(); ++i) best |= std::uint64_t{sat.value(count[i]) ? 1U : 0U} << i;
        }
        return answer;
    };
    Word assumed{wanted};
    if (const Answer answer = solve(assumed); answer != Answer::yes) return answer == Answer::no ? none : 0;
    for (std::size_t i = count.size(); i-- > 0;) {
        assumed.push_back(!count[i]);
        if (((best >> i) & 1U) == 0) continue;
        const Answer answer = solve(assumed);
        if (answer == Answer::unknown) return 0;
        if (answer == Answer::no) assumed.back() = count[i];
    }
    return std::min(best, none);
}

}  // namespace

bool Leaper::is_worth(std::uint64_t steps, const Simulator& simulator) {
    return steps > least_worth / simulator.cost();
}

bool Leaper::follow(Player& player, std::span<const Lit> watched) {
    work_ += simulator_.cost();
    if (!is_worth(player.left_in_hold(), simulator_)) {
        samples_.clear();
        pause_ = period_ = 0;
        return false;
    }
    if (pause_ > 0) return --pause_ == 0 && period_ != 0 && leap(player, watched);
    if (!std::exchange(has_counters_, true)) find_counters();
    samples_.push_back(sample(watched));
    if (samples_.size() < window_) return false;
    pause_ = period_ = find_period();
    samples_.clear();
    if (period_ == 0) {
        back_off();
    } else {
        start_ = simulator_.state(0);
    }
    return false;
}

void Leaper::find_counters() {
    const Aig& aig = simulator_.aig();
    counters_ = registers_of(simulator_.aig(), std::bind_front(&Simulator::simulates, &simulator_));
    std::erase_if(counters_, [](const Word& word) { return word.size() < narrowest_counter; });
    std::vector<bool> counts(aig.latches().size());
    for (const Word& counter : counters_) {
        for (const Lit latch : counter) counts[aig.node(latch).index] = true;
    }
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (!counts[i] && simulator_.simulates(aig.latches()[i].value)) others_.push_back(aig.latches()[i].value);
    }
}

Leaper::Sample Leaper::sample(std::span<const Lit> watched) const {
    Sample result;
    for (const Word& counter : counters_) {
        // With its top bit at the top of the word, it wraps as the hash does.
        std::uint64_t value = 0;
        for (const Lit latch : counter) value = (value >> 1U) | (simulator_[latch] << 63U);
        result.counters += value * (scrambled(counter.front().code()) | 1U);
    }
    for (const std::span<const Lit> lits : {std::span<const Lit>(others_), watched}) {
        for (const Lit lit : lits) {
            if (simulator_.in_lane(0, lit)) result.others += scrambled(lit.code());
        }
    }
    return result;
}

std::size_t Leaper::find_period() const {
    for (std::size_t period = 1; period <= samples_.size() / 3; ++period) {
        const std::uint64_t stride = samples_[period].counters - samples_[0].counters;
        const auto follows = [&](const Sample& later, const Sample& earlier) {
            return later.others == earlier.others && later.counters - earlier.counters == stride;
        };
        const std::span<const Sample> all = samples_;
        if (std::ranges::equal(all.subspan(period), all.first(all.size() - period), follows)) return period;
    }
    return 0;
}

/// Looks for a longer period next, and after the longest takes a rest that grows.
void Leaper::back_off() {
    window_ *= 2;
    if (window_ <= last_window) return;
    window_ = first_window;
    pause_ = next_pause_ *= 2;
}

bool Leaper::leap(Player& player, std::span<const Lit> watched) {
    const Aig& aig = simulator_.aig();
    const Bits now = simulator_.state(0);
    std::vector<std::uint64_t> strides(counters_.size());
    std::ranges::transform(counters_, strides.begin(), [&](const Word& counter) {
        return value_in(now, aig, counter) - value_in(start_, aig, counter);
    });
    const std::uint64_t work_before = work_;
    const std::uint64_t margin = (run_up + period_ - 1) / period_;
    const std::uint64_t regular =
        regular_periods(strides, player.inputs(0), watched, 1 + (player.left_in_hold() / period_) + margin);
    // One period has been played since the start.
    const std::uint64_t periods = regular > margin + 1 ? regular - margin - 1 : 0;
    const std::uint64_t period = std::exchange(period_, 0);
    if (periods * period < (work_ - work_before) / simulator_.cost()) {
        back_off();
    } else {
        window_ = std::max(first_window, 3 * period);
    }
    if (periods == 0) return false;

    Bits state = now;
    landing_ = 0;
    for (std::size_t i = 0; i < counters_.size(); ++i) {
        if (strides[i] == 0) continue;
        const Bits value(counters_[i].size(), value_in(now, aig, counters_[i]) + (periods * strides[i]));
        for (std::size_t bit = 0; bit < value.width(); ++bit) state.set(aig.node(counters_[i][bit]).index, value[bit]);
        landing_ = scrambled(landing_ + counters_[i].front().code()) + value.words().front();
    }
    simulator_.set_state(0, state);
    simulator_.evaluate();
    player.skip(periods * period);
    pause_ += (margin + 2) * period + run_up;
    return true;
}

std::uint64_t Leaper::regular_periods(std::span<const std::uint64_t> strides, const Bits& inputs,
                                      std::span<const Lit> watched, std::uint64_t most) {
    const Aig& aig = simulator_.aig();
    Aig flat;
    Word count(std::bit_width(most));
    for (Lit& bit : count) bit = flat.add_input();

    Word latches = others_;
    Word first;
    for (const Lit latch : others_) first.push_back(Lit::constant(start_[aig.node(latch).index]));
    Word before = first;
    Word after = first;
    const auto append = [](Word& to, const Word& word) { to.insert(to.end(), word.begin(), word.end()); };
    for (std::size_t i = 0; i < counters_.size(); ++i) {
        const Word base = constant_word(value_in(start_, aig, counters_[i]), counters_[i].size());
        const Word value = strides[i] == 0 ? base : stepped(flat, base, count, strides[i]);
        append(latches, counters_[i]);
        append(first, base);
        append(before, value);
        append(after, strides[i] == 0 ? base : stepped(flat, value, {always}, strides[i]));
    }
    const Period played = unroll(aig, latches, first, inputs, watched, period_, flat);
    const Period any = unroll(aig, latches, before, inputs, watched, period_, flat);
    const Lit keeps_to_it = flat.both(equal(flat, any.end, after), equal(flat, any.watched, played.watched));
    work_ += period_ * ((20 * simulator_.cost()) + (aig.size() / 2));
    if (keeps_to_it == always) return most;
    Sat sat(flat, {});
    const std::uint64_t result = least(sat, !keeps_to_it, count, most);
    work_ += sat.work();
    return result;
}

}  // namespace hilt
