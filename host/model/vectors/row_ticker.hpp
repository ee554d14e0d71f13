#pragma once

// From what the lines of a vector file say of the clocks to the rest bits of its rows.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/clocking.hpp"
#include "hil/core/error.hpp"
#include "host/model/vectors/packed_row.hpp"
#include "host/model/vectors/ticks.hpp"

namespace hilt::vectors {

class RowTicker {
public:
    RowTicker(const Interface& interface, std::string file);
    RowTicker(const RowTicker&) = delete;
    RowTicker& operator=(const RowTicker&) = delete;

    /// Says where the line's cell of `clocks` is, or else where the line starts.
    void locate(std::size_t line, std::size_t column);
    /// That cell holds until the next. Throws as read_ticks() does.
    void take(std::string_view text) { cell_ = read_ticks(text, clocking_, place_); }
    [[nodiscard]] const Place& place() const { return place_; }
    /// A whole pulse of a toggled clock takes two steps.
    [[nodiscard]] bool doubles_steps() const { return returning() != 0; }

    /// Makes a line that has been read the first of the rows that it stands for. Like go_on(), it throws an input error
    /// if the clocks cannot tick so.
    void begin(PackedRow& row);
    /// Makes it the next of them. False if there is none; its `repeat` is then that of the line again.
    bool go_on(PackedRow& row);

private:
    [[nodiscard]] ClockSet returning() const { return cell_.pulses & clocking_.toggled(); }
    void check_edges() const;
    void tick(PackedRow& row, ClockSet named, bool follows_periods);
    [[nodiscard]] Error cannot_tick(ClockSet wanted) const;

    Clocking clocking_;
    Ticker ticker_{clocking_};
    std::size_t input_words_;
    Place place_;
    Ticks cell_;
    // Of the line, if it takes several rows.
    std::uint64_t repeat_ = 1;
    std::uint64_t rows_left_ = 0;
    std::vector<std::uint64_t> values_;
    std::vector<std::uint64_t> known_;
    bool has_begun_ = false;  ///< One of its steps has passed.
};

}  // namespace hilt::vectors
