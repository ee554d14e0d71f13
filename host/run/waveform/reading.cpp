#include "host/run/waveform/reading.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace hilt::measure {
namespace {

using Kind = Reading::Kind;

bool conflict(const Masked& left, const Masked& right) {
    return ((left.value ^ right.value) & left.care & right.care).any();
}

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
    Lane lane = old_inputs;
    Fit outputs;
    Fit everything;                               ///< The outputs and the registers.
    std::vector<std::pair<Masked, Masked>> last;  ///< By variable: as recorded, and in the shadow.

    void take(const Sample& sample, const Shadow& shadow, std::span<const Signal> variables) {
        outputs.take(!conflict(sample.outputs, shadow.outputs(lane)));
        everything.take(outputs.holds && everything.holds && registers_fit(sample, shadow, variables));
    }

    bool registers_fit(const Sample& sample, const Shadow& shadow, std::span<const Signal> variables) {
        last.resize(variables.size());
        for (std::size_t i = 0; i < variables.size(); ++i) {
            // The order of a variable's bits is not known, but when it changes is.
            std::pair now(sample.values.slice(variables[i].offset, variables[i].width),
                          shadow.values(shadow.variables()[i].bits, lane));
            const auto is_known = [&](const auto& both) {
                return both.first.care.count() + both.second.care.count() == 2 * variables[i].width;
            };
            if (is_known(now) && is_known(last[i]) && (now.first == last[i].first) != (now.second == last[i].second))
                return false;
            last[i] = std::move(now);
        }
        return true;
    }
};

class Chooser {
public:
    Chooser(const Recording& recording, const Interface& interface, Shadow& shadow)
        : recording_(recording),
          interface_(interface),
          shadow_(shadow),
          variables_(std::ranges::find(recording.sought.signals, false, &Signal::is_port),
                     recording.sought.signals.end()),
          raced_(interface.input_width()) {}

    Reading choose() {
        const Bits all = Bits::ones(interface_.input_width());
        Trial with_old{old_inputs};
        Trial with_new{new_settled};
        follow(all, [&](const Sample& sample) {
            with_old.take(sample, shadow_, variables_);
            with_new.take(sample, shadow_, variables_);
            return with_old.outputs.holds || with_new.outputs.holds;
        });
        for (Fit Trial::* const fit : {&Trial::everything, &Trial::outputs}) {
            if ((with_old.*fit).holds) return {(with_new.*fit).holds ? Kind::undecided : Kind::old_values, all};
            if ((with_new.*fit).holds) return {Kind::new_values, all};
            std::optional<Bits> early = mix(~all, fit, (with_old.*fit).steps);
            if (!early) early = mix(all, fit, (with_new.*fit).steps);
            if (early) return {Kind::new_values, *early};
        }
        return {with_new.outputs.steps > with_old.outputs.steps ? Kind::new_values : Kind::old_values, all};
    }

private:
    /// Passes on the steps after the first race, since those before it tell no readings apart.
    void follow(const Bits& early, const std::function<bool(const Sample&)>& on_step) {
        bool has_raced = false;
        const auto after_race = [&](const Sample& sample) {
            raced_ = raced_ | (sample.before.value ^ sample.after.value) | (sample.before.care ^ sample.after.care);
            return !has_raced || on_step(sample);
        };
        const auto on_race = [&](std::uint64_t) {
            has_raced = true;
            return early;
        };
        Instants instants(recording_, interface_);
        sample_steps(instants, interface_, shadow_, {after_race, on_race});
    }

    /// A testbench may drive some inputs with `=` and others with `<=`. Changes the reading of one port at a time,
    /// while that explains more of the waveform. A reading that does not explain it all is no excuse for a mismatch.
    std::optional<Bits> mix(Bits early, Fit Trial::* fit, std::uint64_t steps_right) {
        for (bool has_gained = true; std::exchange(has_gained, false);) {
            for (const Port& port : interface_.inputs) {
                if (!raced_.slice(port.offset, port.width).any()) continue;
                Bits other = early;
                other.assign(port.offset, ~early.slice(port.offset, port.width));
                Trial trial{new_settled};
                follow(other, [&](const Sample& sample) {
                    trial.take(sample, shadow_, variables_);
                    return (trial.*fit).holds;
                });
                if ((trial.*fit).holds) return other;
                if ((trial.*fit).steps <= steps_right) continue;
                early = other;
                steps_right = (trial.*fit).steps;
                has_gained = true;
            }
        }
        return std::nullopt;
    }

    const Recording& recording_;
    const Interface& interface_;
    Shadow& shadow_;
    std::span<const Signal> variables_;
    Bits raced_;  ///< The input bits that have changed at an edge.
};

}  // namespace

Reading choose_reading(const Recording& recording, const Interface& interface, Shadow shadow) {
    return Chooser(recording, interface, shadow).choose();
}

}  // namespace hilt::measure
