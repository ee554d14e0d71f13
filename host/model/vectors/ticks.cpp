#include "host/model/vectors/ticks.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/names.hpp"
#include "host/model/text/table.hpp"

namespace hilt::vectors {
namespace {

constexpr std::string_view separators = " \t\n,;";

bool ends_in_edge(std::string_view word) {
    return word.ends_with('+') || word.ends_with('-');
}

/// As in Verilog, a name after a backslash may hold anything, and ends at a space.
bool needs_backslash(std::string_view name) {
    return ends_in_edge(name) || name.find_first_of(",;") != std::string_view::npos ||
           name.find_first_of("\\*=+-@'#`~") == 0;
}

std::string spelling_of(const Clock& clock, std::string_view edge = "") {
    if (!needs_backslash(clock.name)) return clock.name + std::string(edge);
    return fmt::format("\\{}{}{}", clock.name, edge.empty() ? "" : " ", edge);
}

/// Takes the next word off the text. Empty if there is none.
std::string_view take_word(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(text.starts_with('\\') ? " \t\n" : separators));
    text.remove_prefix(word.size());
    return word;
}

Error no_such_clock(std::string_view word, const Clocking& clocking, const Place& place) {
    std::vector<std::string> names;
    names.reserve(clocking.clocks().size());
    for (const Clock& clock : clocking.clocks()) names.push_back(spelling_of(clock));
    return input_error("no-such-clock"_name, place, fmt::format("{} is no clock of the design", excerpt(word)),
                       names.empty() ? "delete the column 'clocks', since the design has none"
                                     : fmt::format("list some of '{}', or write - alone for a step with no tick",
                                                   fmt::join(names, " ")));
}

/// As in the header, letter case matters only between names that differ in nothing else.
std::size_t find_clock(std::string_view name, const Clocking& clocking, const Place& place) {
    const std::vector<Clock>& clocks = clocking.clocks();
    auto found = std::ranges::find(clocks, name, &Clock::name);
    if (found == clocks.end()) {
        const auto is_alike = [&](const Clock& clock) { return lower_case(clock.name) == lower_case(name); };
        if (std::ranges::count_if(clocks, is_alike) != 1) throw no_such_clock(name, clocking, place);
        found = std::ranges::find_if(clocks, is_alike);
    }
    return static_cast<std::size_t>(found - clocks.begin());
}

/// Takes the edge that follows a name, in its word or as the next one. Empty if there is none.
std::string_view take_edge(std::string_view& word, std::string_view& text) {
    if (word.starts_with('\\')) {
        word.remove_prefix(1);
    } else if (word.size() > 1 && ends_in_edge(word)) {
        const std::string_view edge = word.substr(word.size() - 1);
        word.remove_suffix(1);
        return edge;
    }
    std::string_view rest = text;
    const std::string_view next = take_word(rest);
    if (next != "+" && next != "-") return "";
    text = rest;
    return next;
}

Error listed_twice(const Clock& clock, const Place& place, std::string hint) {
    return input_error("duplicate"_name, place, fmt::format("this cell has the clock {} twice", excerpt(clock.name)),
                       std::move(hint));
}

}  // namespace

Ticks read_ticks(std::string_view text, const Clocking& clocking, const Place& place) {
    if (text.empty()) return {.pulses = clocking.all() & ~clocking.related(), .follows_periods = true};
    text = unguard_text(text);
    Ticks ticks;
    if (text == "-") return ticks;
    if (text.find_first_not_of(separators) == std::string_view::npos) throw no_such_clock(text, clocking, place);
    for (std::string_view word; !(word = take_word(text)).empty();) {
        if (word == "*" && clocking.related() != 0) {
            ticks.follows_periods = true;
            continue;
        }
        const std::string_view edge = take_edge(word, text);
        const std::size_t index = find_clock(word, clocking, place);
        const Clock& clock = clocking.clocks()[index];
        if ((ticks.named() & clock_bit(index)) != 0)
            throw listed_twice(clock, place, "give each tick a row of its own");
        if (!edge.empty() && !clock.is_toggled) {
            throw input_error("edge-of-pulsed-clock"_name, place,
                              fmt::format("the clock {} ticks in whole pulses, since only its {} edge does anything",
                                          excerpt(clock.name), clock.rising ? "rising" : "falling"),
                              fmt::format("write '{}' for that edge, and leave out the other", spelling_of(clock)));
        }
        (edge.empty() ? ticks.pulses : edge == "+" ? ticks.rises : ticks.falls) |= clock_bit(index);
    }
    if (const ClockSet twice = ticks.named() & clocking.related(); ticks.follows_periods && twice != 0) {
        throw listed_twice(clocking.clocks()[static_cast<std::size_t>(std::countr_zero(twice))], place,
                           "leave out its name, since * stands for all clocks that have a period");
    }
    return ticks;
}

std::string ticks_text(const Clocking& clocking, ClockSet levels, ClockSet ticks, bool follows_periods) {
    std::vector<std::string> words;
    if (follows_periods) {
        words.emplace_back("*");
        ticks &= ~clocking.related();
    }
    for (std::size_t i = 0; i < clocking.clocks().size(); ++i) {
        const Clock& clock = clocking.clocks()[i];
        if ((ticks & clock_bit(i)) == 0) continue;
        words.push_back(spelling_of(clock, !clock.is_toggled ? "" : (levels & clock_bit(i)) == 0 ? "+" : "-"));
    }
    return words.empty() ? "-" : fmt::to_string(fmt::join(words, " "));
}

std::uint64_t without_circles(const Clocking& clocking, std::uint64_t steps) {
    const std::uint64_t circle = 2 * std::max<std::size_t>(clocking.table().size(), 1);
    return steps <= circle ? steps : circle + (steps % circle);
}

void pass_steps(Ticker& ticker, const Clocking& clocking, std::span<const std::uint64_t> inputs, std::uint64_t steps) {
    for (std::uint64_t left = without_circles(clocking, steps); left > 0; --left) ticker.advance(ticker.ticks(inputs));
}

}  // namespace hilt::vectors
