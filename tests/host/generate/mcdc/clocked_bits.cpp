#include "tests/host/generate/mcdc/clocked_bits.hpp"

#include <algorithm>
#include <array>
#include <compare>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/clocking.hpp"
#include "host/engine/graph/random.hpp"

namespace hilt::testing {
namespace {

constexpr std::size_t bit_count = 5;
constexpr std::size_t watch_count = 12;
constexpr ClockSet both_clocks = 3;

/// 0, `unknown_level` or 2.
using Level = int;
constexpr Level unknown_level = 1;

struct Moment {
    std::array<Level, bit_count> bits{};
    ClockSet levels = 0;
    ClockSet ticked = 0;  ///< In this round.
    std::size_t rounds_left = 0;
    std::size_t place = 0;

    friend std::strong_ordering operator<=>(const Moment&, const Moment&) = default;
};

Level level_of(const Moment& moment, ClockedBits::Operand operand, bool data) {
    const Level level = operand.index < bit_count ? moment.bits.at(operand.index) : 2 * static_cast<Level>(data);
    return operand.is_negated ? 2 - level : level;
}

Level taken_by(const ClockedBits::Bit& bit, const Moment& moment, bool reset, bool data) {
    if (reset && bit.reset) return 2 * static_cast<Level>(*bit.reset);
    const Level left = level_of(moment, bit.left, data);
    const Level right = level_of(moment, bit.right, data);
    return bit.operation == '&' ? std::min(left, right) : std::max(left, right);
}

class Explorer {
public:
    Explorer(const ClockedBits& design, const Interface& interface, const Runs& runs)
        : design_(design), clocking_(interface), runs_(runs), has_table_(runs.keeps_ratio && clocking_.related() != 0) {
        for (unsigned values = 0; values < 1U << bit_count; ++values) {
            for (ClockSet other = 0; other <= (runs.is_generated || has_table_ ? 0 : both_clocks); ++other) {
                Moment first{.levels = clocking_.first_levels() ^ other,
                             .rounds_left = runs.holds_reset ? interface.opening_steps() : 0};
                for (std::size_t i = 0; i < bit_count; ++i)
                    first.bits.at(i) = first_level(i, ((values >> i) & 1U) != 0);
                add(first);
            }
        }
    }

    std::set<std::size_t> explore() {
        while (!pending_.empty()) {
            const Moment moment = pending_.back();
            pending_.pop_back();
            if (moment.rounds_left == 0 || !runs_.skips_opening) watch(moment);
            for (ClockSet ticks = 1; ticks <= both_clocks; ++ticks) {
                const ClockSet due = has_table_ ? clocking_.table()[moment.place] : both_clocks;
                if (ticks != due && (has_table_ || (runs_.is_generated && moment.rounds_left != 0))) continue;
                for (const int inputs : {0, 1, 2, 3})
                    add(after(moment, ticks, inputs >= 2 || moment.rounds_left != 0, inputs % 2 != 0));
            }
        }
        return true_;
    }

private:
    [[nodiscard]] Level first_level(std::size_t index, bool any) const {
        if (const std::optional<bool> initial = design_.bits[index].initial) return 2 * static_cast<Level>(*initial);
        if (runs_.start == Runs::Start::unknown) return unknown_level;
        return runs_.start == Runs::Start::any && any ? 2 : 0;
    }

    void add(const Moment& moment) {
        if (seen_.insert(moment).second) pending_.push_back(moment);
    }

    void watch(const Moment& moment) {
        const auto is_true = [&](ClockedBits::Operand operand) { return level_of(moment, operand, false) == 2; };
        for (std::size_t i = 0; i < watch_count; ++i) {
            if (std::ranges::all_of(design_.watches[i], is_true)) true_.insert(i);
        }
    }

    [[nodiscard]] Moment after(const Moment& moment, ClockSet ticks, bool reset, bool data) const {
        Moment next = moment;
        for (std::size_t i = 0; i < bit_count; ++i) {
            const ClockedBits::Bit& bit = design_.bits[i];
            const ClockSet clock = clock_bit(bit.clock);
            const bool is_its_edge =
                (clocking_.toggled() & clock) == 0 || ((moment.levels & clock) != 0) == bit.is_falling;
            if ((ticks & clock) != 0 && is_its_edge) next.bits.at(i) = taken_by(bit, moment, reset, data);
        }
        next.levels ^= ticks & clocking_.toggled();
        if (has_table_) next.place = (next.place + 1) % clocking_.table().size();
        if (next.rounds_left != 0) next.ticked |= has_table_ ? both_clocks : ticks;
        if (next.ticked == both_clocks) {
            next.ticked = 0;
            --next.rounds_left;
        }
        return next;
    }

    const ClockedBits& design_;
    Clocking clocking_;
    Runs runs_;
    bool has_table_;
    std::set<Moment> seen_;
    std::vector<Moment> pending_;
    std::set<std::size_t> true_;
};

std::string text_of(ClockedBits::Operand operand) {
    return (operand.is_negated ? "!" : "") + (operand.index < bit_count ? fmt::format("r{}", operand.index) : "d");
}

}  // namespace

ClockedBits::ClockedBits(std::uint64_t seed) {
    Random random(scrambled(seed));
    for (std::size_t i = 0; i < bit_count; ++i) {
        Bit& bit = bits.emplace_back(i < 2 ? i : random.below(2), random.one_in(7));
        if (i == 0 || !random.one_in(3)) bit.reset = random.one_in(4);
        if (random.one_in(bit.reset ? 6 : 2)) bit.initial = random.one_in(2);
        bit.operation = random.one_in(3) ? '|' : '&';
        bit.left = {random.below(bit_count + 1), random.one_in(3)};
        bit.right = {(bit.left.index + 1 + random.below(bit_count)) % (bit_count + 1), random.one_in(3)};
    }
    while (watches.size() < watch_count) {
        std::vector<Operand> operands;
        for (std::size_t i = 0; i < bit_count; ++i) {
            if (random.one_in(2)) operands.push_back({i, random.one_in(2)});
        }
        if (operands.size() >= 2) watches.push_back(operands);
    }
}

std::string ClockedBits::source() const {
    std::vector<std::string> registers;
    registers.reserve(bit_count);
    for (std::size_t i = 0; i < bit_count; ++i)
        registers.push_back(
            fmt::format("output reg r{}{}", i, bits[i].initial ? fmt::format(" = {:d}", *bits[i].initial) : ""));
    std::string text = fmt::format("module bits(input a, b, rst, d, {}, output reg [{}:0] y);\n",
                                   fmt::join(registers, ", "), watch_count - 1);
    for (std::size_t i = 0; i < watch_count; ++i) {
        std::vector<std::string> terms(watches[i].size());
        std::ranges::transform(watches[i], terms.begin(), text_of);
        text += fmt::format("  always @* if ({0}) y[{1}] = 1; else y[{1}] = 0;\n", fmt::join(terms, " && "), i);
    }
    for (std::size_t i = 0; i < bit_count; ++i) {
        const Bit& bit = bits[i];
        text += fmt::format("  always @({}edge {}) {}r{} <= {} {} {};\n", bit.is_falling ? "neg" : "pos",
                            bit.clock == 0 ? 'a' : 'b',
                            bit.reset ? fmt::format("if (rst) r{} <= {:d}; else ", i, *bit.reset) : "", i,
                            text_of(bit.left), bit.operation, text_of(bit.right));
    }
    return text + "endmodule\n";
}

std::set<std::size_t> true_watches(const ClockedBits& design, const Interface& interface, const Runs& runs) {
    return Explorer(design, interface, runs).explore();
}

}  // namespace hilt::testing
