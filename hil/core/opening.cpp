#include "hil/core/opening.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace hilt {

void OpeningCount::take(std::span<const std::uint64_t> inputs, std::uint64_t repeat,
                        std::span<const std::uint64_t> unknown) {
    if (is_over() || repeat == 0) return;
    const auto bit = [](std::span<const std::uint64_t> words, std::size_t offset) {
        return !words.empty() && ((words[offset / 64] >> (offset % 64)) & 1U) != 0;
    };
    for (const Reset& reset : interface_->resets)
        holds_resets_ = holds_resets_ && bit(inputs, reset.offset) == reset.active_high && !bit(unknown, reset.offset);
    ClockSet resting = 0;
    for (std::size_t i = 0; i < interface_->clocks.size(); ++i) {
        if (const auto& rest = interface_->clocks[i].rest; rest && bit(inputs, *rest)) resting |= clock_bit(i);
    }
    if (resting == 0) repeat = std::min(repeat, rounds_);
    waiting_ &= resting;
    if (waiting_ == 0) {
        // While a clock rests, only the first of these steps can end a round. The others begin the next.
        rounds_ -= resting == 0 ? repeat : 1;
        waiting_ = resting == 0 || repeat == 1 ? ~ClockSet{0} : resting;
        if (resting != 0 && is_over()) repeat = 1;
    }
    steps_ += repeat;
}

std::uint64_t opening_length(const Test& test, const Interface& interface) {
    OpeningCount count(interface);
    for (auto row = test.rows.begin(); row != test.rows.end() && !count.is_over() && count.holds_resets(); ++row)
        count.take(row->inputs.words(), row->repeat, row->unknown.words());
    return count.is_over() && count.holds_resets() ? count.steps() : 0;
}

std::uint64_t opening_length(const Rows& rows, const Rows::Part& part, const Interface& interface) {
    const std::size_t words = words_for(rows.input_width);
    const auto of_row = [&](const std::vector<std::uint64_t>& column, std::size_t row) {
        return column.empty() ? std::span(column) : std::span(column).subspan(row * words, words);
    };
    OpeningCount count(interface);
    for (std::size_t row = part.begin; row < part.begin + part.count && !count.is_over() && count.holds_resets(); ++row)
        count.take(of_row(rows.inputs, row), rows.repeat(row), of_row(rows.unknown, row));
    return count.is_over() && count.holds_resets() ? count.steps() : 0;
}

}  // namespace hilt
