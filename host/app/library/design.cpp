#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/app/library/states.hpp"
#include "host/app/project/invocation.hpp"
#include "host/frontend/load.hpp"
#include "host/model/text/console.hpp"
#include "host/model/text/names.hpp"

namespace hilt::v1 {
namespace {

std::vector<Port> public_ports(const std::vector<hilt::Port>& ports, const std::vector<Reset>& resets) {
    std::vector<Port> result;
    result.reserve(ports.size());
    for (const hilt::Port& port : ports) {
        const bool is_reset = std::ranges::find(resets, port.name, &Reset::name) != resets.end();
        result.push_back({port.name, port.width, port.is_signed, is_reset});
    }
    return result;
}

const hilt::Port& port_named(const Interface& interface, std::string_view name, bool is_input) {
    const std::vector<hilt::Port>& ports = is_input ? interface.inputs : interface.outputs;
    if (const auto found = std::ranges::find(ports, name, &hilt::Port::name); found != ports.end()) return *found;

    const std::string_view side = is_input ? "input" : "output";
    std::vector<std::string> names;
    names.reserve(ports.size());
    for (const hilt::Port& port : ports) names.push_back(port.name);
    std::string hint = did_you_mean(
        name, names, names.empty() ? "it has none" : fmt::format("its {}s are {}", side, fmt::join(names, ", ")));
    const std::vector<hilt::Port>& others = is_input ? interface.outputs : interface.inputs;
    if (std::ranges::find(others, name, &hilt::Port::name) != others.end()) {
        hint = is_input ? "it is an output" : "it is an input";
    } else if (std::ranges::find(interface.clocks, name, &Clock::name) != interface.clocks.end()) {
        hint = "it is a clock, which each step gives a cycle unless step()'s second argument says otherwise";
    }
    throw misuse(fmt::format("'{}' has no {} {}", interface.top, side, excerpt(name)), hint);
}

}  // namespace

Design::Design(const std::filesystem::path& file) : Design(std::vector{file.string()}) {}

Design::Design(std::initializer_list<std::string> words) : Design(std::vector(words)) {}

Design::Design(std::vector<std::string> words) : state_(std::make_shared<State>()) {
    if (!words.empty() && words.front().ends_with(".toml") && !words.front().starts_with('-')) {
        words.insert(words.begin(), "--project");
    }
    state_->words = std::move(words);
    guarded([&] {
        cli::Invocation invocation = cli::load_invocation(options_of, state_->words);
        // A project file that nobody named must not act unseen.
        if (!invocation.note.empty() && invocation.arguments.project_file.empty()) {
            cli::print_message("hilt: " + invocation.note);
        }
        warn_once(*this, invocation.warnings);
        state_->project = std::move(invocation.project);
        state_->design = load_design(state_->project.design);
    });
    warn_once(*this, state_->design.table.warnings);
    const Interface& interface = state_->design.interface;
    state_->inputs = public_ports(interface.inputs, interface.resets);
    state_->outputs = public_ports(interface.outputs, {});
    state_->clocking = Clocking(interface);
    for (const Clock& clock : interface.clocks)
        state_->clocks.push_back({clock.name, clock.is_toggled, clock.period, clock.phase});
}

const std::string& Design::top() const {
    return state_->design.interface.top;
}

const std::vector<Port>& Design::inputs() const {
    return state_->inputs;
}

const std::vector<Port>& Design::outputs() const {
    return state_->outputs;
}

const std::vector<ClockPort>& Design::clocks() const {
    return state_->clocks;
}

std::size_t clock_named(const Interface& interface, std::string_view name) {
    std::vector<std::string> names;
    for (const Clock& clock : interface.clocks) {
        if (clock.name == name) return names.size();
        names.push_back(clock.name);
    }
    throw misuse(fmt::format("'{}' has no clock {}", interface.top, excerpt(name)),
                 names.empty() ? "it has none" : fmt::format("its clocks are {}", fmt::join(names, ", ")));
}

const hilt::Port& input_named(const Interface& interface, std::string_view name) {
    return port_named(interface, name, true);
}

const hilt::Port& output_named(const Interface& interface, std::string_view name) {
    return port_named(interface, name, false);
}

void require_same_ports(const Design& made_for, const Design& used_on, std::string_view what) {
    const auto same = [](const Port& a, const Port& b) { return a.name == b.name && a.width == b.width; };
    if (std::ranges::equal(made_for.inputs(), used_on.inputs(), same) &&
        std::ranges::equal(made_for.outputs(), used_on.outputs(), same)) {
        return;
    }
    throw misuse(fmt::format("{} was made for a design '{}' whose ports are not those of this '{}'", what,
                             made_for.top(), used_on.top()),
                 "make it from a design whose ports have the same names, widths and order");
}

void warn_once(const Design& design, const std::string& key, const std::string& text) {
    if (Access::state(design).warned.insert(key).second) cli::print_message(text);
}

void warn_once(const Design& design, const std::vector<Diagnostic>& warnings) {
    for (const Diagnostic& warning : warnings) {
        const std::string text = to_text(warning, "warning");
        warn_once(design, text, text);
    }
}

}  // namespace hilt::v1
