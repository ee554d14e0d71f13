#include "host/model/vectors/clock_column.hpp"

#include "host/model/text/table.hpp"
#include "host/model/vectors/ticks.hpp"

namespace hilt::vectors {

bool always_needs_clocks(const Interface& interface) {
    const Clocking clocking(interface);
    return clocking.toggled() != 0 || clocking.table().size() > 1;
}

bool needs_clocks(const Rows& rows, const Interface& interface) {
    const std::size_t words = words_for(rows.input_width);
    for (const std::size_t rest : interface.rests()) {
        std::uint64_t any = 0;
        for (std::size_t row = 0; row < rows.count; ++row) any |= rows.inputs[(row * words) + (rest / 64)];
        if (((any >> (rest % 64)) & 1U) != 0) return true;
    }
    return always_needs_clocks(interface);
}

const std::string& ClockColumn::next(std::span<const std::uint64_t> inputs, std::uint64_t repeat) {
    constexpr std::size_t most_cells = 1024;
    const ClockSet ticks = ticker_.ticks(inputs);
    const ClockSet levels = ticker_.levels() & ticks;
    bool varies = false;
    for (std::uint64_t left = without_circles(clocking_, repeat); left > 0; --left) {
        const ClockSet own = ticker_.ticks(inputs);
        varies = varies || own != ticks;
        ticker_.advance(own);
    }
    if (cells_.size() == most_cells) cells_.clear();
    const auto [cell, is_new] = cells_.try_emplace({levels, ticks, varies});
    if (is_new) cell->second = quote_cell(ticks_text(clocking_, levels, ticks, varies));
    return cell->second;
}

std::size_t ClockColumn::longest() const {
    return quote_cell(ticks_text(clocking_, 0, clocking_.all())).size() + 2;
}

}  // namespace hilt::vectors
