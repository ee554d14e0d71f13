#include "host/run/oracle/vcd.hpp"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "embedded/waveform_vcd_in.hpp"
#include "hil/core/clocking.hpp"
#include "hil/core/template.hpp"
#include "host/model/text/identifiers.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t step_time = 10;
constexpr std::size_t counter_width = 64;

/// Signals are numbered in the order of their declarations.
class Waveform {
public:
    /// Declares a scope, and returns the number of its first signal.
    std::size_t add_scope(const std::string& name, const std::vector<Port>& signals) {
        const std::size_t first = values_.size();
        std::vector<TemplateData> list;
        for (const Port& signal : signals) {
            list.push_back({{"name", signal.name},
                            {"width", signal.width},
                            {"range", signal.width == 1 ? "" : fmt::format(" [{}:0]", signal.width - 1)},
                            {"code", code(values_.size())}});
            values_.emplace_back();
        }
        if (!list.empty()) scopes_.push_back({{"name", name}, {"signals", std::move(list)}});
        return first;
    }

    void advance_to(std::uint64_t time) { fmt::format_to(std::back_inserter(changes_), "#{}\n", time); }

    void set_bit(std::size_t signal, bool value) { set(signal, value ? "1" : "0"); }

    void set_port(std::size_t signal, const Masked& masked) {
        const std::size_t width = masked.value.width();
        std::string digits = masked.value.binary();
        for (std::size_t bit = 0; bit < width; ++bit) {
            if (!masked.care[bit]) digits[width - 1 - bit] = 'x';
        }
        set(signal, width == 1 ? digits : "b" + digits + " ");
    }

    void set_number(std::size_t signal, std::uint64_t value) { set(signal, fmt::format("b{:b} ", value)); }

    [[nodiscard]] std::string text() const {
        return render_template(embedded::waveform_vcd_in, {{"scopes", scopes_}}) + changes_;
    }

private:
    /// Letters alone, since some readers trip over codes with `$` or `#` in them.
    static std::string code(std::size_t signal) {
        std::string text;
        for (std::size_t rest = signal + 1; rest > 0; rest = (rest - 1) / 26) {
            text += static_cast<char>('A' + ((rest - 1) % 26));
        }
        return "s" + text;
    }

    void set(std::size_t signal, std::string value) {
        if (values_[signal] == value) return;
        fmt::format_to(std::back_inserter(changes_), "{}{}\n", value, code(signal));
        values_[signal] = std::move(value);
    }

    std::vector<TemplateData> scopes_;
    std::vector<std::string> values_;
    std::string changes_;
};

/// Clocks, then inputs, then outputs, under names that every viewer reads.
std::vector<Port> signals_of(const Interface& interface) {
    std::vector<Port> signals;
    signals.reserve(interface.clocks.size() + interface.inputs.size() + interface.outputs.size());
    for (const Clock& clock : interface.clocks) signals.push_back({.name = clock.name});
    signals.insert(signals.end(), interface.inputs.begin(), interface.inputs.end());
    signals.insert(signals.end(), interface.outputs.begin(), interface.outputs.end());
    std::vector<std::string> names;
    names.reserve(signals.size());
    for (const Port& signal : signals) names.push_back(signal.name);
    names = plain_identifiers(names);
    for (std::size_t i = 0; i < signals.size(); ++i) signals[i].name = names[i];
    return signals;
}

}  // namespace

std::string to_vcd(const Interface& interface, const Test& test, const Trace& actual, const MaskedTrace& expected,
                   const Trace& unknown) {
    const std::vector<Port> signals = signals_of(interface);
    Waveform waveform;
    const std::size_t first_clock = waveform.add_scope("design", signals);
    const std::size_t first_input = first_clock + interface.clocks.size();
    const std::size_t first_output = first_input + interface.inputs.size();
    const std::size_t first_expected =
        waveform.add_scope("expected", {signals.end() - std::ssize(interface.outputs), signals.end()});
    const std::size_t counter = waveform.add_scope("hilt", {{"step", counter_width}, {"mismatch", 1}});
    const std::size_t mismatch = counter + 1;

    const Clocking clocking(interface);
    const auto set_ports = [&](std::size_t first, const std::vector<Port>& ports, const Masked& packed) {
        for (std::size_t i = 0; i < ports.size(); ++i) {
            waveform.set_port(first + i, packed.slice(ports[i].offset, ports[i].width));
        }
    };

    const auto set_outputs = [&](std::uint64_t step) {
        const Bits known = unknown.steps() == 0 ? Bits::ones(actual.width()) : ~unknown.at(step);
        set_ports(first_output, interface.outputs, {actual.at(step), known});
        set_ports(first_expected, interface.outputs, expected.at(step));
        waveform.set_number(counter, step);
        waveform.set_bit(mismatch,
                         !expected.at(step).matches(actual.at(step)) || (expected.care.at(step) & ~known).any());
    };

    const auto set_clocks = [&](ClockSet levels) {
        for (std::size_t i = 0; i < interface.clocks.size(); ++i)
            waveform.set_bit(first_clock + i, (levels & clock_bit(i)) != 0);
    };

    Ticker ticker(clocking);
    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        for (std::uint64_t i = 0; i < row.repeat; ++i, ++step) {
            // Pulsed clocks return with the next step's inputs.
            waveform.advance_to(step * step_time);
            set_clocks(ticker.levels());
            if (i == 0) set_ports(first_input, interface.inputs, row.known_inputs());
            set_outputs(step);
            const ClockSet ticks = ticker.ticks(row.inputs.words());
            if (ticks != 0) waveform.advance_to((step * step_time) + (step_time / 2));
            set_clocks(ticker.levels() ^ ticks);
            ticker.advance(ticks);
        }
    }
    waveform.advance_to(step * step_time);
    return waveform.text();
}

}  // namespace hilt
