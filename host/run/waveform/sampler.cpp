#include "host/run/waveform/sampler.hpp"

#include <algorithm>
#include <utility>

namespace hilt::measure {
namespace {

std::size_t end_of(const std::vector<Signal>& signals) {
    return signals.empty() ? 0 : signals.back().offset + signals.back().width;
}

class Sampler {
public:
    Sampler(const Interface& interface, Shadow& shadow, const Listener& listener)
        : interface_(interface), shadow_(shadow), listener_(listener) {}

    Irregularities run(Instants& instants) {
        shadow_.power_up();
        bool has_begun = false;
        for (const Instant* now = instants.next(); now != nullptr && goes_on_; now = instants.next()) {
            Masked inputs = now->values.slice(0, interface_.input_width());
            const std::optional<bool> clock = clock_in(now->values);
            if (now->after_gap) {
                ++found_.gaps;
                gap_steps_ = std::max(gap_steps_, shadow_.forget());
            }
            const bool is_continued = std::exchange(has_begun, true) && !now->after_gap;
            if (is_continued) pass(now->time, inputs, clock);
            if (!is_continued || inputs != inputs_ || clock != clock_) shadow_.settle(inputs, clock);
            while (instants.needs_design() && loses_inputs(instants, inputs)) {
                inputs = now->values.slice(0, interface_.input_width());
                shadow_.settle(inputs, clock);
            }
            if (!interface_.clocks.empty() && (resets_in(inputs) & ~resets_in(pulse_)) != 0) pulse_ = inputs;
            inputs_ = std::move(inputs);
            clock_ = clock;
            last_ = *now;
        }
        if (has_begun && goes_on_ && interface_.clocks.empty()) step(last_.time, inputs_);
        return found_;
    }

private:
    bool loses_inputs(Instants& instants, const Masked& inputs) {
        shadow_.sample(inputs, inputs);
        return instants.take_design(shadow_.outputs(old_inputs).care & shadow_.outputs(new_inputs).care,
                                    shadow_.knows_state());
    }

    [[nodiscard]] std::optional<bool> clock_in(const Masked& values) const {
        if (interface_.clocks.empty()) return false;
        const std::size_t bit = interface_.input_width() + interface_.output_width();
        return values.care[bit] ? std::optional(values.value[bit] == interface_.clocks.front().rising) : std::nullopt;
    }

    /// A mask of the asynchronous resets that are surely asserted.
    [[nodiscard]] std::uint64_t resets_in(const std::optional<Masked>& inputs) const {
        std::uint64_t mask = 0;
        for (const Reset& reset : interface_.resets) {
            const bool is_held = inputs && reset.asynchronous && inputs->care[reset.offset] &&
                                 inputs->value[reset.offset] == reset.active_high;
            mask = (mask * 2) + (is_held ? 1 : 0);
        }
        return mask;
    }

    [[nodiscard]] Masked at_edge(std::uint64_t time, const Masked& inputs) const {
        if (inputs == inputs_) return inputs;
        const Bits early = listener_.on_race(time);
        return {(inputs.value & early) | (inputs_.value & ~early), (inputs.care & early) | (inputs_.care & ~early)};
    }

    void pass(std::uint64_t time, const Masked& inputs, std::optional<bool> clock) {
        if (interface_.clocks.empty()) {
            if (inputs != inputs_) step(last_.time, inputs_);
        } else if (clock_ == false && clock == true) {
            step(time, at_edge(time, inputs));
        } else if (clock != clock_ && clock_ != true && clock != false) {
            ++found_.doubtful_edges;
            shadow_.sample(inputs_, at_edge(time, inputs));
            shadow_.tick(false);
        }
    }

    void step(std::uint64_t time, const Masked& after) {
        if ((resets_in(pulse_) & ~resets_in(inputs_)) == 0) pulse_.reset();
        // A reset that was held at the last edge has had its step.
        if ((resets_in(pulse_) & ~std::exchange(held_, resets_in(inputs_))) == 0) pulse_.reset();
        shadow_.sample(inputs_, after);
        goes_on_ = listener_.on_step({time, last_.values, inputs_, after,
                                      last_.values.slice(interface_.input_width(), interface_.output_width()),
                                      std::exchange(pulse_, std::nullopt), std::exchange(gap_steps_, 0)});
        shadow_.tick(true);
    }

    const Interface& interface_;
    Shadow& shadow_;
    const Listener& listener_;
    Instant last_;
    Masked inputs_;
    std::optional<bool> clock_;
    std::optional<Masked> pulse_;
    std::uint64_t held_ = 0;
    std::uint64_t gap_steps_ = 0;
    Irregularities found_;
    bool goes_on_ = true;
};

}  // namespace

std::vector<Signal> all_signals(const Design& design, const Shadow& shadow) {
    std::vector<Signal> signals;
    for (const std::vector<Port>* ports : {&design.interface.inputs, &design.interface.outputs}) {
        for (const Port& port : *ports) {
            const TopPort& declared = *std::ranges::find(design.table.ports, port.name, &TopPort::name);
            const std::vector<std::string> elements =
                declared.elements.empty() ? std::vector{std::string()} : declared.elements;
            for (const std::string& subscripts : elements)
                signals.push_back(
                    {port.name + subscripts, port.width / elements.size(), end_of(signals), true, declared.ascends});
        }
    }
    for (const Clock& clock : design.interface.clocks) signals.push_back({clock.name, 1, end_of(signals)});
    for (const Shadow::Variable& variable : shadow.variables())
        signals.push_back({variable.name, variable.bits.size(), end_of(signals), false});
    return signals;
}

Irregularities sample_steps(Instants& instants, const Interface& interface, Shadow& shadow, const Listener& listener) {
    return Sampler(interface, shadow, listener).run(instants);
}

}  // namespace hilt::measure
