#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/testbench_v_in.hpp"
#include "hil/core/clocking.hpp"
#include "hil/core/opening.hpp"
#include "hil/core/template.hpp"
#include "host/evidence/exports/exports.hpp"
#include "host/evidence/views/omission_notes.hpp"
#include "host/model/design/boundary.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

/// An escaped name is the same name, so escaping every one is safe from the keywords of any version of the language.
std::string identifier(std::string_view name) {
    return fmt::format("\\{} ", name);
}

/// For a name of ours, which is no keyword.
std::string module_name(const std::string& name) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const bool starts_with_digit = name.front() >= '0' && name.front() <= '9';
    return std::ranges::all_of(name, is_plain) && !starts_with_digit ? name : identifier(name);
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : printable(text)) {
        const auto byte = static_cast<unsigned char>(c);
        const bool is_plain = byte < 0x7f && c != '"' && c != '\\' && c != '`';
        literal += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", byte);
    }
    return literal + '"';
}

/// A wide value is a concatenation, since simulators limit the length of a token.
std::string number(const Bits& bits) {
    constexpr std::size_t widest = 1024;
    if (bits.width() == 0) return "1'h0";
    if (bits.width() <= widest) return fmt::format("{}'h{}", bits.width(), bits.hex());
    std::vector<std::string> parts;
    for (std::size_t low = 0; low < bits.width(); low += widest)
        parts.push_back(number(bits.slice(low, std::min(widest, bits.width() - low))));
    std::ranges::reverse(parts);
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

/// The same, with `x` for the bits that it does not care about.
std::string number(const Masked& masked) {
    constexpr std::size_t widest = 256;
    if (masked.care.all()) return number(masked.value);
    std::vector<std::string> parts;
    for (std::size_t low = 0; low < masked.care.width(); low += widest) {
        std::string digits;
        for (std::size_t bit = std::min(low + widest, masked.care.width()); bit-- > low;)
            digits += masked.care[bit] ? (masked.value[bit] ? '1' : '0') : 'x';
        parts.insert(parts.begin(), fmt::format("{}'b{}", digits.size(), digits));
    }
    return parts.size() == 1 ? parts.front() : fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::string bits_of(const Port& port) {
    if (port.width == 1) return fmt::format("[{}]", port.offset);
    return fmt::format("[{}:{}]", port.offset + port.width - 1, port.offset);
}

std::vector<TemplateData> connection_list(const std::vector<Binding>& connections) {
    std::vector<TemplateData> list;
    list.reserve(connections.size());
    for (const auto& [port, net] : connections)
        list.push_back({{"name", port}, {"net", net}, {"comma", list.size() + 1 < connections.size() ? "," : ""}});
    return list;
}

std::string parameters(const Report& report) {
    std::vector<std::string> list;
    for (const std::string& assignment : report.parameters) {
        const auto [owner, name, value] = split_parameter(assignment);
        if (owner.empty()) list.push_back(fmt::format(".{}({})", identifier(name), value));
    }
    return list.empty() ? "" : fmt::format("#({}) ", fmt::join(list, ", "));
}

/// The design's instance, and what ties it to the testbench's vectors.
TemplateData surroundings(const Report& report) {
    const Boundary boundary = report.boundary ? *report.boundary : Boundary();
    std::vector<Binding> connections;
    std::vector<TemplateData> links;
    const auto add = [&](const Port& port, const std::string& vector, bool is_input) {
        const auto bits = [&](const Port& part) { return vector + bits_of(part); };
        const auto link = boundary.links.find(port.name);
        if (link == boundary.links.end()) {
            connections.push_back({identifier(port.name), bits(port)});
            return;
        }
        Port element{.width = port.width / link->second.nets.size(), .offset = port.offset};
        for (const std::string& net : link->second.nets) {
            links.push_back({{"target", is_input ? net : bits(element)},
                             {"source", is_input ? bits(element) : net},
                             {"top", element.width - 1},
                             {"is_forced", is_input && link->second.is_in_black_box}});
            element.offset += element.width;
        }
    };
    const std::vector<Clock>& clocks = report.interface.clocks;
    for (std::size_t i = 0; i < clocks.size(); ++i) add({.name = clocks[i].name, .offset = i}, "clocks", true);
    for (const Port& port : report.interface.inputs) add(port, "inputs", true);
    for (const Port& port : report.interface.outputs) add(port, "outputs", false);
    connections.insert(connections.end(), boundary.connections.begin(), boundary.connections.end());

    std::vector<TemplateData> variables;
    std::vector<TemplateData> pads;
    std::vector<TemplateData> instances;
    variables.reserve(boundary.variables.size());
    pads.reserve(boundary.pads.size());
    instances.reserve(boundary.interfaces.size() + 1);
    for (const std::string& declaration : boundary.variables) variables.push_back({{"code", declaration}});
    for (const Pad& pad : boundary.pads) pads.push_back({{"net", pad.net}, {"top", pad.width - 1}});
    for (const OuterInterface& outer : boundary.interfaces)
        instances.push_back({{"code", outer.code}, {"connections", connection_list(outer.connections)}});
    instances.push_back({{"code", identifier(report.interface.top) + parameters(report) + "dut"},
                         {"connections", connection_list(connections)}});
    return {{"variables", variables}, {"pads", pads}, {"links", links}, {"instances", instances}};
}

/// The packed inputs without the rest bits.
std::size_t width_of_ports(const Interface& interface) {
    return interface.inputs.empty() ? 0 : interface.inputs.back().offset + interface.inputs.back().width;
}

std::string clock_bits(const Clocking& clocking, ClockSet set) {
    const std::size_t width = std::max<std::size_t>(clocking.clocks().size(), 1);
    return fmt::format("{}'b{}", width, Bits(width, set).binary());
}

TemplateData clock_data(const Clocking& clocking) {
    std::vector<TemplateData> names;
    std::vector<TemplateData> table;
    names.reserve(clocking.clocks().size());
    table.reserve(clocking.table().size());
    for (const Clock& clock : clocking.clocks()) names.push_back({{"name", string_literal(clock.name)}});
    for (const ClockSet entry : clocking.table())
        table.push_back({{"ticks", clock_bits(clocking, entry | ~clocking.related())}});
    return {{"clock_top", std::max<std::size_t>(names.size(), 1) - 1},
            {"clocks", names},
            {"first_levels", clock_bits(clocking, clocking.first_levels())},
            {"pulsed", clock_bits(clocking, clocking.all() & ~clocking.toggled())},
            {"related", clock_bits(clocking, clocking.related())},
            {"table", table},
            {"phases", clocking.phase_data()}};
}

/// The clocks that do not rest in a row. Those with a period then tick as their table says.
ClockSet running_in(const Row& row, const Clocking& clocking) {
    const ClockSet ticks = Ticker(clocking).ticks(row.inputs.words());
    return (ticks & clocking.related()) == 0 ? ticks : ticks | clocking.related();
}

std::vector<TemplateData> test_list(std::span<const Test> tests, const Interface& interface, const Clocking& clocking) {
    std::vector<TemplateData> list;
    for (const Test& test : tests) {
        std::vector<TemplateData> rows;
        for (const Row& row : test.rows) {
            const auto& [value, care] = row.expected;
            rows.push_back(
                {{"arguments", fmt::format("{}, {}, {}, {}, {}, 1'b{:d}", row.repeat,
                                           clock_bits(clocking, running_in(row, clocking)),
                                           number(row.known_inputs().slice(0, width_of_ports(interface))),
                                           number(value & care), number(care), row.origin == Origin::recorded)}});
        }
        list.push_back({{"name", string_literal(test.name)},
                        {"opening", opening_length(test, interface)},
                        {"steps", test.steps()},
                        {"rows", std::move(rows)}});
    }
    return list;
}

std::vector<TemplateData> comments(const std::vector<std::string>& texts) {
    std::vector<TemplateData> list;
    list.reserve(texts.size());
    for (const std::string& text : texts) list.push_back({{"text", string_literal(text)}});
    return list;
}

/// The registers that `--power-up zero` is about: those that the testbench sets, and those that it cannot.
TemplateData presets(const Report& report) {
    std::vector<TemplateData> set;
    std::vector<std::string> left;
    std::vector<TemplateData> counters;
    for (const auto& [name, code, ranges] : report.boundary ? report.boundary->presets : std::vector<Preset>()) {
        if (code.empty()) {
            left.push_back(name);
            continue;
        }
        std::string word = code;
        std::vector<TemplateData> loops;
        for (const auto& [low, high] : ranges) {
            const std::string counter = fmt::format("index{}", loops.size());
            if (loops.size() == counters.size()) counters.push_back({{"name", counter}});
            loops.push_back({{"counter", counter}, {"low", std::to_string(low)}, {"high", std::to_string(high)}});
            word += fmt::format("[{}]", counter);
        }
        set.push_back({{"word", word}, {"loops", loops}});
    }
    return {{"presets", set}, {"counters", counters}, {"registers", comments(left)}};
}

std::uint64_t expected_bits(std::span<const Test> tests) {
    std::uint64_t bits = 0;
    for (const Test& test : tests) {
        for (const Row& row : test.rows) bits += row.repeat * row.expected.care.count();
    }
    return bits;
}

bool any_row_judges(std::span<const Test> tests) {
    return std::ranges::any_of(tests, [](const Test& test) { return std::ranges::any_of(test.rows, &Row::judges); });
}

/// Whether the expected values of the tests rule out what was seen. A given value may overrule a model's, say.
bool is_shown(const Report& report, std::span<const Test> tests, const Mismatch& mismatch) {
    const auto test = std::ranges::find(tests, mismatch.test, &Test::name);
    const auto port = std::ranges::find(report.interface.outputs, mismatch.port, &Port::name);
    if (test == tests.end() || port == report.interface.outputs.end()) return false;
    std::uint64_t end = 0;
    for (const Row& row : test->rows) {
        end += row.repeat;
        if (mismatch.step >= end) continue;
        const Masked expected = row.expected.slice(port->offset, port->width);
        return !expected.matches(mismatch.actual) || (expected.care & ~mismatch.seen().care).any();
    }
    return false;
}

/// What the run found that expected values cannot show, such as a violated relation. Empty if nothing.
std::string other_fault(const Report& report, std::span<const Test> tests) {
    for (const Section& section : report.sections) {
        if (!section.failed.empty()) return string_literal(section.failed);
    }
    for (const Failure& failure : report.failures) {
        if (std::ranges::none_of(failure.mismatches,
                                 [&](const Mismatch& seen) { return is_shown(report, tests, seen); }))
            return string_literal(fmt::format("test {} failed another check", failure.mismatches.at(0).test));
    }
    return "";
}

}  // namespace

Attachment to_testbench(const Report& report, std::span<const Test> tests) {
    const Interface& interface = report.interface;
    const Clocking clocking(interface);
    std::vector<TemplateData> outputs;
    outputs.reserve(interface.outputs.size());
    for (const Port& port : interface.outputs)
        outputs.push_back({{"name", string_literal(port.name)}, {"bits", bits_of(port)}});
    TemplateData data{
        {"run", report.run},
        {"defines", comments(report.defines)},
        {"bench", module_name(interface.top + "_hilt_tb")},
        {"player", module_name(interface.top + "_hilt_test")},
        {"omitted", omission_caveat(report.omissions)},
        {"outputs", outputs},
        {"input_top", std::max<std::size_t>(width_of_ports(interface), 1) - 1},
        {"output_top", std::max<std::size_t>(interface.output_width(), 1) - 1},
        {"tests", test_list(tests, interface, clocking)},
        {"left_out", expected_bits(report.tests) - expected_bits(tests)},
        {"fault", other_fault(report, tests)},
        {"is_judged", report.oracle != OracleKind::recorded && report.checked_bits > 0 && any_row_judges(tests)}};
    std::ranges::move(clock_data(clocking), std::back_inserter(data));
    std::ranges::move(surroundings(report), std::back_inserter(data));
    std::ranges::move(presets(report), std::back_inserter(data));
    return {"testbench", ".v", render_template(embedded::testbench_v_in, data)};
}

}  // namespace hilt
