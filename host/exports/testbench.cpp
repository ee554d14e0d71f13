#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/testbench_v_in.hpp"
#include "hil/core/template.hpp"
#include "host/evidence/terminal.hpp"
#include "host/exports/exports.hpp"

namespace hilt::exports {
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

std::string bits_of(const Port& port) {
    if (port.width == 1) return fmt::format("[{}]", port.offset);
    return fmt::format("[{}:{}]", port.offset + port.width - 1, port.offset);
}

std::vector<TemplateData> connections(const Interface& interface) {
    std::vector<TemplateData> list;
    const std::size_t count = interface.clocks.size() + interface.inputs.size() + interface.outputs.size();
    const auto add = [&](const std::string& name, const std::string& net) {
        list.push_back({{"name", identifier(name)}, {"net", net}, {"comma", list.size() + 1 < count ? "," : ""}});
    };
    for (const Clock& clock : interface.clocks) add(clock.name, "clock");
    for (const Port& port : interface.inputs) add(port.name, "inputs" + bits_of(port));
    for (const Port& port : interface.outputs) add(port.name, "outputs" + bits_of(port));
    return list;
}

std::string parameters(const Report& report) {
    std::vector<std::string> list;
    for (const std::string& assignment : report.parameters) {
        const std::size_t equals = assignment.find('=');
        list.push_back(fmt::format(".{}({})", identifier(assignment.substr(0, equals)), assignment.substr(equals + 1)));
    }
    return list.empty() ? "" : fmt::format("#({}) ", fmt::join(list, ", "));
}

std::vector<TemplateData> tests(const Report& report) {
    std::vector<TemplateData> list;
    for (const Test& test : report.tests) {
        std::vector<TemplateData> rows;
        for (const Row& row : test.rows) {
            const auto& [value, care] = row.expected;
            rows.push_back({{"arguments", fmt::format("{}, {}, {}, {}", row.repeat, number(row.inputs),
                                                      number(value & care), number(care))}});
        }
        list.push_back({{"name", string_literal(test.name)}, {"steps", test.steps()}, {"rows", std::move(rows)}});
    }
    return list;
}

std::vector<TemplateData> comments(const std::vector<std::string>& texts) {
    std::vector<TemplateData> list;
    list.reserve(texts.size());
    for (const std::string& text : texts) list.push_back({{"text", string_literal(text)}});
    return list;
}

bool expects_anything(const Report& report) {
    return std::ranges::any_of(report.tests, [](const Test& test) {
        return std::ranges::any_of(test.rows, [](const Row& row) { return row.expected.care.any(); });
    });
}

/// Whether the expected values of the tests rule out what was seen. A given value may overrule a model's, say.
bool is_shown(const Report& report, const Mismatch& mismatch) {
    const auto test = std::ranges::find(report.tests, mismatch.test, &Test::name);
    const auto port = std::ranges::find(report.interface.outputs, mismatch.port, &Port::name);
    if (test == report.tests.end() || port == report.interface.outputs.end()) return false;
    std::uint64_t end = 0;
    for (const Row& row : test->rows) {
        end += row.repeat;
        if (mismatch.step < end) return !row.expected.slice(port->offset, port->width).matches(mismatch.actual);
    }
    return false;
}

/// What the run found that expected values cannot show, such as a violated relation. Empty if nothing.
std::string other_fault(const Report& report) {
    for (const Section& section : report.sections) {
        if (!section.failed.empty()) return string_literal(section.failed);
    }
    for (const Failure& failure : report.failures) {
        if (std::ranges::none_of(failure.mismatches, [&](const Mismatch& seen) { return is_shown(report, seen); }))
            return string_literal(fmt::format("test {} failed another check", failure.mismatches.at(0).test));
    }
    return "";
}

}  // namespace

Attachment to_testbench(const Report& report) {
    const Interface& interface = report.interface;
    std::vector<TemplateData> outputs;
    outputs.reserve(interface.outputs.size());
    for (const Port& port : interface.outputs)
        outputs.push_back({{"name", string_literal(port.name)}, {"bits", bits_of(port)}});
    const bool assumes_zero = report.power_up == PowerUp::zero;
    const TemplateData data{
        {"run", report.run},
        {"defines", comments(report.defines)},
        {"registers", assumes_zero ? comments(report.registers_without_reset) : std::vector<TemplateData>()},
        {"top", identifier(interface.top)},
        {"bench", module_name(interface.top + "_hilt_tb")},
        {"player", module_name(interface.top + "_hilt_test")},
        {"parameters", parameters(report)},
        {"connections", connections(interface)},
        {"outputs", outputs},
        {"input_top", std::max<std::size_t>(interface.input_width(), 1) - 1},
        {"output_top", std::max<std::size_t>(interface.output_width(), 1) - 1},
        {"idle", interface.clocks.empty() || interface.clocks.front().rising ? 0 : 1},
        {"tests", tests(report)},
        {"fault", other_fault(report)},
        {"is_judged", report.oracle != OracleKind::recorded && report.checked_bits > 0 && expects_anything(report)}};
    return {"testbench", ".v", render_template(embedded::testbench_v_in, data)};
}

}  // namespace hilt::exports
