#include "host/generate/certificates/twins.hpp"

#include <algorithm>

#include "host/generate/faults/faulty_design.hpp"
#include "host/model/design/large_reads.hpp"

namespace hilt::certificates {
namespace {

void select_flip(Copier& copy, const Design& faulty, PointId point, Lit flips, const Word& conditions) {
    const FaultTable& table = faulty.table.faults.value();
    const FaultLayout& layout = table.layout;
    Word code;
    for (const Lit bit : constant_word(static_cast<std::uint64_t>(Fault::Kind::flipped), FaultLayout::kind_width))
        code.push_back(bit == always ? flips : never);
    for (const Word& part :
         {Word(layout.index_width), constant_word(table.decisions[point].key.value(), layout.key_width),
          resized(conditions, layout.pattern_width, false)})
        code.insert(code.end(), part.begin(), part.end());
    for (std::size_t i = 0; i < code.size(); ++i)
        copy.bind(faulty.hardware.aig.inputs()[faulty.interface.inputs.back().offset + i], code[i]);
}

/// Adds to `spread` the shared registers whose next values are other logic in the copy.
Twins build(const Design& faulty, const Half& half, const std::set<std::string>& own, std::set<std::string>& spread) {
    const Netlist& from = faulty.hardware;
    Twins twins{{.interface = faulty.interface,
                 .premises = faulty.premises,
                 .predicates = faulty.predicates,
                 .assumptions = faulty.assumptions},
                own};
    Netlist& netlist = twins.design.hardware;
    Aig& aig = netlist.aig;
    Interface& interface = twins.design.interface;
    const std::size_t offset = interface.inputs.back().offset;
    interface.inputs.back() = {"'", 1, offset};
    netlist.input_width = offset + 1;

    Copier good(from.aig, aig);
    good.copy_inputs(offset);
    const Lit now = aig.add_input();
    for (std::size_t i = offset; i < from.aig.inputs().size(); ++i)
        good.bind(from.aig.inputs()[i], i < from.input_width ? never : aig.add_input());
    for (const Aig::Latch& latch : from.aig.latches()) good(latch.value);
    good.finish();
    netlist.predicates = good(from.predicates);
    netlist.free_inputs = from.free_inputs;
    netlist.first_step = good(from.first_step);
    netlist.pause = good(from.pause);
    netlist.needs_rests = from.needs_rests;
    netlist.registers = from.registers;
    netlist.registers.push_back({"'"});
    const Lit is_past = aig.add_latch(false);

    const PointId point = half.condition.point;
    const auto probe = std::ranges::find(from.probes, point, &Probe::point);
    if (probe == from.probes.end())
        throw std::logic_error("a decision that is never executed has a proof about outputs");
    const Word conditions = good(probe->conditions);
    const Lit flips = aig.all(
        Word{good(probe->enable), shows(aig, half, faulty.table.points[point].tree, conditions), now, !is_past});
    aig.set_next(is_past, aig.either(is_past, flips));

    Copier bad(from.aig, aig);
    for (const Lit input : from.aig.inputs()) bad.bind(input, good(input));
    select_flip(bad, faulty, point, flips, conditions);
    std::vector<bool> own_latches;
    for (std::size_t i = 0; i < from.registers.size(); ++i) {
        const Lit latch = from.aig.latches()[i].value;
        own_latches.push_back(own.contains(from.registers[i].name));
        if (own_latches.back()) {
            bad(latch);
            netlist.registers.push_back({from.registers[i].name + "'"});
        } else {
            bad.bind(latch, good(latch));
        }
    }
    separate_large_reads(from, good, bad, own_latches, aig);
    netlist.free_inputs.resize(aig.inputs().size() - netlist.input_width);
    bad.finish();
    Word watched = from.outputs;
    for (std::size_t i = 0; i < from.registers.size(); ++i) {
        const Lit next = from.aig.latches()[i].next;
        if (own.contains(from.registers[i].name) || good(next) == bad(next)) continue;
        watched.push_back(next);
        spread.insert(from.registers[i].name);
    }
    const Word expected = good(watched);
    twins.differs = !equal(aig, expected, bad(watched));
    netlist.outputs = {twins.differs};
    return twins;
}

}  // namespace

Twins twins_of(const Design& faulty, const Half& half, Reach reach) {
    const Netlist& netlist = faulty.hardware;
    std::set<std::string> shared;
    if (reach == Reach::past_the_outputs) {
        const std::vector<bool> cone = netlist.aig.cone(netlist.outputs);
        for (std::size_t i = 0; i < netlist.registers.size(); ++i) {
            if (cone[netlist.aig.latches()[i].value.node()]) shared.insert(netlist.registers[i].name);
        }
    }
    for (std::set<std::string> own;;) {
        std::set<std::string> spread;
        Twins twins = build(faulty, half, own, spread);
        std::erase_if(spread, [&](const std::string& name) { return shared.contains(name); });
        if (spread.empty()) return twins;
        own.merge(spread);
    }
}

}  // namespace hilt::certificates
