#include "host/measure/sampler.hpp"

#include <algorithm>
#include <utility>

namespace hilt::measure {
namespace {

std::size_t end_of(const std::vector<Signal>& signals) {
    return signals.empty() ? 0 : signals.back().offset + signals.back().width;
}

bool conflict(const Masked& left, const Masked& right) {
    return ((left.value ^ right.value) & left.care & right.care).any();
}

class Sampler {
public:
    Sampler(const Interface& interface, Shadow& shadow, const std::function<bool(const Sample&)>& on_step)
        : interface_(interface), shadow_(shadow), on_step_(on_step) {}

    Irregularities run(VcdReader& reader) {
        shadow_.power_up();
        bool has_begun = false;
        for (const Instant* now = reader.next(); now != nullptr && goes_on_; now = reader.next()) {
            Masked inputs = now->values.slice(0, interface_.input_width());
            const std::optional<bool> clock = clock_in(now->values);
            if (now->after_gap) {
                ++found_.gaps;
                shadow_.forget();
            }
            const bool is_continued = std::exchange(has_begun, true) && !now->after_gap;
            if (is_continued) pass(now->time, inputs, clock);
            if (!is_continued || inputs != inputs_ || clock != clock_) shadow_.settle(inputs, clock);
            if (!interface_.clocks.empty() && (resets_in(inputs) & ~resets_in(pulse_)) != 0) pulse_ = inputs;
            inputs_ = std::move(inputs);
            clock_ = clock;
            last_ = *now;
        }
        if (has_begun && goes_on_ && interface_.clocks.empty()) step(last_.time, inputs_);
        return found_;
    }

private:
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

    void pass(std::uint64_t time, const Masked& inputs, std::optional<bool> clock) {
        if (interface_.clocks.empty()) {
            if (inputs != inputs_) step(last_.time, inputs_);
        } else if (clock_ == false && clock == true) {
            step(time, inputs);
        } else if (clock != clock_ && clock_ != true && clock != false) {
            ++found_.doubtful_edges;
            shadow_.sample(inputs_, inputs);
            shadow_.tick(false);
        }
    }

    void step(std::uint64_t time, const Masked& after) {
        if ((resets_in(pulse_) & ~resets_in(inputs_)) == 0) pulse_.reset();
        // A reset that was held at the last edge has had its step.
        if ((resets_in(pulse_) & ~std::exchange(held_, resets_in(inputs_))) == 0) pulse_.reset();
        shadow_.sample(inputs_, after);
        goes_on_ = on_step_({time, last_.values, inputs_, after,
                             last_.values.slice(interface_.input_width(), interface_.output_width()),
                             std::exchange(pulse_, std::nullopt)});
        shadow_.tick(true);
    }

    const Interface& interface_;
    Shadow& shadow_;
    const std::function<bool(const Sample&)>& on_step_;
    Instant last_;
    Masked inputs_;
    std::optional<bool> clock_;
    std::optional<Masked> pulse_;
    std::uint64_t held_ = 0;
    Irregularities found_;
    bool goes_on_ = true;
};

/// How one reading fares against the waveform.
struct Trial {
    Lane lane = old_inputs;
    std::uint64_t steps_right = 0;
    bool is_refuted = false;
    bool registers_differ = false;
    std::vector<std::pair<Masked, Masked>> last;  ///< By variable: as recorded, and in the shadow.

    void take(const Sample& sample, const Shadow& shadow, std::span<const Signal> variables) {
        is_refuted = is_refuted || conflict(sample.outputs, shadow.outputs(lane));
        if (!is_refuted) ++steps_right;
        last.resize(variables.size());
        for (std::size_t i = 0; i < variables.size(); ++i) {
            // The order of a variable's bits is not known, but when it changes is.
            std::pair now(sample.values.slice(variables[i].offset, variables[i].width),
                          shadow.values(shadow.variables()[i].bits, lane));
            const auto is_known = [&](const auto& both) {
                return both.first.care.count() + both.second.care.count() == 2 * variables[i].width;
            };
            if (is_known(now) && is_known(last[i]) && (now.first == last[i].first) != (now.second == last[i].second))
                registers_differ = true;
            last[i] = std::move(now);
        }
    }
};

}  // namespace

std::vector<Signal> port_signals(const Design& design) {
    std::vector<Signal> signals;
    for (const std::vector<Port>* ports : {&design.interface.inputs, &design.interface.outputs}) {
        for (const Port& port : *ports) {
            const auto& elements = std::ranges::find(design.copies.ports, port.name, &TopPort::name)->elements;
            if (elements.empty()) signals.push_back({port.name, port.width, end_of(signals)});
            for (const std::string& subscripts : elements)
                signals.push_back({port.name + subscripts, port.width / elements.size(), end_of(signals)});
        }
    }
    for (const Clock& clock : design.interface.clocks) signals.push_back({clock.name, 1, end_of(signals)});
    return signals;
}

std::vector<Signal> all_signals(const Design& design, const Shadow& shadow) {
    std::vector<Signal> signals = port_signals(design);
    for (const Shadow::Variable& variable : shadow.variables())
        signals.push_back({variable.name, variable.bits.size(), end_of(signals), false});
    return signals;
}

Irregularities sample_steps(VcdReader& reader, const Interface& interface, Shadow& shadow,
                            const std::function<bool(const Sample&)>& on_step) {
    return Sampler(interface, shadow, on_step).run(reader);
}

Reading choose_reading(const Recording& recording, const Interface& interface, Shadow& shadow) {
    if (interface.clocks.empty()) return Reading::no_such_input;
    const std::span<const Signal> variables(std::ranges::find(recording.signals, false, &Signal::is_port),
                                            recording.signals.end());
    Trial with_old{old_inputs};
    Trial with_new{new_settled};
    bool differ = false;
    VcdReader reader(recording);
    sample_steps(reader, interface, shadow, [&](const Sample& sample) {
        if (differ) {
            with_old.take(sample, shadow, variables);
            with_new.take(sample, shadow, variables);
        }
        differ = differ || sample.before != sample.after;
        return !with_new.is_refuted;
    });
    if (!differ) return Reading::no_such_input;
    if (with_new.steps_right > with_old.steps_right) return Reading::new_values;
    if (with_new.is_refuted) return Reading::old_values;
    if (with_old.registers_differ == with_new.registers_differ) return Reading::undecided;
    return with_old.registers_differ ? Reading::new_values : Reading::old_values;
}

}  // namespace hilt::measure
