#include "host/run/waveform/inputs_at_edges.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "hil/core/parallel.hpp"

namespace hilt::measure {
namespace {

/// How far a reading fits.
struct Fit {
    std::uint64_t steps = 0;
    bool holds = true;

    void take(bool fits) {
        holds = holds && fits;
        if (holds) ++steps;
    }
};

/// How one reading fares against the waveform.
struct Trial {
    using Words = std::span<const Ternary>;

    const InstantLogic& logic;
    StretchSimulator& simulator;
    Fit outputs;
    Fit everything;  ///< The outputs and the registers.
    Simulated simulated;
    std::vector<Ternary> last_recorded;
    std::vector<Ternary> last_found;

    /// Steps before the first race tell no readings apart.
    void take(const Stretch& stretch, Time race) {
        simulator.run(stretch, simulated);
        const std::size_t words = logic.output_words();
        std::vector<Ternary> found(words);
        const std::size_t output_words = words_for(logic.interface.output_width());
        for (std::size_t i = 0; i < stretch.steps.size() && outputs.holds; ++i) {
            if (stretch.steps[i].kind != Stretch::Kind::recorded || stretch.steps[i].time < race) continue;
            const Words recorded = Words(stretch.values).subspan((i * logic.sought.words) + logic.input_words, words);
            for (std::size_t word = 0, at = simulated.before_edge(stretch.steps[i]) * words; word < words; ++word, ++at)
                found[word] = {simulated.prediction.outputs[at], simulated.prediction.unknown_outputs[at]};
            outputs.take(agree(recorded.first(output_words), found));
            everything.take(outputs.holds && everything.holds && registers_fit(recorded, found));
        }
    }

    static bool agree(Words left, Words right) {
        return std::ranges::equal(left, right.first(left.size()), [](Ternary one, Ternary other) {
            return ((one.ones ^ other.ones) & ~one.unknown & ~other.unknown) == 0;
        });
    }

    // The order of a variable's bits is not known, but when it changes is, and how many of them are 1.
    bool registers_fit(Words recorded, Words found) {
        const auto fits = [&](const Signal& variable) {
            const std::size_t begin = variable.offset - (logic.input_words * 64);
            Ternary in_waveform;
            Ternary in_logic;
            int more_ones = 0;
            for (std::size_t at = begin, end = at + variable.width; at < end; at = (at | 63U) + 1) {
                const std::uint64_t mask = ~std::uint64_t{0} >> (64 - std::min(end - at, 64 - (at % 64))) << (at % 64);
                const auto add = [&](Ternary& sum, Ternary now, Ternary last) {
                    sum = {sum.ones | (now.changes(last) & mask), sum.unknown | ((now.unknown | last.unknown) & mask)};
                };
                add(in_waveform, recorded[at / 64], last_recorded[at / 64]);
                add(in_logic, found[at / 64], last_found[at / 64]);
                more_ones += std::popcount(recorded[at / 64].ones & mask) - std::popcount(found[at / 64].ones & mask);
            }
            return (in_waveform.unknown | in_logic.unknown) != 0 ||
                   ((in_waveform.ones != 0) == (in_logic.ones != 0) && more_ones == 0);
        };
        const bool all_fit = last_recorded.empty() || (agree(recorded, found) && agree(last_recorded, last_found)) ||
                             std::ranges::all_of(logic.variables, fits);
        last_recorded.assign(recorded.begin(), recorded.end());
        last_found.assign(found.begin(), found.end());
        return all_fit;
    }
};

/// One way in which an order may differ from another.
struct Amendment {
    ClockSet late = 0;
    std::optional<Coincidence> edges;  ///< All if absent.
    Bits inputs;

    [[nodiscard]] Order of(Order order) const {
        order.late ^= late;
        Bits& flipped = edges ? order.exceptions.try_emplace(*edges, inputs.width()).first->second : order.early;
        flipped = flipped ^ inputs;
        return order;
    }
};

struct Chooser {
    const OrderInference& given;
    const InstantLogic& logic = given.logic;
    Irregularities seen;  ///< Only its races.

    InputsAtEdges choose(Order::FirstEdge first) {
        using enum InputsAtEdges::Kind;
        const Order all{.early = logic.inputs, .first_edge = first};
        Trial with_old{logic, given.simulators.with_old};
        Trial with_new{logic, given.simulators.with_new};
        follow(all, {&with_old, &with_new}, &Trial::outputs);
        const auto unless_steady = [&](InputsAtEdges::Kind kind) { return seen.raced.empty() ? no_race : kind; };
        for (Fit Trial::* const fit : {&Trial::everything, &Trial::outputs}) {
            if ((with_old.*fit).holds) return {unless_steady((with_new.*fit).holds ? undecided : old_values), all};
            if ((with_new.*fit).holds) return {new_values, all};
            std::optional<Order> order =
                mix({.early = Bits(logic.inputs.width()), .first_edge = first}, fit, (with_old.*fit).steps);
            if (!order) order = mix(all, fit, (with_new.*fit).steps);
            if (!order) continue;
            const auto has_any = [](const auto& exception) { return exception.second.any(); };
            const bool has_early = order->early.any() || std::ranges::any_of(order->exceptions, has_any);
            return {unless_steady(has_early ? new_values : old_values), *order};
        }
        return {unless_steady(with_new.outputs.steps > with_old.outputs.steps ? new_values : old_values), all};
    }

