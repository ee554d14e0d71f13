#include "host/check/flips.hpp"

#include <algorithm>

#include "host/check/simulation.hpp"

namespace hilt::check {
namespace {

/// The value of the fault input that flips the decision's outcome where its conditions are `pattern`.
Bits selector(const Design& faulty, PointId point, const Bits& pattern) {
    constexpr std::uint64_t flip_kind = 6;  // As in host/design/templates/faults.sv.in.
    const FaultTable& table = faulty.copies.faults.value();
    const FaultLayout& layout = table.layout;
    const std::optional<std::uint64_t> key = table.decisions.at(point).key;
    if (!key) return Bits(layout.width());
    Bits bits(layout.width(), flip_kind);
    bits.assign(FaultLayout::kind_width + layout.index_width, Bits(layout.key_width, *key));
    bits.assign(layout.width() - layout.pattern_width, pattern);
    return bits;
}

/// The lanes in which a checked output surely differs from that of lane 0. Flip `i` is in lane `i + 1`.
std::uint64_t observed_lanes(const Design& faulty, const Test& test, std::span<const Flip> flips) {
    const Port& fault = faulty.interface.inputs.back();
    const std::uint64_t all = ((std::uint64_t{1} << flips.size()) - 1) << 1U;
    Simulation simulation(faulty.netlist);
    std::uint64_t observed = 0;
    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        simulation.apply(row.inputs);
        for (std::uint64_t i = 0; i < row.repeat && observed != all; ++i, ++step, simulation.tick()) {
            simulation.apply(Bits(fault.width), fault.offset);
            for (std::size_t lane = 1; lane <= flips.size(); ++lane) {
                const auto& [when, evaluation] = flips[lane - 1];
                if (when != step) continue;
                simulation.apply(selector(faulty, evaluation.point, evaluation.conditions), fault.offset,
                                 std::uint64_t{1} << lane);
            }
            simulation.settle();
            for (std::size_t bit = 0; bit < faulty.netlist.outputs.size(); ++bit) {
                const Lit as_expected = faulty.netlist.outputs[bit].is(row.expected.value[bit]);
                if (row.expected.care[bit] && (simulation.surely(as_expected) & 1U) != 0)
                    observed |= simulation.surely(!as_expected);
            }
        }
    }
    return observed;
}

}  // namespace

std::vector<Flip> unobserved(const Design& faulty, const Test& test, std::span<const Flip> flips) {
    std::vector<Flip> left;
    for (std::size_t count = 0; !flips.empty(); flips = flips.subspan(count)) {
        count = std::min<std::size_t>(flips.size(), 63);
        const std::uint64_t observed = observed_lanes(faulty, test, flips.first(count));
        for (std::size_t i = 0; i < count; ++i) {
            if (((observed >> (i + 1)) & 1U) == 0) left.push_back(flips[i]);
        }
    }
    return left;
}

}  // namespace hilt::check
