#include "host/measure/reading.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace hilt::measure {
namespace {

using Kind = Reading::Kind;

bool conflict(const Masked& left, const Masked& right) {
    return ((left.value ^ right.value) & left.care & right.care).any();
}

/// How one reading fares against the waveform.
struct Trial {
    Lane lane = old_inputs;
    std::uint64_t steps_right = 0;
    bool is_refuted = false;
    bool registers_differ = false;
    std::vector<std::pair<Masked, Masked>> last;  ///< By variable: as recorded, and in the shadow.

    void check_outputs(const Sample& sample, const Shadow& shadow) {
        is_refuted = is_refuted || conflict(sample.outputs, shadow.outputs(lane));
        if (!is_refuted) ++steps_right;
    }

    void check_registers(const Sample& sample, const Shadow& shadow, std::span<const Signal> variables) {
        last.resize(variables.size());
        for (std::size_t i = 0; i < variables.size() && !registers_differ; ++i) {
            // The order of a variable's bits is not known, but when it changes is.
            std::pair now(sample.values.slice(variables[i].offset, variables[i].width),
                          shadow.values(shadow.variables()[i].bits, lane));
            const auto is_known = [&](const auto& both) {
                return both.first.care.count() + both.second.care.count() == 2 * variables[i].width;
            };
            registers_differ =
                is_known(now) && is_known(last[i]) && (now.first == last[i].first) != (now.second == last[i].second);
            last[i] = std::move(now);
        }
    }
};

class Chooser {
public:
    Chooser(const Recording& recording, const Interface& interface, Shadow& shadow)
        : recording_(recording), interface_(interface), shadow_(shadow), raced_(interface.input_width()) {}

    Reading choose() {
        const Bits all = Bits::ones(interface_.input_width());
        const std::vector<Signal>& signals = recording_.sought.signals;
        const std::span variables(std::ranges::find(signals, false, &Signal::is_port), signals.end());
        Trial with_old{old_inputs};
        Trial with_new{new_settled};
        follow(all, [&](const Sample& sample) {
            for (Trial* trial : {&with_old, &with_new}) {
                trial->check_outputs(sample, shadow_);
                if (!with_old.is_refuted && !with_new.is_refuted) trial->check_registers(sample, shadow_, variables);
            }
            return !with_old.is_refuted || !with_new.is_refuted;
        });
        const bool prefers_new = with_new.steps_right > with_old.steps_right;
        if (with_old.is_refuted && with_new.is_refuted) {
            std::optional<Bits> early = mix(~all, with_old.steps_right);
            if (!early) early = mix(all, with_new.steps_right);
            if (early) return {Kind::new_values, *early};
        }
        if (with_old.is_refuted || with_new.is_refuted) return {prefers_new ? Kind::new_values : Kind::old_values, all};
        if (with_old.registers_differ == with_new.registers_differ) return {Kind::undecided, all};
        return {with_old.registers_differ ? Kind::new_values : Kind::old_values, all};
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
        VcdReader reader(recording_);
        sample_steps(reader, interface_, shadow_, {after_race, on_race});
    }

    /// A testbench may drive some inputs with `=` and others with `<=`. Changes the reading of one port at a time,
    /// while that explains more of the outputs. A reading that does not explain them all is no excuse for a mismatch.
    std::optional<Bits> mix(Bits early, std::uint64_t steps_right) {
        for (bool has_gained = true; std::exchange(has_gained, false);) {
            for (const Port& port : interface_.inputs) {
                if (!raced_.slice(port.offset, port.width).any()) continue;
                Bits other = early;
                other.assign(port.offset, ~early.slice(port.offset, port.width));
                Trial trial{new_settled};
                follow(other, [&](const Sample& sample) {
                    trial.check_outputs(sample, shadow_);
                    return !trial.is_refuted;
                });
                if (!trial.is_refuted) return other;
                if (trial.steps_right <= steps_right) continue;
                early = other;
                steps_right = trial.steps_right;
                has_gained = true;
            }
        }
        return std::nullopt;
    }

    const Recording& recording_;
    const Interface& interface_;
    Shadow& shadow_;
    Bits raced_;  ///< The input bits that have changed at an edge.
};

}  // namespace

Reading choose_reading(const Recording& recording, const Interface& interface, Shadow shadow) {
    return Chooser(recording, interface, shadow).choose();
}

}  // namespace hilt::measure
