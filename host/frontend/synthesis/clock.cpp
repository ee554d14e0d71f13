#include "host/frontend/synthesis/clock.hpp"

#include <algorithm>
#include <map>
#include <regex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/clocking.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/frontend/synthesis/pulses.hpp"

namespace hilt {
namespace {

bool is_named_like_control(const std::string& name) {
    static const std::regex control(
        "(^|_|clk|clock)(en|ena|enable|sel|select|gate|mode|inv|pol|off|on)([0-9_]|$)|rst|reset", std::regex::icase);
    return std::regex_search(name, control);
}

bool is_named_like_clock(const std::string& name) {
    static const std::regex clock("clk|clock|(^|_)[st]?ck([0-9_]|$)", std::regex::icase);
    return std::regex_search(name, clock) && !is_named_like_control(name);
}

class RootFinder {
public:
    RootFinder(const Wiring& wiring, const DecisionTable& table, OpenLogic& logic)
        : wiring_(wiring), logic_(logic), view_(logic.view()) {
        for (const Port& port : table.packed(true)) {
            if (port.width == 1 && port.name != "hilt__fault") names[port.offset] = port.name;
        }
        for (const Trigger& trigger : wiring.triggers) {
            const Lit pin = view_(trigger.pin());
            const Aig::Node& node = logic.aig.node(pin);
            if (node.kind == Aig::Kind::input && names.contains(node.index)) {
                roots[node.index] = roots[node.index] || !pin.negated();
            } else if (!pin.is_constant()) {
                derived.push_back(trigger.pin());
            }
        }
    }

    /// Adds the inputs behind derived pins that are named like clocks. A pin that then has no source gets those that it
    /// follows in one direction, which leaves out the select of a multiplexer.
    void add_indirect_roots() {
        for (const Lit pin : derived) {
            for (const std::size_t input : inputs_behind(pin)) {
                if (is_named_like_clock(names[input])) roots.try_emplace(input, true);
            }
        }
        for (const Lit pin : derived) {
            const std::vector<std::size_t> inputs = inputs_behind(pin);
            const auto is_flip_flop = [&](std::size_t bit) { return wiring_.storage[bit].trigger.has_value(); };
            if (std::ranges::any_of(inputs, [&](std::size_t input) { return roots.contains(input); }) ||
                std::ranges::any_of(wiring_.leaves_behind({pin}).bits, is_flip_flop))
                continue;
            for (const std::size_t input : inputs) {
                if (!is_named_like_control(names[input]) && is_unate(pin, input)) roots.try_emplace(input, true);
            }
        }
    }

    [[nodiscard]] bool reaches_storage(std::size_t input) const {
        const std::vector<bool> reached = wiring_.spread({wiring_.inputs[input]});
        return std::ranges::any_of(wiring_.triggers, [&](const Trigger& each) { return reached[each.clock.node()]; }) ||
               std::ranges::any_of(wiring_.storage,
                                   [&](const Storage& bit) { return !bit.trigger && reached[bit.load.node()]; });
    }

    bool has_loads() {
        return std::ranges::any_of(wiring_.storage, [&](const Storage& bit) { return !view_(bit.load).is_constant(); });
    }

    std::map<std::size_t, std::string> names;  ///< Of the one-bit ports, by input.
    std::map<std::size_t, bool> roots;  ///< By input: false if the pins that it drives all take its falling edge.
    Word derived;

private:
    std::vector<std::size_t> inputs_behind(Lit pin) {
        const Lit image = view_(pin);
        const std::vector<bool> cone = logic_.aig.cone(std::span(&image, 1));
        std::vector<std::size_t> inputs;
        for (const auto& [input, name] : names) {
            if (cone[logic_.aig.inputs()[input].node()]) inputs.push_back(input);
        }
        return inputs;
    }

    bool is_unate(Lit pin, std::size_t input) {
        const Lit low = logic_.view(input, false)(pin);
        const Lit high = logic_.view(input, true)(pin);
        Sat sat(logic_.aig, Deadline());
        return sat.solve(Word{low, !high}, 1000) == Answer::no || sat.solve(Word{!low, high}, 1000) == Answer::no;
    }

