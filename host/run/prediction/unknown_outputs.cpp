#include "host/run/prediction/unknown_outputs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/model/design/large_memories.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t work_for_each_step = 2000;
/// A test that has failed gets this much more, to list further mismatches.
constexpr std::uint64_t work_after_failure = 50'000'000;
constexpr int conflicts_for_a_bit = 20'000;

struct Advice {
    std::string source;
    std::string cure;
};

Advice advice_for(const Design& design, std::size_t input) {
    const Netlist& netlist = design.netlist;
    if (input < netlist.input_width) {
        const Port& port = *std::prev(std::ranges::upper_bound(design.interface.inputs, input, {}, &Port::offset));
        return {fmt::format("the input '{}', which the test leaves unknown", port.name),
                "give the input a value, or leave the output unchecked there"};
    }
    const Lit lit = input < netlist.aig.inputs().size() ? netlist.aig.inputs()[input] : unset;
    const std::string_view premise = R"(state power-up = "zero" (--power-up zero) if the hardware starts at zero)";
    const auto found = std::ranges::find(netlist.registers, lit, &Register::power_up);
    const LargeMemories& large = large_memories_of(netlist);
    for (const LargeMemories::Read& read : large.reads) {
        if (std::ranges::count(read.data, lit) == 0) continue;
        return {fmt::format("a word of the memory '{}' that nothing has written, or from an access whose address or "
                            "enable is unknown, which hilt follows no further in so large a memory",
                            large.memories[read.memory].name),
                fmt::format("write it at a known address before it is read, or {}", premise)};
    }
    if (found == netlist.registers.end()) {
        return {"a net that nothing drives, or a value that the design leaves x",
                "make the design define those bits, or leave them unchecked"};
    }
    if (found->in_memory) {
        return {fmt::format("a word of the memory '{}' that has no initial value, and that nothing has written",
                            found->name),
                fmt::format("write or reset it before it is read, or {}", premise)};
    }
    return {fmt::format("the register '{}', which has no initial value, and which nothing has reset", found->name),
            fmt::format("reset it, or {}", premise)};
}

/// The first step with a bit, the one after the last, and all the bits.
struct AskedSteps {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    Bits outputs;
};

AskedSteps steps_in(const Trace& asked) {
    AskedSteps steps{.outputs = Bits(asked.width())};
    for (std::uint64_t step = 0; step < asked.steps(); ++step) {
        if (std::ranges::all_of(asked.words(step), [](std::uint64_t word) { return word == 0; })) continue;
        steps.outputs = steps.outputs | asked.at(step);
        if (std::exchange(steps.end, step + 1) == 0) steps.first = step;
    }
    return steps;
}

}  // namespace

SymbolicSimulator& UnknownOutputs::simulator_for(const Bits& outputs) {
    if (simulator_ && simulated_ == outputs) return *simulator_;
    std::vector<Lit> roots;
    for (std::size_t bit = 0; bit < outputs.width(); ++bit) {
        if (outputs[bit]) roots.push_back(design_.netlist.outputs[bit]);
    }
    simulated_ = outputs;
    return simulator_.emplace(design_.netlist, roots);
}

Bits UnknownOutputs::settle_step(std::uint64_t step, const Bits& asked, Resolution& resolution) {
    Bits known(asked.width());
    bool has_failed = false;
    for (std::size_t bit = 0; bit < asked.width(); ++bit) {
        if (!asked[bit]) continue;
        const bool may_solve = failed_steps_ == 0 && !has_failed && simulator_->work() <= most_work_;
        const Lit output = design_.netlist.outputs[bit];
        const Answer differs = simulator_->can_differ(output, may_solve ? conflicts_for_a_bit : 0);
        known.set(bit, differs == Answer::no);
        if (differs != Answer::yes) continue;
        has_failed = true;
        if (failed_steps_ < listed_mismatches) resolution.sources[{step, bit}] = {simulator_->source(output)};
    }
    resolution.known.set(step, resolution.known.at(step) | known);
    if (!has_failed) return asked ^ known;
    ++failed_steps_;
    most_work_ = std::min(most_work_, simulator_->work() + work_after_failure);
    resolution.unknown.set(step, asked ^ known);
    return Bits(asked.width());
}

void UnknownOutputs::simulate(const Test& test, std::uint64_t end, Trace& open, Resolution& resolution) {
    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        for (const std::uint64_t stop = std::min(step + row.repeat, end); step < stop; ++step) {
            if (simulator_->work() > most_work_ || simulator_->is_full()) return;
            simulator_->evaluate(row);
            if (const Bits bits = open.at(step); bits.any()) open.set(step, settle_step(step, bits, resolution));
            simulator_->advance();
        }
    }
}

Resolution UnknownOutputs::resolve(const Test& test, Trace asked, std::uint64_t work) {
    using enum SymbolicSimulator::Memory;
    Resolution resolution{Trace(asked.width(), asked.steps()), Trace(asked.width(), asked.steps())};
    AskedSteps left = steps_in(asked);
    if (left.end == 0) return resolution;
    SymbolicSimulator& simulator = simulator_for(left.outputs);
    failed_steps_ = 0;
    for (const SymbolicSimulator::Memory memory : {one_step, all_steps}) {
        simulator.restart(memory);
        most_work_ = work + (work_for_each_step * left.end);
        // If the first question is out of reach, a few steps still show which registers stay unknown.
        if (left.first > most_work_ / simulator.cost()) most_work_ = std::min(most_work_, work_after_failure);
        simulate(test, left.end, asked, resolution);
        left = steps_in(asked);
        if (failed_steps_ != 0 || left.end == 0) return resolution;
    }
    const Bits bits = asked.at(left.first);
    std::size_t bit = 0;
    while (!bits[bit]) ++bit;
    resolution.unknown.set(left.first, bits);
    resolution.sources[{left.first, bit}] = {simulator.likely_source(design_.netlist.outputs[bit]), false};
    return resolution;
}

void UnknownOutputs::explain(Mismatch& mismatch, const Resolution::Sources& sources) const {
    const Port& port = port_of(mismatch, design_.interface);
    Resolution::Source source{design_.netlist.aig.inputs().size(), false};
    for (std::size_t bit = mismatch.unknown.width(); bit-- > 0;) {
        const auto found = sources.find({mismatch.step, port.offset + bit});
        if (mismatch.unknown[bit] && found != sources.end()) source = found->second;
    }
    const Advice advice = advice_for(design_, source.input);
    mismatch.cure = advice.cure;
    if (source.is_certain) {
        mismatch.cause = "the unknown value comes from " + advice.source;
        return;
    }
    mismatch.cause = "the solver gave up before it had shown that the unknown bits have one value";
    if (source.input < design_.netlist.aig.inputs().size()) mismatch.cause += "; they may come from " + advice.source;
}

}  // namespace hilt
