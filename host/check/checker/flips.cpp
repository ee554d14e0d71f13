#include "host/check/checker/flips.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "host/check/checker/simulation.hpp"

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
    Simulation simulation(faulty.netlist);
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

/// A copy of a graph's gates in another, once its inputs and latches have been given their images.
struct Image {
    explicit Image(const Aig& original) : from(original), lits(original.size()) {}

    Lit operator()(Lit lit) const { return lits[lit.node()] ^ lit.negated(); }
    void copy_gates(Aig& to) {
        for (std::uint32_t i = 1; i < from.size(); ++i) {
            const Aig::Node& node = from.node(Lit::of(i));
            if (node.kind == Aig::Kind::gate) lits[i] = to.both((*this)(node.left), (*this)(node.right));
        }
    }

    const Aig& from;
    std::vector<Lit> lits;  ///< By node.
};

const Probe& only_probe(const Design& faulty, PointId point) {
    const std::vector<Probe>& probes = faulty.hardware.probes;
    if (!faulty.table.faults->decisions.at(point).key || !faulty.table.points[point].blind_spot.empty() ||
        std::ranges::count(probes, point, &Probe::point) != 1)
        throw std::out_of_range("the executions of its decision cannot be flipped one by one");
    return *std::ranges::find(probes, point, &Probe::point);
}

}  // namespace

Twins twins_of(const Design& faulty, PointId point, const std::set<std::string>& own_registers) {
    const Netlist& from = faulty.hardware;
    const Probe& probe = only_probe(faulty, point);
    Twins twins{{.interface = faulty.interface,
                 .premises = faulty.premises,
                 .predicates = faulty.predicates,
                 .assumptions = faulty.assumptions}};
    Netlist& netlist = twins.design.hardware;
    Aig& aig = netlist.aig;
    Interface& interface = twins.design.interface;
    const std::size_t offset = interface.inputs.back().offset;
    interface.inputs.back() = {"'", 1, offset};
    netlist.input_width = offset + 1;

    Image good(from.aig);
    for (std::size_t i = 0; i < from.aig.inputs().size(); ++i) {
        if (i <= offset || i >= from.input_width) good.lits[from.aig.inputs()[i].node()] = aig.add_input();
    }
    const Lit now = std::exchange(good.lits[from.aig.inputs()[offset].node()], never);
    for (const Aig::Latch& latch : from.aig.latches()) good.lits[latch.value.node()] = aig.add_latch(latch.initial);
    good.copy_gates(aig);
    for (const Lit lit : from.predicates) netlist.predicates.push_back(good(lit));
    netlist.free_inputs = from.free_inputs;
    netlist.first_step = good(from.first_step);
    netlist.registers = from.registers;
    netlist.registers.push_back({"'"});
    const Lit is_past = aig.add_latch(false);
    twins.probe.enable = aig.both(good(probe.enable), aig.both(now, !is_past));
    for (const Lit lit : probe.conditions) twins.probe.conditions.push_back(good(lit));
    aig.set_next(is_past, aig.either(is_past, twins.probe.enable));

    Image bad = good;
    const Bits code = selector(faulty, point, Bits());
    const std::size_t pattern = code.width() - faulty.table.faults->layout.pattern_width;
    for (std::size_t i = 0; i < code.width(); ++i) {
        Lit& bit = bad.lits[from.aig.inputs()[offset + i].node()];
        if (code[i]) bit = i < FaultLayout::kind_width ? twins.probe.enable : always;
        if (i >= pattern && i - pattern < probe.conditions.size()) bit = twins.probe.conditions[i - pattern];
    }
    for (std::size_t i = 0; i < from.registers.size(); ++i) {
        if (!own_registers.contains(from.registers[i].name)) continue;
        bad.lits[from.aig.latches()[i].value.node()] = aig.add_latch(from.aig.latches()[i].initial);
        netlist.registers.push_back({from.registers[i].name + "'"});
    }
    bad.copy_gates(aig);
    std::vector<Lit> watched = from.outputs;
    for (const Aig::Latch& latch : from.aig.latches()) {
        aig.set_next(bad(latch.value), bad(latch.next));
        aig.set_next(good(latch.value), good(latch.next));
        if (bad(latch.value) == good(latch.value)) watched.push_back(latch.next);
    }
    for (const Lit lit : watched) twins.differs = aig.either(twins.differs, aig.differ(good(lit), bad(lit)));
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
