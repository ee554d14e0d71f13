#include "host/generate/neighborhood/pattern_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/clocking.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/ticks.hpp"

namespace hilt::neighborhood {
namespace {

struct Stretch {
    std::uint64_t step = 0;
    std::uint64_t repeat = 1;
    Masked inputs;
    std::string clocks;  ///< What ticks in its first step, as in a vector file. Single edges then come in turn.
};

/// With a plain clock, only a step with no tick is worth a word.
bool shows_clocks(const std::vector<Stretch>& stretches, const Interface& interface) {
    return !interface.has_plain_clock() ||
           (!interface.rests().empty() && std::ranges::count(stretches, "-", &Stretch::clocks) != 0);
}

std::vector<Stretch> stretches_of(const Pattern& pattern, const Interface& interface) {
    const Clocking clocking(interface);
    Ticker ticker(clocking);
    std::vector<Stretch> stretches;
    for (std::uint64_t step = 0; step < pattern.inputs.care.steps(); ++step) {
        Masked inputs = pattern.inputs.at(step);
        inputs.value = inputs.value & inputs.care;
        const ClockSet ticks = ticker.ticks(inputs.value.words());
        if (!stretches.empty() && stretches.back().inputs == inputs) {
            ++stretches.back().repeat;
        } else {
            stretches.push_back(
                {step, 1, std::move(inputs),
                 vectors::ticks_text(clocking, ticker.levels(), ticks, (ticks & clocking.related()) != 0)});
        }
        ticker.advance(ticks);
    }
    return stretches;
}

/// Pads the lines to one width, and adds a cell to each.
void add_column(std::vector<std::string>& lines, const std::vector<std::string>& cells) {
    std::size_t width = 0;
    for (const std::string& line : lines) width = std::max(width, character_count(line));
    for (std::size_t i = 0; i < lines.size(); ++i)
        lines[i] += std::string(width + 2 - character_count(lines[i]), ' ') + cells[i];
}

}  // namespace

std::string used_text(const Pattern& pattern) {
    return fmt::format("{} of {}{}", pattern.used(), counted(pattern.used() + pattern.free(), "input bit"),
                       pattern.minimal ? "" : " (may not be minimal: the work limit was reached)");
}

std::vector<std::string> table_of(const Pattern& pattern, const Interface& interface, std::size_t most_rows) {
    std::vector<Stretch> rows = stretches_of(pattern, interface);
    const bool has_clocks = shows_clocks(rows, interface);
    Bits ever_used(interface.input_width());
    for (const Stretch& row : rows) ever_used = ever_used | row.inputs.care;
    if (pattern.used() == 0 && !has_clocks) return {};

    const auto head = static_cast<std::ptrdiff_t>(most_rows / 3);
    std::string fold;
    if (rows.size() > most_rows + 1) {
        const auto tail = rows.end() - (static_cast<std::ptrdiff_t>(most_rows) - head);
        fold = fmt::format("  ... steps {} to {} are in report.json", rows[most_rows / 3].step, tail->step - 1);
        rows.erase(rows.begin() + head, tail);
    }
    std::vector<std::string> lines{"  step"};
    for (const Stretch& row : rows) {
        lines.push_back(row.repeat == 1 ? fmt::format("  {}", row.step)
                                        : fmt::format("  {}-{}", row.step, row.step + row.repeat - 1));
    }
    if (has_clocks) {
        std::vector<std::string> cells{"clocks"};
        for (const Stretch& row : rows) cells.push_back(row.clocks);
        add_column(lines, cells);
    }
    std::vector<std::string> unused;
    for (const Port& port : interface.inputs) {
        if (!ever_used.slice(port.offset, port.width).any()) {
            unused.push_back(port.name);
            continue;
        }
        std::vector<std::string> cells{port.name};
        for (const Stretch& row : rows) cells.push_back(to_text(row.inputs.slice(port.offset, port.width)));
        add_column(lines, cells);
    }
    if (!fold.empty()) lines.insert(lines.begin() + head + 1, fold);
    if (!unused.empty()) lines.push_back(fmt::format("  free throughout: {}", fmt::join(unused, ", ")));
    return lines;
}

Json json_of(const Pattern& pattern, const Interface& interface) {
    Json rows = Json::array();
    const std::vector<Stretch> stretches = stretches_of(pattern, interface);
    const bool has_clocks = shows_clocks(stretches, interface);
    for (const Stretch& row : stretches) {
        Json inputs = Json::object();
        for (const Port& port : interface.inputs)
            inputs[port.name] = to_text(row.inputs.slice(port.offset, port.width));
        rows.push_back({{"step", row.step}, {"repeat", row.repeat}, {"inputs", std::move(inputs)}});
        if (has_clocks) rows.back()["clocks"] = row.clocks;
    }
    return {
        {"used", pattern.used()}, {"free", pattern.free()}, {"minimal", pattern.minimal}, {"rows", std::move(rows)}};
}

}  // namespace hilt::neighborhood
