#include "host/run/unknown_outputs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/oracle/judge.hpp"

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
    const auto found = std::ranges::find(netlist.registers, lit, &Register::power_up);
    if (found == netlist.registers.end()) {
        return {"a net that nothing drives, or a value that the design leaves x",
                "make the design define those bits, or leave them unchecked"};
    }
    const std::string_view premise = R"(state power-up = "zero" (--power-up zero) if the hardware starts at zero)";
    if (found->in_memory) {
        return {fmt::format("a word of the memory '{}' that has no initial value, and that nothing has written",
                            found->name),
                fmt::format("write or reset it before it is read, or {}", premise)};
    }
    return {fmt::format("the register '{}', which has no initial value, and which nothing has reset", found->name),
            fmt::format("reset it, or {}", premise)};
}

/// Fails the first bits that were asked about from a step on, for want of work to settle them.
void give_up(const SymbolicSimulator& simulator, const Netlist& netlist, const Trace& asked, std::uint64_t step,
             Resolution& resolution) {
    while (!asked.at(step).any()) ++step;
    const Bits bits = asked.at(step);
    resolution.unknown.set(step, bits);
    std::size_t first = 0;
    while (!bits[first]) ++first;
    const std::size_t source = simulator.likely_source(netlist.outputs[first]);
    resolution.sources[{step, first}] = {source, false};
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

void UnknownOutputs::settle_step(std::uint64_t step, const Bits& asked, Resolution& resolution) {
    Bits known(asked.width());
    Bits unknown(asked.width());
    for (std::size_t bit = 0; bit < asked.width(); ++bit) {
        if (!asked[bit]) continue;
        const bool has_failed = failed_steps_ != 0 || unknown.any();
        const Lit output = design_.netlist.outputs[bit];
        const Answer differs = simulator_->can_differ(output, has_failed ? 0 : conflicts_for_a_bit);
        known.set(bit, differs == Answer::no);
        if (differs == Answer::no || (differs == Answer::unknown && has_failed)) continue;
        unknown.set(bit, true);
        if (failed_steps_ < listed_mismatches)
            resolution.sources[{step, bit}] = {simulator_->source(output), differs == Answer::yes};
    }
    resolution.known.set(step, known);
    resolution.unknown.set(step, unknown);
    if (unknown.any()) ++failed_steps_;
}

Resolution UnknownOutputs::resolve(const Test& test, const Trace& asked, std::uint64_t work) {
    Resolution resolution{Trace(asked.width(), asked.steps()), Trace(asked.width(), asked.steps())};
    Bits outputs(asked.width());
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    for (std::uint64_t step = 0; step < asked.steps(); ++step) {
        if (std::ranges::all_of(asked.words(step), [](std::uint64_t word) { return word == 0; })) continue;
        outputs = outputs | asked.at(step);
        if (std::exchange(end, step + 1) == 0) first = step;
    }
    if (end == 0) return resolution;
    SymbolicSimulator& simulator = simulator_for(outputs);
    simulator.restart();
    failed_steps_ = 0;
    work += work_for_each_step * end;
    // If the first question is out of reach, a few steps still show which registers the opening leaves unknown.
    if (first > work / simulator.cost()) work = std::min(work, work_after_failure);

    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        for (const std::uint64_t stop = std::min(step + row.repeat, end); step < stop; ++step) {
            if (simulator.work() > work) {
                if (failed_steps_ == 0) give_up(simulator, design_.netlist, asked, step, resolution);
                return resolution;
            }
            simulator.evaluate(row);
            if (const Bits bits = asked.at(step); bits.any()) settle_step(step, bits, resolution);
            if (failed_steps_ != 0) work = std::min(work, simulator.work() + work_after_failure);
            simulator.advance();
        }
    }
    return resolution;
}

void UnknownOutputs::explain(Mismatch& mismatch, const Resolution::Sources& sources) const {
    const Port& port = *std::ranges::find(design_.interface.outputs, mismatch.port, &Port::name);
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
