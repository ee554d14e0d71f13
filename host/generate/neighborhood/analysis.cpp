#include "host/generate/neighborhood/analysis.hpp"

#include "hil/core/opening.hpp"
#include "host/engine/graph/rails.hpp"
#include "host/model/vectors/cycle.hpp"

namespace hilt::neighborhood {
namespace {

constexpr std::uint64_t total_work = 4'000'000'000;

Lifter lifter_for(const Design& design, Analysis::Assumptions assumptions, bool is_masked) {
    const Netlist& netlist = design.netlist;
    std::vector<Lit> watched = netlist.outputs;
    for (const Lit output : netlist.outputs) watched.push_back(!output);
    if (assumptions == Analysis::Assumptions::kept) {
        for (const Assumption& assumption : design.assumptions)
            watched.push_back(netlist.predicates[assumption.predicate]);
    }
    Aig aig = is_masked ? Aig() : netlist.aig;
    const Rails rails =
        is_masked ? Rails(netlist.aig, aig, netlist.input_width, watched) : Rails(aig, netlist.input_width, watched);
    for (Lit& lit : watched) lit = rails.surely(lit);
    return {aig, watched};
}

Trace inputs_of(const Test& test, std::size_t width) {
    const bool is_masked = test.has_unknown_inputs();
    Trace inputs(is_masked ? 2 * width : width);
    for (const Row& row : test.rows) {
        const Bits bits = is_masked ? masked_inputs(row.inputs, row.unknown) : row.inputs;
        for (std::uint64_t i = 0; i < row.repeat; ++i) inputs.push_back(bits);
    }
    return inputs;
}

/// The first `width` bits of each step.
Trace narrowed(Trace trace, std::size_t width) {
    if (trace.width() == width) return trace;
    Trace narrow(width);
    for (std::uint64_t step = 0; step < trace.steps(); ++step) narrow.push_back(trace.at(step).slice(0, width));
    return narrow;
}

}  // namespace

std::uint64_t count_bits(const Trace& trace) {
    std::uint64_t count = 0;
    for (std::uint64_t step = 0; step < trace.steps(); ++step) count += trace.at(step).count();
    return count;
}

std::uint64_t Pattern::used() const {
    return count_bits(inputs.care) - (rests * inputs.care.steps());
}

std::uint64_t share_of_work(const Test& test, std::span<const Test> tests) {
    std::uint64_t steps = 1;
    for (const Test& each : tests) steps += each.steps();
    return (total_work / 2 / tests.size()) + (total_work / 2 / steps * test.steps());
}

Analysis::Analysis(const Design& design, Assumptions assumptions)
    : design_(design), assumptions_(assumptions), lifter_(lifter_for(design, assumptions, false)) {}

const Lifter& Analysis::lifter(const Test& test) const {
    if (!test.has_unknown_inputs()) return lifter_;
    if (!masked_lifter_) masked_lifter_ = lifter_for(design_, assumptions_, true);
    return *masked_lifter_;
}

MaskedTrace Analysis::outputs(const Test& test) const {
    const std::size_t width = design_.interface.output_width();
    const Trace rails = lifter(test).values(inputs_of(test, design_.interface.input_width()));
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
    const std::uint64_t opening = opening_length(test, interface);
    const Bits rests = rest_bits(interface);
    OpeningCount count(interface);
    const Trace inputs = inputs_of(test, width);
    Demands demands{inputs, Trace(inputs.width()), lifter(test).values(inputs)};
    for (std::uint64_t step = 0; step < demands.inputs.steps(); ++step) {
        Bits pinned = held.any() ? held | rests : rests;
        for (const Reset& reset : interface.resets) {
            if (step < opening) pinned.set(reset.offset, true);
        }
        demands.pinned.push_back(inputs.width() == width ? pinned : masked_inputs(pinned, Bits::ones(width)));

        Bits wanted(demands.watched.width());
        wanted.assign(0, explained.at(step));
        wanted.assign(explained.width(), explained.at(step));
        for (std::size_t first = 2 * explained.width(), i = first; i < wanted.width(); ++i)
            wanted.set(i, design_.assumptions[i - first].in_opening || count.is_over());
        count.take(inputs.words(step));
        demands.watched.set(step, demands.watched.at(step) & wanted);
    }
    Lifted lifted = lifter(test).lift(demands, budget, deadline);
    return {{narrowed(std::move(demands.inputs), width), narrowed(std::move(lifted.used), width)},
            lifted.minimal,
            rests.count()};
}

}  // namespace hilt::neighborhood
