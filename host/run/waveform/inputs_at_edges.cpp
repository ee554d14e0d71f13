#include "host/run/waveform/inputs_at_edges.hpp"

#include <algorithm>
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
    void take(const Stretch& stretch, std::uint64_t race) {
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

    // The order of a variable's bits is not known, but when it changes is.
    bool registers_fit(Words recorded, Words found) {
        const auto fits = [&](const Signal& variable) {
            const std::size_t begin = variable.offset - (logic.input_words * 64);
            Ternary in_waveform;
            Ternary in_logic;
            for (std::size_t at = begin, end = at + variable.width; at < end; at = (at | 63U) + 1) {
                const std::uint64_t mask = ~std::uint64_t{0} >> (64 - std::min(end - at, 64 - (at % 64))) << (at % 64);
                const auto add = [&](Ternary& sum, Ternary now, Ternary last) {
                    sum = {sum.ones | (now.changes(last) & mask), sum.unknown | ((now.unknown | last.unknown) & mask)};
                };
                add(in_waveform, recorded[at / 64], last_recorded[at / 64]);
                add(in_logic, found[at / 64], last_found[at / 64]);
            }
            return (in_waveform.unknown | in_logic.unknown) != 0 || (in_waveform.ones != 0) == (in_logic.ones != 0);
        };
        const bool all_fit = last_recorded.empty() || (agree(recorded, found) && agree(last_recorded, last_found)) ||
                             std::ranges::all_of(logic.variables, fits);
        last_recorded.assign(recorded.begin(), recorded.end());
        last_found.assign(found.begin(), found.end());
        return all_fit;
    }
};

struct Chooser {
    const Recording& recording;
    const InstantLogic& logic;
    StretchSimulators& simulators;
    std::size_t most_instants = 0;
    Bits raced = Bits(logic.inputs.width());

    InputsAtEdges choose() {
        using enum InputsAtEdges::Kind;
        const Bits& all = logic.inputs;
        Trial with_old{logic, simulators.with_old};
        Trial with_new{logic, simulators.with_new};
        follow(all, {&with_old, &with_new}, &Trial::outputs);
        for (Fit Trial::* const fit : {&Trial::everything, &Trial::outputs}) {
            if ((with_old.*fit).holds) return {(with_new.*fit).holds ? undecided : old_values, all};
            if ((with_new.*fit).holds) return {new_values, all};
            std::optional<Bits> early = mix(Bits(all.width()), fit, (with_old.*fit).steps);
            if (!early) early = mix(all, fit, (with_new.*fit).steps);
            if (early) return {new_values, *early};
        }
        return {with_new.outputs.steps > with_old.outputs.steps ? new_values : old_values, all};
    }

    /// Each trial goes on while that fit of it holds.
    void follow(const Bits& early, std::vector<Trial*> trials, Fit Trial::* fit) {
        Sampler sampler(recording, logic, {early, most_instants});
        Stretch ahead;
        sampler.next(ahead);
        for (Stretch stretch; !trials.empty() && !stretch.is_last;) {
            std::swap(stretch, ahead);
            const std::uint64_t race = sampler.found().race.value_or(UINT64_MAX);
            const auto reading = in_background(stretch.is_last ? 1 : simulators.jobs, [&] {
                if (!stretch.is_last) sampler.next(ahead);
            });
            for (Trial* trial : trials) trial->take(stretch, race);
            reading.get();
            std::erase_if(trials, [&](const Trial* trial) { return !(trial->*fit).holds; });
        }
        raced = raced | sampler.found().raced;
    }

    /// A testbench may drive some inputs with `=` and others with `<=`. Changes the reading of one port at a time,
    /// while that explains more of the waveform. A reading that does not explain it all is no excuse for a mismatch.
    std::optional<Bits> mix(Bits early, Fit Trial::* fit, std::uint64_t steps_right) {
        for (bool has_gained = true; std::exchange(has_gained, false);) {
            for (const Port& port : logic.interface.inputs) {
                if (!raced.slice(port.offset, port.width).any()) continue;
                Bits other = early;
                other.assign(port.offset, ~early.slice(port.offset, port.width));
                Trial trial{logic, simulators.with_new};
                follow(other, {&trial}, fit);
                if ((trial.*fit).holds) return other;
                if ((trial.*fit).steps <= steps_right) continue;
                early = other;
                steps_right = (trial.*fit).steps;
                has_gained = true;
            }
        }
        return std::nullopt;
    }
};

}  // namespace

InputsAtEdges infer_inputs_at_edges(const Recording& recording, const InstantLogic& logic,
                                    StretchSimulators& simulators, std::size_t most_instants) {
    return Chooser{recording, logic, simulators, most_instants}.choose();
}

}  // namespace hilt::measure
