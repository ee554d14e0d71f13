#pragma once

// A public test says what ticks by name, so that it runs on any design with its ports, and one of its steps may be a
// whole cycle of a toggled clock. hilt's own tests have rest bits instead, and a step for each edge.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/clocking.hpp"
#include "hil/core/test.hpp"
#include "host/model/vectors/ticks.hpp"

namespace hilt::v1 {

/// The steps of a public test.
struct Script {
    hilt::Test test;  ///< Its rest bits are 0.
    /// For each row, a cell of a vector file's column `clocks`. Rows past the end have an empty one.
    std::vector<std::string> cells;
    std::vector<std::uint64_t> starts;  ///< The first step of each row.

    [[nodiscard]] std::uint64_t steps() const { return starts.empty() ? 0 : starts.back() + test.rows.back().repeat; }
    [[nodiscard]] std::string cell(std::size_t row) const { return row < cells.size() ? cells[row] : ""; }
    [[nodiscard]] std::size_t row_of(std::uint64_t step) const;
    void add(Row row, std::string clocks = {});
};

/// A script as one design runs it.
struct Spelled {
    hilt::Test test;
    std::vector<std::uint64_t> starts;  ///< Where each row of the script begins in it, and then its end.

    /// The step in which a step of the script is sampled.
    [[nodiscard]] std::uint64_t step_of(const Script& script, std::uint64_t step) const;
    /// The step of the script that one of these is a part of.
    [[nodiscard]] std::uint64_t script_step(const Script& script, std::uint64_t step) const;
    /// 2 if each step of the script's row takes two of these, and else 1.
    [[nodiscard]] std::uint64_t stride(const Script& script, std::size_t row) const {
        return (starts[row + 1] - starts[row]) / script.test.rows[row].repeat;
    }
};

/// Throws an input error if the design's clocks cannot tick as the script says.
Spelled spell(const Script& script, const Interface& interface);

/// What ticks in a step that asks this of the clocks.
ClockSet ticks_of(const vectors::Ticks& asked, const Ticker& ticker, const Clocking& clocking);
/// The clocks after some such steps.
Ticker after_steps(Ticker ticker, const Clocking& clocking, const vectors::Ticks& asked, std::uint64_t steps);
/// The clocks as each row finds them. Throws as spell() does.
std::vector<Ticker> tickers_of(const Script& script, const Interface& interface, const Clocking& clocking);

/// A script that spells the test. It has a step for each cycle if in_cycles() allows that.
Script script_of(hilt::Test test, const Interface& interface);

/// Whether the design has one clock, of which a cycle takes two steps.
bool has_lone_toggled_clock(const Interface& interface);
/// For such a design, the first step of each cycle, if the test has only whole cycles whose second steps add nothing.
std::optional<hilt::Test> in_cycles(const hilt::Test& test, const Interface& interface);

}  // namespace hilt::v1