    const Wiring& wiring_;
    OpenLogic& logic_;
    Connector view_;
};

void add_given_roots(RootFinder& finder, const DecisionTable& table, const std::vector<GivenClock>& given) {
    std::vector<std::string> inferred;
    inferred.reserve(finder.roots.size());
    for (const auto& [input, rising] : finder.roots) inferred.push_back(finder.names[input]);
    const std::string hint = inferred.empty()
                                 ? "leave out --clock, or name a one-bit input"
                                 : fmt::format("leave out --clock, or choose from: {}", fmt::join(inferred, ", "));
    for (const GivenClock& clock : given) {
        const auto port =
            std::ranges::find_if(finder.names, [&](const auto& each) { return each.second == clock.name; });
        if (port == finder.names.end()) {
            throw input_error("unknown-port"_name, table.top_place,
                              fmt::format("'{}' has no one-bit input '{}'", table.top, clock.name), hint);
        }
        if (std::ranges::count(given, clock.name, &GivenClock::name) > 1) {
            throw input_error("duplicate"_name, table.top_place,
                              fmt::format("'{}' is named as a clock twice", clock.name), "give it one period");
        }
        if (!inferred.empty() && !finder.reaches_storage(port->first)) {
            throw input_error("wrong-clock"_name, table.top_place, fmt::format("'{}' clocks nothing", clock.name),
                              hint);
        }
        finder.roots.try_emplace(port->first, true);
    }
}

/// Gives each clock its period, and a rest bit from `next` on.
void add_rests(std::vector<Clock>& clocks, const std::vector<GivenClock>& given, std::size_t next) {
    // One period alone relates nothing.
    const bool has_ratio = std::ranges::count_if(given, [](const GivenClock& clock) { return clock.period != 0; }) > 1;
    std::optional<std::size_t> shared;
    for (Clock& clock : clocks) {
        const auto found = std::ranges::find(given, clock.name, &GivenClock::name);
        if (!has_ratio || found == given.end() || found->period == 0) {
            clock.rest = next++;
            continue;
        }
        clock.period = found->period;
        clock.phase = found->phase;
        clock.rising = clock.rising || clock.is_toggled;
        if (!shared) shared = next++;
        clock.rest = shared;
    }
}

}  // namespace

FoundClocks find_clocks(const Wiring& wiring, const DecisionTable& table, const DesignOptions& options) {
    OpenLogic logic(wiring);
    RootFinder finder(wiring, table, logic);
    add_given_roots(finder, table, options.clocks);
    finder.add_indirect_roots();
    if (finder.roots.size() > most_clocks) {
        throw input_error("too-many-clocks"_name, table.top_place,
                          fmt::format("the design has {} clocks; hilt takes {}", finder.roots.size(), most_clocks),
                          "tie some of them together in a wrapper, or choose a smaller part with --top");
    }
    FoundClocks found{.has_derived_clocks = !finder.derived.empty()};
    for (const auto& [input, rising] : finder.roots) {
        Clock& clock = found.clocks.emplace_back(Clock{finder.names[input], rising});
        if (options.has_first_rules) continue;
        std::optional<Pulse> pulse = find_pulse(wiring, logic, table, input, rising);
        if (!pulse) {
            pulse = find_pulse(wiring, logic, table, input, !rising);
            if (pulse) clock.rising = !rising;
        }
        clock.is_toggled = !pulse;
        if (clock.is_toggled && found.has_derived_clocks) clock.rising = true;
        if (pulse) clock.gate_keys = std::move(pulse->gate_keys);
    }
    if (!Interface{.clocks = found.clocks}.has_plain_clock() || found.has_derived_clocks || finder.has_loads()) {
        std::vector<Port> ports = table.packed(true, found.clocks);
        if (table.faults) ports.pop_back();
        add_rests(found.clocks, options.clocks, Interface{.inputs = ports}.input_width());
    }
    return found;
}

std::vector<std::size_t> clock_inputs(const DecisionTable& table, const std::vector<Clock>& clocks) {
    const std::vector<Port> ports = table.packed(true);
    std::vector<std::size_t> inputs;
    inputs.reserve(clocks.size());
    for (const Clock& clock : clocks) inputs.push_back(std::ranges::find(ports, clock.name, &Port::name)->offset);
    return inputs;
}

}  // namespace hilt
