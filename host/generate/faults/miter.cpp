#include "host/generate/faults/miter.hpp"

#include <algorithm>
#include <map>

#include "host/engine/prove/sat.hpp"
#include "host/model/design/large_reads.hpp"
#include "host/model/design/test_graph.hpp"

namespace hilt {
namespace {

constexpr int conflict_limit = 2000;

/// Binds the input that selects faults. Only the kind depends on `is_on`, so every other site folds away.
void select(Copier& copy, const FaultyDesign& faulty, const Bits& code, Lit is_on, const Word& pattern) {
    const std::span<const Lit> bits =
        std::span(faulty.design().hardware.aig.inputs()).subspan(faulty.offset(), code.width());
    const std::size_t pattern_start = code.width() - faulty.table().layout.pattern_width;
    for (std::size_t i = 0; i < bits.size(); ++i)
        copy.bind(bits[i], !code[i] ? never : i < FaultLayout::kind_width ? is_on : always);
    for (std::size_t i = 0; i < pattern.size(); ++i) copy.bind(bits[pattern_start + i], pattern[i]);
}

/// The hardware's latches that outputs depend on, and that the fault can reach.
std::vector<bool> reached_latches(const FaultyDesign& faulty, const Bits& code, std::size_t pattern_width) {
    const Netlist& netlist = faulty.design().hardware;
    Aig aig;
    Copier copy(netlist.aig, aig);
    const Lit is_on = aig.add_input();
    Word pattern;
    while (pattern.size() < pattern_width) pattern.push_back(aig.add_input());
    select(copy, faulty, code, is_on, pattern);
    tie_large_reads(netlist, copy, aig);
    copy(netlist.outputs);
    copy.finish();
    std::vector<std::vector<std::uint32_t>> readers(aig.size());
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (node.kind == Aig::Kind::latch) readers[aig.latches()[node.index].next.node()].push_back(i);
        if (node.kind != Aig::Kind::gate) continue;
        readers[node.left.node()].push_back(i);
        readers[node.right.node()].push_back(i);
    }
    std::vector<bool> reached(aig.size());
    for (std::vector<std::uint32_t> pending{is_on.node()}; !pending.empty();) {
        const std::uint32_t node = pending.back();
        pending.pop_back();
        if (!reached[node]) pending.insert(pending.end(), readers[node].begin(), readers[node].end());
        reached[node] = true;
    }
    std::vector<bool> latches;
    for (const Aig::Latch& latch : netlist.aig.latches())
        latches.push_back(copy.image(latch.value) != unset && reached[copy.image(latch.value).node()]);
    return latches;
}

/// The two as one design, whose last input says when to flip.
class Miter {
public:
    Miter(const FaultyDesign& faulty, const FaultAim& aim, bool is_led)
        : faulty_(faulty),
          from_(faulty.design().hardware),
          aig_(design.hardware.aig),
          good_(from_.aig, aig_),
          code_(faulty.code(aim.fault)) {
        design.interface = faulty.design().interface;
        design.interface.inputs.back().width = 1;
        design.predicates = faulty.design().predicates;
        design.assumptions = faulty.design().assumptions;
        design.premises = faulty.design().premises;
        design.may_end_every_test = faulty.design().may_end_every_test;
        design.hardware.input_width = faulty.offset() + 1;
        design.hardware.constants = from_.constants;
        design.hardware.free_inputs = from_.free_inputs;
        good_.copy_inputs(faulty.offset());
        const Lit now = aig_.add_input();
        good_(std::span(from_.aig.inputs()).subspan(from_.input_width));
        design.hardware.first_step = good_(from_.first_step);
        design.hardware.rests = from_.rests;
        design.hardware.levels = good_(from_.levels);
        design.hardware.pause = good_(from_.pause);
        // A flip stands for all of its step, so no move between edges is like a flip in a step with no tick.
        design.hardware.needs_rests = from_.needs_rests || (aim.half && !design.interface.rests().empty());
        select(good_, faulty, Bits(code_.width()), never, {});
        if (aim.half) flip_once(*aim.half, now);
        design.hardware.predicates = good_(from_.predicates);

        const std::vector<bool> reached = reached_latches(faulty, code_, pattern_.size());
        Copier bad = copy_with_fault(reached);
        differs = !equal(aig_, good_(from_.outputs), bad(from_.outputs));
        bad.finish();

        Copier from_same_state = copy_with_fault(std::vector<bool>(reached.size()));
        Word first = from_.outputs;
        for (std::size_t i = 0; i < reached.size(); ++i) {
            if (reached[i]) first.push_back(from_.aig.latches()[i].next);
        }
        diverges = !equal(aig_, good_(first), from_same_state(first));
        Lit lingers = never;
        std::map<std::string, Lit> by_register;
        for (std::size_t i = 0; i < reached.size(); ++i) {
            const Aig::Latch& latch = from_.aig.latches()[i];
            if (!reached[i] || bad.image(latch.value) == unset) continue;
            if (aim.half) lingers = aig_.either(lingers, aig_.differ(good_(latch.next), bad(latch.next)));
            Lit& differs_here = by_register[from_.registers[i].name];
            differs_here = aig_.either(differs_here, aig_.differ(good_(latch.value), bad(latch.value)));
        }
        for (const auto& entry : by_register) spreads.push_back(entry.second);
        // Once a flip has died away there may be another, since the test is then as if it had not been.
        if (aim.half) aig_.set_next(has_flipped_, aig_.both(aig_.either(has_flipped_, flips), lingers));
        good_.finish();

        // Where a lead shows the way to the fault, only its spread is worth following.
        design.hardware.registers.resize(aig_.latches().size(), {.in_memory = true});
        for (std::size_t i = 0; i < reached.size() && !is_led; ++i) {
            const Lit copy = good_.image(from_.aig.latches()[i].value);
            if (copy != unset) design.hardware.registers[aig_.node(copy).index] = from_.registers[i];
        }
    }