    /// Each trial goes on while that fit of it holds.
    void follow(const Order& order, std::vector<Trial*> trials, Fit Trial::* fit) {
        Sampler sampler(given.recording, logic, {order, given.most_instants});
        Stretch ahead;
        sampler.next(ahead);
        for (Stretch stretch; !trials.empty() && !stretch.is_last;) {
            std::swap(stretch, ahead);
            const Time race = sampler.found().race.value_or(Time{UINT64_MAX});
            const auto reading = in_background(stretch.is_last ? 1 : given.simulators.jobs, [&] {
                if (!stretch.is_last) sampler.next(ahead);
            });
            for (Trial* trial : trials) trial->take(stretch, race);
            reading.get();
            std::erase_if(trials, [&](const Trial* trial) { return !(trial->*fit).holds; });
        }
        seen.coincided |= sampler.found().coincided;
        for (const auto& [edges, inputs] : sampler.found().raced) {
            Bits& known = seen.raced.try_emplace(edges, inputs).first->second;
            known = known | inputs;
        }
    }

    /// A testbench may make a clock from another with `<=`. It may drive some inputs with `=` and others with `<=`, and
    /// an input that it drives at one clock's edge is in a race with any other's at that time.
    [[nodiscard]] std::vector<Amendment> amendments() const {
        const Bits none(logic.inputs.width());
        const ClockSet related = logic.clocking.related();
        std::vector<Amendment> found;
        for (ClockSet left = seen.coincided & ~related; left != 0; left &= left - 1)
            found.push_back({clock_bit(static_cast<std::size_t>(std::countr_zero(left))), {}, none});
        if ((seen.coincided & related) != 0) found.push_back({related, {}, none});
        const auto add_ports = [&](std::optional<Coincidence> edges, const Bits& raced) {
            for (const Port& port : logic.interface.inputs) {
                if (raced.slice(port.offset, port.width).any())
                    found.emplace_back(0, edges, none).inputs.assign(port.offset, Bits::ones(port.width));
            }
        };
        Bits ever = none;
        for (const auto& [edges, raced] : seen.raced) ever = ever | raced;
        add_ports({}, ever);
        if (seen.raced.size() == 1) return found;
        for (const auto& [edges, raced] : seen.raced) found.push_back({0, edges, logic.inputs});
        for (const auto& [edges, raced] : seen.raced) add_ports(edges, raced);
        return found;
    }

    /// Makes one amendment at a time, while that explains more of the waveform. A reading that does not explain it all
    /// is no excuse for a mismatch.
    std::optional<Order> mix(Order order, Fit Trial::* fit, std::uint64_t steps_right) {
        for (bool has_gained = true; std::exchange(has_gained, false);) {
            for (const Amendment& amendment : amendments()) {
                Order other = amendment.of(order);
                Trial trial{logic, given.simulators.with_new};
                follow(other, {&trial}, fit);
                if ((trial.*fit).holds) return other;
                if ((trial.*fit).steps <= steps_right) continue;
                order = other;
                steps_right = (trial.*fit).steps;
                has_gained = true;
            }
        }
        return std::nullopt;
    }
};

}  // namespace

Order::FirstEdge OrderInference::first_edge() const {
    using enum Order::FirstEdge;
    if (logic.starts_unknown) return none;
    const auto steps_right = [&](Order::FirstEdge reading) {
        Stretch stretch;
        Sampler(recording, logic, {{.early = logic.inputs, .first_edge = reading}, most_instants}).next(stretch);
        std::uint64_t most = 0;
        for (StretchSimulator* simulator : {&simulators.with_old, &simulators.with_new}) {
            Trial trial{logic, *simulator};
            trial.take(stretch, {});
            most = std::max(most, trial.everything.holds ? UINT64_MAX : trial.everything.steps);
        }
        return most;
    };
    const std::uint64_t without = steps_right(none);
    const std::uint64_t with = steps_right(taken);
    if (with != without) return with > without ? taken : none;
    return logic.interface.has_plain_clock() ? none : doubtful;
}

InputsAtEdges OrderInference::inputs_at_edges(Order::FirstEdge first) const {
    return Chooser{*this}.choose(first);
}

}  // namespace hilt::measure
