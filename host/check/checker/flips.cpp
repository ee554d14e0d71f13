#include "host/check/checker/flips.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <stdexcept>
#include <utility>

#include "host/check/checker/simulation.hpp"
#include "host/model/design/large_memories.hpp"

namespace hilt::check {
namespace {

/// The value of the fault input that flips the decision's outcome where its conditions are `pattern`.
Bits selector(const Design& faulty, PointId point, const Bits& pattern) {
    constexpr std::uint64_t flip_kind = 6;  // As in host/frontend/verilog/probes/templates/faults.sv.in.
    const FaultTable& table = faulty.table.faults.value();
    const FaultLayout& layout = table.layout;
    const std::optional<std::uint64_t> key = table.decisions.at(point).key;
    if (!key) return Bits(layout.width());
    Bits bits(layout.width(), flip_kind);
    bits.assign(FaultLayout::kind_width + layout.index_width, Bits(layout.key_width, *key));
    bits.assign(layout.width() - layout.pattern_width, pattern);
    return bits;
}

/// The lanes in which a checked output surely differs from that of lane 0. Flip `i` is in lane `i + 1`.
std::uint64_t observed_lanes(const Design& faulty, const StoredTest& test, std::span<const Flip> flips) {
    const Port& fault = faulty.interface.inputs.back();
    const std::uint64_t all = ((std::uint64_t{1} << flips.size()) - 1) << 1U;
    Simulation simulation(faulty.netlist, Simulation::Lanes::apart);
    std::uint64_t observed = 0;
    std::uint64_t step = 0;
    for (const Row& row : test.rows()) {
        if (observed == all) break;
        simulation.apply(row.known_inputs());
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

/// One step of a machine, as logic in another graph: the value of each of its literals, from its inputs and its state.
class StepLogic {
public:
    /// Gives an input another value, from those of the nodes before it.
    using Late = std::map<std::uint32_t, std::function<Lit(const StepLogic&)>>;

    StepLogic(const Aig& machine, const std::vector<Lit>& inputs, const std::vector<Lit>& state, Aig& graph,
              const Late& late = {}) {
        for (std::uint32_t i = 1; i < machine.size(); ++i) {
            if (const auto found = late.find(i); found != late.end()) {
                values_.push_back(found->second(*this));
                continue;
            }
            const auto& [kind, index, left, right] = machine.node(Lit::of(i));
            values_.push_back(kind == Aig::Kind::gate ? graph.both((*this)[left], (*this)[right])
                                                      : (kind == Aig::Kind::input ? inputs : state)[index]);
        }
    }

    Lit operator[](Lit lit) const { return values_[lit.node()] ^ lit.negated(); }
    std::vector<Lit> operator[](std::vector<Lit> lits) const {
        for (Lit& lit : lits) lit = (*this)[lit];
        return lits;
    }

private:
    std::vector<Lit> values_{never};  ///< By node.
};

/// The copy reads a large memory's word as the design does only if they share that memory and the address.
StepLogic::Late reads_of_copy(const Netlist& machine, const StepLogic& plain, const std::set<std::string>& own,
                              Netlist& pair) {
    StepLogic::Late late;
    const LargeMemories& large = large_memories_of(machine);
    for (const LargeMemories::Read& read : large.reads) {
        const Lit is_own = Lit::constant(own.contains(large.memories[read.memory].name));
        for (const Lit bit : read.data) {
            pair.free_inputs.emplace_back();
            late[bit.node()] = [&, bit, is_own, other = pair.aig.add_input()](const StepLogic& copy) {
                Lit is_apart = is_own;
                for (const Lit line : read.index)
                    is_apart = pair.aig.either(is_apart, pair.aig.differ(plain[line], copy[line]));
                return pair.aig.choose(is_apart, other, plain[bit]);
            };
        }
    }
    return late;
}

/// selector(), for conditions that are logic. It has no kind, and so does nothing, unless the probe is enabled.
std::vector<Lit> selector_for(const Design& faulty, PointId point, const Probe& probe) {
    const Bits code = selector(faulty, point, Bits());
    std::vector<Lit> bits(code.width(), never);
    for (std::size_t i = 0; i < bits.size(); ++i) {
        if (code[i]) bits[i] = i < FaultLayout::kind_width ? probe.enable : always;
    }
    const auto pattern = std::span(bits).last(faulty.table.faults->layout.pattern_width);
    std::copy_n(probe.conditions.begin(), std::min(pattern.size(), probe.conditions.size()), pattern.begin());
    return bits;
}

const Probe& only_probe(const Design& faulty, PointId point) {
    const std::vector<Probe>& probes = faulty.hardware.probes;
    if (!faulty.table.faults->decisions.at(point).key || !faulty.table.points[point].blind_spot.empty() ||
        std::ranges::count(probes, point, &Probe::point) != 1)
        throw std::out_of_range("the executions of its decision cannot be flipped one by one");
    return *std::ranges::find(probes, point, &Probe::point);
}

}  // namespace

// One machine takes two steps side by side: as it is, and with the fault's input set and some of its state replaced.
Twins twins_of(const Design& faulty, PointId point, const std::set<std::string>& own_registers) {
    const Probe& decision = only_probe(faulty, point);
    const Netlist& machine = faulty.hardware;
    const std::vector<Aig::Latch>& latches = machine.aig.latches();
    const std::size_t fault = faulty.interface.inputs.back().offset;

    Netlist pair{.input_width = fault + 1, .free_inputs = machine.free_inputs};
    const auto add_register = [&](Register named, bool initial) {
        pair.registers.push_back(std::move(named));
        return pair.aig.add_latch(initial);
    };
    std::vector<Lit> inputs(machine.aig.inputs().size(), never);
    for (Lit& input : std::span(inputs).first(fault)) input = pair.aig.add_input();
    const Lit is_asked = pair.aig.add_input();
    for (Lit& input : std::span(inputs).subspan(machine.input_width)) input = pair.aig.add_input();
    std::vector<Lit> state(latches.size());
    for (std::size_t i = 0; i < state.size(); ++i) state[i] = add_register(machine.registers[i], latches[i].initial);
    const Lit is_past = add_register({"'"}, false);

    const StepLogic plain(machine.aig, inputs, state, pair.aig);
    Twins twins{.probe = {.enable = pair.aig.both(plain[decision.enable], pair.aig.both(is_asked, !is_past)),
                          .conditions = plain[decision.conditions]}};
    pair.aig.set_next(is_past, pair.aig.either(is_past, twins.probe.enable));
    pair.predicates = plain[machine.predicates];
    pair.first_step = plain[machine.first_step];
    pair.pause = plain[machine.pause];
    pair.needs_rests = machine.needs_rests;

    std::ranges::copy(selector_for(faulty, point, twins.probe), std::span(inputs).subspan(fault).begin());
    for (std::size_t i = 0; i < state.size(); ++i) {
        const std::string& name = machine.registers[i].name;
        if (own_registers.contains(name)) state[i] = add_register({name + "'"}, latches[i].initial);
    }
    const StepLogic flipped(machine.aig, inputs, state, pair.aig, reads_of_copy(machine, plain, own_registers, pair));
    const auto compare = [&](Lit lit) {
        twins.differs = pair.aig.either(twins.differs, pair.aig.differ(plain[lit], flipped[lit]));
    };
    std::ranges::for_each(machine.outputs, compare);
    for (const Aig::Latch& latch : latches) {
        pair.aig.set_next(plain[latch.value], plain[latch.next]);
        if (flipped[latch.value] == plain[latch.value]) {
            compare(latch.next);
        } else {
            pair.aig.set_next(flipped[latch.value], flipped[latch.next]);
        }
    }

    twins.design.hardware = std::move(pair);
    twins.design.interface = faulty.interface;
    twins.design.interface.inputs.back() = {"'", 1, fault};
    twins.design.premises = faulty.premises;
    twins.design.predicates = faulty.predicates;
    twins.design.assumptions = faulty.assumptions;
    return twins;
}

std::vector<Flip> unobserved(const Design& faulty, const StoredTest& test, std::span<const Flip> flips) {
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
