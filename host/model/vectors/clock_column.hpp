#pragma once

// The column `clocks` of a file that is being written.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>

#include "hil/core/clocking.hpp"
#include "hil/core/rows.hpp"

namespace hilt::vectors {

/// Whether a file for the design has the column whatever its tests do. That is so if a step in which nothing rests is
/// no whole pulse of every clock.
bool always_needs_clocks(const Interface& interface);
/// Whether a file with these rows has it.
bool needs_clocks(const Rows& rows, const Interface& interface);

class ClockColumn {
public:
    explicit ClockColumn(const Interface& interface) : clocking_(interface) {}
    ClockColumn(const ClockColumn&) = delete;
    ClockColumn& operator=(const ClockColumn&) = delete;

    void begin_test() { ticker_ = Ticker(clocking_); }
    /// The cell of the test's next row, with any quotes. It lasts until the next call.
    const std::string& next(std::span<const std::uint64_t> inputs, std::uint64_t repeat);
    /// No cell is longer.
    [[nodiscard]] std::size_t longest() const;

private:
    Clocking clocking_;
    Ticker ticker_{clocking_};
    std::map<std::tuple<ClockSet, ClockSet, bool>, std::string> cells_;  ///< By the arguments of ticks_text().
};

}  // namespace hilt::vectors
