#include "host/model/vectors/row_ticker.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "host/model/text/names.hpp"

namespace hilt::vectors {

RowTicker::RowTicker(const Interface& interface, std::string file)
    : clocking_(interface), input_words_(words_for(interface.input_width())), place_{std::move(file)} {
    take("");
}

void RowTicker::locate(std::size_t line, std::size_t column) {
    place_.line = line;
    place_.column = column;
}

void RowTicker::begin(PackedRow& row) {
    if (row.opens_test) ticker_ = Ticker(clocking_);
    check_edges();
    has_begun_ = false;
    repeat_ = row.repeat;
    if (doubles_steps()) {
        const bool expects = std::ranges::any_of(std::span(row.known).subspan(input_words_),
                                                 [](std::uint64_t care) { return care != 0; });
        const bool ticks_more = cell_.named() != returning() || (cell_.follows_periods && clocking_.related() != 0);
        // One row holds steps that are all alike, so a wait stays short.
        if (expects || ticks_more) {
            rows_left_ = (2 * repeat_) - 1;
            values_ = row.values;
            known_ = row.known;
        }
        row.repeat = rows_left_ == 0 ? 2 * repeat_ : 1;
    }
    tick(row, cell_.named(), cell_.follows_periods);
}

bool RowTicker::go_on(PackedRow& row) {
    if (rows_left_ == 0) {
        row.repeat = repeat_;
        return false;
    }
    row.opens_test = false;
    if (rows_left_-- % 2 == 0) {
        row.values = values_;
        row.known = known_;
        tick(row, cell_.named(), cell_.follows_periods);
    } else {
        std::ranges::fill(std::span(row.values).subspan(input_words_), 0);
        std::ranges::fill(std::span(row.known).subspan(input_words_), 0);
        tick(row, returning(), false);
    }
    return true;
}

void RowTicker::check_edges() const {
    const ClockSet wrong = (cell_.rises & ticker_.levels()) | (cell_.falls & ~ticker_.levels());
    if (wrong == 0) return;
    const auto index = static_cast<std::size_t>(std::countr_zero(wrong));
    const auto level = [&](ClockSet levels) { return (levels & clock_bit(index)) != 0 ? "high" : "low"; };
    throw input_error(
        "edge-against-level"_name, place_,
        fmt::format("the clock {} cannot {} here, since it is {} already", excerpt(clocking_.clocks()[index].name),
                    (cell_.rises & clock_bit(index)) != 0 ? "rise" : "fall", level(ticker_.levels())),
        fmt::format("its next edge is '{}'; it starts each test {}, and a row that repeats gives its edges in turn",
                    ticks_text(clocking_, ticker_.levels(), clock_bit(index)), level(clocking_.first_levels())));
}

void RowTicker::tick(PackedRow& row, ClockSet named, bool follows_periods) {
    for (std::uint64_t left = without_circles(clocking_, row.repeat); left > 0; --left) {
        const ClockSet wanted = named | (follows_periods ? ticker_.due() & clocking_.related() : 0);
        if (!ticker_.set_rests(wanted, row.values)) throw cannot_tick(wanted);
        ticker_.advance(wanted);
        has_begun_ = true;
    }
}

Error RowTicker::cannot_tick(ClockSet wanted) const {
    const auto text = [&](ClockSet ticks) { return ticks_text(clocking_, ticker_.levels(), ticks); };
    const ClockSet due = ticker_.due() & clocking_.related();
    if (const ClockSet related = wanted & clocking_.related(); related != 0 && related != due) {
        return input_error("tick-against-periods"_name, place_,
                           fmt::format("the periods of the clocks have '{}' tick {}, and not '{}'", text(due),
                                       has_begun_ ? "in a later step of this row" : "here", text(related)),
                           "write * for whatever they have next, or leave the periods out of --clock");
    }
    return input_error(
        "step-without-tick"_name, place_,
        fmt::format("the clock {} ticks in every step, since nothing in the design can change without it",
                    excerpt(clocking_.clocks().front().name)),
        "delete this row, or let the clock tick in it");
}

}  // namespace hilt::vectors
