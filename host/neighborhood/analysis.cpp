#include "host/neighborhood/analysis.hpp"

#include "host/engine/rails.hpp"

namespace hilt::neighborhood {
namespace {

constexpr std::uint64_t total_work = 4'000'000'000;

Lifter lifter_for(const Design& design, Analysis::Assumptions assumptions) {
    const Netlist& netlist = design.netlist;
    std::vector<Lit> watched = netlist.outputs;
    for (const Lit output : netlist.outputs) watched.push_back(!output);
    if (assumptions == Analysis::Assumptions::kept) {
        for (const Assumption& assumption : design.assumptions)
            watched.push_back(netlist.predicates[assumption.predicate]);
    }
    Aig aig = netlist.aig;
    const Rails rails(aig, netlist.input_width, watched);
    for (Lit& lit : watched) lit = rails.surely(lit);
    return {aig, watched};
}

Trace inputs_of(const Test& test, std::size_t width) {
    Trace inputs(width);
    for (const Row& row : test.rows) {
        for (std::uint64_t i = 0; i < row.repeat; ++i) inputs.push_back(row.inputs);
    }
    return inputs;
}

}  // namespace

std::uint64_t count_bits(const Trace& trace) {
    std::uint64_t count = 0;
    for (std::uint64_t step = 0; step < trace.steps(); ++step) count += trace.at(step).count();
    return count;
}

std::uint64_t Pattern::used() const {
    return count_bits(inputs.care);
}

std::uint64_t share_of_work(const Test& test, std::span<const Test> tests) {
    std::uint64_t steps = 1;
    for (const Test& each : tests) steps += each.steps();
    return (total_work / 2 / tests.size()) + (total_work / 2 / steps * test.steps());
}

Analysis::Analysis(const Design& design, Assumptions assumptions)
    : design_(design), lifter_(lifter_for(design, assumptions)) {}

MaskedTrace Analysis::outputs(const Test& test) const {
    const std::size_t width = design_.interface.output_width();
    const Trace rails = lifter_.values(inputs_of(test, design_.interface.input_width()));
    MaskedTrace outputs{Trace(width), Trace(width)};
    for (std::uint64_t step = 0; step < rails.steps(); ++step) {
        const Bits both = rails.at(step);
        outputs.value.push_back(both.slice(0, width));
        outputs.care.push_back(both.slice(0, width) | both.slice(width, width));
    }
    return outputs;
}

Pattern Analysis::pattern(const Test& test, const Trace& explained, std::uint64_t budget, const Deadline& deadline,
                          const Bits& held) const {
    const Interface& interface = design_.interface;
    const std::size_t width = interface.input_width();
    const std::uint64_t opening = opens_with_reset(test, interface) ? interface.opening_steps() : 0;
    const Trace inputs = inputs_of(test, width);
    Demands demands{inputs, Trace(width), lifter_.values(inputs)};
    for (std::uint64_t step = 0; step < demands.inputs.steps(); ++step) {
        Bits pinned = held.any() ? held : Bits(width);
        for (const Reset& reset : interface.resets) {
            if (step < opening) pinned.set(reset.offset, true);
        }
        demands.pinned.push_back(pinned);

        Bits wanted(demands.watched.width());
        wanted.assign(0, explained.at(step));
        wanted.assign(explained.width(), explained.at(step));
        for (std::size_t first = 2 * explained.width(), i = first; i < wanted.width(); ++i)
            wanted.set(i, design_.binds(design_.assumptions[i - first], step));
        demands.watched.set(step, demands.watched.at(step) & wanted);
    }
    Lifted lifted = lifter_.lift(demands, budget, deadline);
    return {{std::move(demands.inputs), std::move(lifted.used)}, lifted.minimal};
}

}  // namespace hilt::neighborhood