    Design design;
    Lit flips = always;
    Lit differs;   ///< An output does.
    Lit diverges;  ///< From one state, an output or a register that matters would.
    Word spreads;  ///< For each register that the fault can reach: it differs.

private:
    void flip_once(const Half& half, Lit now) {
        const Point& point = faulty_.design().table.points[half.condition.point];
        Lit occurs = never;
        pattern_.resize(point.conditions.size());
        for (const Probe& probe : from_.probes) {
            if (probe.point != half.condition.point) continue;
            const Word conditions = good_(probe.conditions);
            const Lit here = aig_.both(good_(probe.enable), shows(aig_, half, point.tree, conditions));
            pattern_ = occurs == never ? conditions : chosen(aig_, here, conditions, pattern_);
            occurs = aig_.either(occurs, here);
        }
        has_flipped_ = aig_.add_latch(false);
        flips = aig_.all(Word{occurs, now, !has_flipped_});
    }

    Copier copy_with_fault(const std::vector<bool>& own_latches) {
        Copier bad(from_.aig, aig_);
        for (const Lit input : from_.aig.inputs()) bad.bind(input, good_(input));
        select(bad, faulty_, code_, flips, pattern_);
        for (std::size_t i = 0; i < own_latches.size(); ++i) {
            if (!own_latches[i]) bad.bind(from_.aig.latches()[i].value, good_(from_.aig.latches()[i].value));
        }
        separate_large_reads(from_, good_, bad, own_latches, aig_);
        design.hardware.free_inputs.resize(aig_.inputs().size() - design.hardware.input_width);
        return bad;
    }

    const FaultyDesign& faulty_;
    const Netlist& from_;
    Aig& aig_;
    Copier good_;
    Bits code_;
    Word pattern_;
    Lit has_flipped_;
};

Sequence sequence_of(const Lead& lead, std::size_t width) {
    Sequence sequence;
    for (const Row& row : lead.test->rows) {
        Bits inputs(width);
        inputs.assign(0, row.inputs);
        sequence.append(inputs, row.repeat);
    }
    if (!lead.step) return sequence;
    Sequence flipping = sequence.slice(0, *lead.step);
    Bits inputs = sequence.slice(*lead.step, *lead.step + 1).holds().front().inputs;
    inputs.set(width - 1, true);
    flipping.append(inputs);
    flipping.append(sequence.slice(*lead.step + 1, sequence.steps()));
    return flipping;
}

}  // namespace

SearchSettings pass_settings(const SearchSettings& whole, int pass) {
    const bool only_simulates = pass < 2 || pass % 2 == 1;
    const int effort = pass < 2 ? pass : only_simulates ? (pass + 1) / 2 : (pass / 2) - 1;
    return {whole.seed + static_cast<std::uint64_t>(pass), whole.deadline, 1, effort, only_simulates};
}

Exposure expose(const FaultyDesign& faulty, const FaultAim& aim, const std::vector<Lead>& leads,
                const SearchSettings& settings) {
    const Miter miter(faulty, aim, aim.half && !leads.empty());
    const Design& design = miter.design;
    if (miter.differs == never ||
        Sat(design.hardware.aig, settings.deadline).solve(miter.diverges, conflict_limit) == Answer::no)
        return {.finding = {ProofMethod::combinational},
                .reaches_no_output = miter.differs == never && miter.flips != never};

    Guidance guidance{.landmarks = miter.spreads, .proves_opening = true};
    if (aim.half) guidance.landmarks.push_back(miter.flips);
    for (const Lead& lead : leads) guidance.leads.push_back(sequence_of(lead, design.hardware.input_width));
    const Reached reached = reach(design, {{miter.differs}}, "", settings, guidance).front();
    Exposure exposure{.finding = reached.finding, .was_cut = reached.was_cut, .needs_unknown = reached.needs_unknown};
    if (!reached.way) return exposure;

    TestGraph graph(design, {miter.flips});
    const Lit flips = graph.goal(miter.flips).surely;
    Simulator simulator(graph.aig(), std::span(&flips, 1));
    for (Player player(simulator, std::span(&*reached.way, 1)); player.next() != 0;) {
        if (simulator.in_lane(0, flips)) exposure.flipped_step = player.step();
    }
    exposure.test.emplace();
    for (const Row& row : graph.to_test("", *reached.way).rows)
        exposure.test->append({row.inputs.slice(0, faulty.offset()), row.expected, row.repeat});
    return exposure;
}

}  // namespace hilt
