#include "host/app/library/spelling.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "host/app/library/access.hpp"
#include "host/model/vectors/cycle.hpp"
#include "host/model/vectors/row_ticker.hpp"

namespace hilt::v1 {
namespace {

std::size_t stretch_of(const std::vector<std::uint64_t>& starts, std::uint64_t step) {
    return static_cast<std::size_t>(std::ranges::upper_bound(starts, step) - starts.begin()) - 1;
}

/// The ports' bits, with room for this design's rest bits.
Bits fitted(const Bits& inputs, const Interface& interface) {
    if (inputs.width() == interface.input_width()) return inputs;
    Bits bits(interface.input_width());
    bits.assign(0, inputs.slice(0, std::min(inputs.width(), bits.width())));
    return bits;
}

/// Adds the rows that one row of a script stands for.
void add_ticked(hilt::Test& test, const Row& row, vectors::RowTicker& ticker) {
    const std::size_t input_words = row.inputs.words().size();
    vectors::PackedRow packed{.values = {row.inputs.words().begin(), row.inputs.words().end()},
                              .known = std::vector<std::uint64_t>(input_words),
                              .repeat = row.repeat,
                              .opens_test = test.rows.empty()};
    std::ranges::copy(row.expected.value.words(), std::back_inserter(packed.values));
    std::ranges::copy(row.expected.care.words(), std::back_inserter(packed.known));
    const auto outputs = [&](const std::vector<std::uint64_t>& words) {
        return Bits::from_words(row.expected.care.width(), std::span(words).subspan(input_words));
    };
    ticker.begin(packed);
    do {
        Row& added = test.rows.emplace_back(row);
        added.inputs = Bits::from_words(row.inputs.width(), packed.values);
        added.expected = {outputs(packed.values), outputs(packed.known)};
        added.repeat = packed.repeat;
    } while (ticker.go_on(packed));
}

}  // namespace

std::size_t Script::row_of(std::uint64_t step) const {
    return stretch_of(starts, step);
}

void Script::add(Row row, std::string clocks) {
    if (!clocks.empty()) {
        cells.resize(test.rows.size());
        cells.push_back(std::move(clocks));
    }
    starts.push_back(steps());
    test.rows.push_back(std::move(row));
}

std::uint64_t Spelled::step_of(const Script& script, std::uint64_t step) const {
    const std::size_t row = script.row_of(step);
    return starts[row] + ((step - script.starts[row]) * stride(script, row));
}

std::uint64_t Spelled::script_step(const Script& script, std::uint64_t step) const {
    const std::size_t row = stretch_of(starts, step);
    return script.starts[row] + ((step - starts[row]) / stride(script, row));
}

Spelled spell(const Script& script, const Interface& interface) {
    Spelled spelled{{script.test.name}, {0}};
    std::optional<vectors::RowTicker> ticker;
    if (!script.cells.empty() || Cycle(interface).steps() != 1) ticker.emplace(interface, "");
    for (std::size_t index = 0; index < script.test.rows.size(); ++index) {
        Row row = script.test.rows[index];
        row.inputs = fitted(row.inputs, interface);
        if (row.unknown.width() != 0) row.unknown = fitted(row.unknown, interface);
        std::uint64_t steps = row.repeat;
        try {
            if (ticker) {
                ticker->take(script.cell(index));
                if (ticker->doubles_steps()) steps *= 2;
                add_ticked(spelled.test, row, *ticker);
            } else {
                spelled.test.rows.push_back(std::move(row));
            }
        } catch (const hilt::Error& error) {
            Diagnostic diagnostic = error.diagnostic();
            diagnostic.message =
                fmt::format("test '{}', step {}: {}", script.test.name, script.starts[index], diagnostic.message);
            diagnostic.hint = reworded(diagnostic.hint, "this row", "this step");
            throw Error(hilt::Error(error.status(), diagnostic).what());
        }
        spelled.starts.push_back(spelled.starts.back() + steps);
    }
    return spelled;
}

ClockSet ticks_of(const vectors::Ticks& asked, const Ticker& ticker, const Clocking& clocking) {
    return asked.named() | (asked.follows_periods ? ticker.due() & clocking.related() : 0);
}

Ticker after_steps(Ticker ticker, const Clocking& clocking, const vectors::Ticks& asked, std::uint64_t steps) {
    for (std::uint64_t left = vectors::without_circles(clocking, steps); left > 0; --left) {
        ticker.advance(ticks_of(asked, ticker, clocking));
        ticker.advance(asked.pulses & clocking.toggled());
    }
    return ticker;
}

std::vector<Ticker> tickers_of(const Script& script, const Interface& interface, const Clocking& clocking) {
    spell(script, interface);
    std::vector<Ticker> tickers{Ticker(clocking)};
    for (std::size_t row = 0; row < script.test.rows.size(); ++row) {
        const vectors::Ticks asked = vectors::read_ticks(script.cell(row), clocking, {});
        tickers.push_back(after_steps(tickers.back(), clocking, asked, script.test.rows[row].repeat));
    }
    return tickers;
}

Script script_of(hilt::Test test, const Interface& interface) {
    Script script{{test.name}};
    if (std::optional<hilt::Test> cycles = in_cycles(test, interface)) {
        for (Row& row : cycles->rows) script.add(std::move(row));
        return script;
    }
    const Clocking clocking(interface);
    const Bits ports = ~rest_bits(interface);
    const bool has_edges = Cycle(interface).steps() != 1;
    Ticker ticker(clocking);
    for (Row& row : test.rows) {
        std::string cell;
        const ClockSet ticks = ticker.ticks(row.inputs.words());
        if (has_edges || ticks != ticker.due())
            cell = vectors::ticks_text(clocking, ticker.levels(), ticks, (ticks & clocking.related()) != 0);
        vectors::pass_steps(ticker, clocking, row.inputs.words(), row.repeat);
        row.inputs = row.inputs & ports;
        script.add(std::move(row), std::move(cell));
    }
    return script;
}

bool has_lone_toggled_clock(const Interface& interface) {
    return interface.clocks.size() == 1 && Cycle(interface).steps() == 2;
}

std::optional<hilt::Test> in_cycles(const hilt::Test& test, const Interface& interface) {
    if (!has_lone_toggled_clock(interface)) return std::nullopt;
    hilt::Test cycles{test.name};
    bool is_midway = false;
    for (const Row& row : test.rows) {
        const bool has_second_step = is_midway || row.repeat > 1;
        if (row.inputs[*interface.clocks.front().rest] || (has_second_step && row.expected.care.any()))
            return std::nullopt;
        if (is_midway && row.known_inputs() != cycles.rows.back().known_inputs()) return std::nullopt;
        const std::uint64_t left = row.repeat - (is_midway ? 1 : 0);
        is_midway = left % 2 != 0;
        if (left != 0) cycles.rows.emplace_back(row).repeat = (left + 1) / 2;
    }
    return is_midway ? std::nullopt : std::optional(std::move(cycles));
}

}  // namespace hilt::v1
