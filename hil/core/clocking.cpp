#include "hil/core/clocking.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t most_ticks = 4096;

/// The clocks that have an edge at each time of the common period. Times are doubled, so that half a period is whole.
std::vector<ClockSet> table_of(const std::vector<Clock>& clocks) {
    std::uint64_t common = 0;
    for (const Clock& clock : clocks) {
        if (clock.period == 0) continue;
        const std::uint64_t factor = common == 0 ? 1 : common / std::gcd(common, clock.period);
        const bool overflows = __builtin_mul_overflow(factor, clock.period, &common) || common > UINT64_MAX / 4;
        const auto is_too_fast = [&](const Clock& each) {
            return each.period != 0 && common / each.period > most_ticks;
        };
        if (!overflows && std::ranges::none_of(clocks, is_too_fast)) continue;
        throw input_error("long-ratio"_name, {},
                          fmt::format("the periods of the clocks repeat only after more than {} cycles", most_ticks),
                          fmt::format("leave out the period of '{}': results then hold for any ratio", clock.name));
    }
    std::map<std::uint64_t, ClockSet> edges;
    for (std::size_t i = 0; i < clocks.size(); ++i) {
        const Clock& clock = clocks[i];
        for (std::uint64_t time = 0; clock.period != 0 && time < 2 * common;
             time += clock.is_toggled ? clock.period : 2 * clock.period)
            edges[(time + (2 * clock.phase)) % (2 * common)] |= clock_bit(i);
    }
    std::vector<ClockSet> table;
    table.reserve(edges.size());
    for (const auto& [time, ticks] : edges) table.push_back(ticks);
    return table;
}

}  // namespace

Clocking::Clocking(std::vector<Clock> clocks) : clocks_(std::move(clocks)), table_(table_of(clocks_)) {
    for (std::size_t i = 0; i < clocks_.size(); ++i) {
        const Clock& each = clocks_[i];
        all_ |= clock_bit(i);
        if (each.is_toggled) toggled_ |= clock_bit(i);
        if (each.period != 0) related_ |= clock_bit(i);
        // A square wave that rises in the second half of its period is high when the period begins.
        if (each.is_toggled && each.period != 0 ? 2 * each.phase >= each.period : !each.rising)
            first_levels_ |= clock_bit(i);
    }
    using enum StepPhase::Kind;
    const bool active = clocks_.empty() || clocks_.front().rising;
    phases_ = {{apply, !active}, {sample, !active}, {edge, active}, {release, !active}};
}

std::vector<TemplateData> Clocking::phase_data() const {
    constexpr std::array names{"apply", "sample", "edge", "release"};
    std::vector<TemplateData> data;
    data.reserve(phases_.size());
    for (const auto [kind, level] : phases_)
        data.push_back({{"kind", names.at(static_cast<std::size_t>(kind))}, {"level", level ? 1 : 0}});
    return data;
}

ClockSet Ticker::due() const {
    const std::vector<ClockSet>& table = clocking_->table();
    return (clocking_->all() & ~clocking_->related()) | (table.empty() ? 0 : table[place_]);
}

ClockSet Ticker::ticks(std::span<const std::uint64_t> inputs) const {
    ClockSet ticking = due();
    for (std::size_t i = 0; i < clocking_->clocks().size(); ++i) {
        const std::optional<std::size_t>& rest = clocking_->clocks()[i].rest;
        if (rest && (inputs[*rest / 64] >> (*rest % 64) & 1U) != 0) ticking &= ~clock_bit(i);
    }
    return ticking;
}

bool Ticker::set_rests(ClockSet ticks, std::span<std::uint64_t> inputs) const {
    for (std::size_t i = 0; i < clocking_->clocks().size(); ++i) {
        const Clock& clock = clocking_->clocks()[i];
        if (!clock.rest) continue;
        const bool rests = (ticks & (clock.period != 0 ? clocking_->related() : clock_bit(i))) == 0;
        const std::uint64_t mask = std::uint64_t{1} << (*clock.rest % 64);
        std::uint64_t& word = inputs[*clock.rest / 64];
        word = rests ? word | mask : word & ~mask;
    }
    return this->ticks(inputs) == ticks;
}

void Ticker::advance(ClockSet ticks) {
    levels_ ^= ticks & clocking_->toggled();
    if ((ticks & clocking_->related()) != 0) place_ = (place_ + 1) % clocking_->table().size();
}

}  // namespace hilt
