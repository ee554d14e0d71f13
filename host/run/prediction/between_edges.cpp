#include "host/run/prediction/between_edges.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "host/engine/graph/copier.hpp"
#include "host/engine/graph/words.hpp"

namespace hilt {
namespace {

/// Leaves of the netlist, each as the literal that is true.
using Fixed = Word;

/// The next state of a design's own registers, in steps of which something is known.
class NextStates {
public:
    explicit NextStates(const Netlist& netlist) : netlist_(netlist) {
        const Aig& from = netlist.aig;
        leaves_ = from.inputs();
        for (std::size_t i = 0; i < from.latches().size(); ++i) {
            leaves_.push_back(from.latches()[i].value);
            if (!netlist.registers[i].name.empty()) own_.push_back(i);
        }
        while (aig_.inputs().size() < leaves_.size()) aig_.add_input();
    }

    Word next(const Fixed& fixed) {
        Copier copy(netlist_.aig, aig_);
        for (std::size_t i = 0; i < leaves_.size(); ++i) copy.bind(leaves_[i], aig_.inputs()[i]);
        for (const Lit lit : fixed) copy.bind(lit, always ^ lit.negated());
        Word values;
        for (const std::size_t i : own_) values.push_back(copy(netlist_.aig.latches()[i].next));
        return values;
    }

    /// The design's inputs that these values depend on.
    [[nodiscard]] Bits inputs_of(const Word& values) const {
        const std::vector<bool> cone = aig_.cone(values);
        Bits read(netlist_.input_width);
        for (std::size_t i = 0; i < read.width(); ++i) read.set(i, cone[aig_.inputs()[i].node()]);
        return read;
    }

    [[nodiscard]] bool keeps_state(const Word& values) const {
        return std::ranges::equal(values, own_, {}, {},
                                  [&](std::size_t i) { return aig_.inputs()[netlist_.aig.inputs().size() + i]; });
    }

private:
    const Netlist& netlist_;
    Aig aig_;
    Word leaves_;                   ///< The netlist's inputs and latches, which `aig_` has as inputs.
    std::vector<std::size_t> own_;  ///< The latches that are registers of the source.
};

Fixed with(Fixed fixed, Lit more) {
    if (!more.is_constant()) fixed.push_back(more);
    return fixed;
}

bool ignores_pulse(const Netlist& netlist, std::size_t rest, const Bits& inputs) {
    Fixed fixed;
    for (std::size_t i = 0; i < inputs.width(); ++i) {
        if (i != rest) fixed.push_back(netlist.aig.inputs()[i].is(inputs[i]));
    }
    NextStates states(netlist);
    const Lit rests = netlist.aig.inputs()[rest];
    return states.next(with(fixed, rests)) == states.next(with(fixed, !rests));
}

}  // namespace

BetweenEdges between_edges(const Design& design) {
    const Interface& interface = design.interface;
    if (interface.clocks.size() != 1 || !interface.clocks.front().rest) return BetweenEdges::unknown(interface);
    const Clock& clock = interface.clocks.front();
    const Netlist& netlist = design.netlist;
    const Lit rests = netlist.aig.inputs()[*clock.rest];
    NextStates states(netlist);

    BetweenEdges between{states.inputs_of(states.next({rests})), Bits(interface.input_width())};
    Fixed released = with({rests}, !netlist.first_step);
    for (const Reset& reset : interface.resets)
        released.push_back(netlist.aig.inputs()[reset.offset].is(!reset.active_high));
    between.needs_reset = states.keeps_state(states.next(released));
    if (!clock.is_toggled) {
        between.ignores_pulse = std::bind_front(ignores_pulse, std::cref(netlist), *clock.rest);
        return between;
    }

    const Lit is_active = netlist.levels.front().is(clock.rising);
    const Word returned = states.next(with({!rests}, is_active));
    if (returned == states.next(with({rests}, is_active))) return between;
    between.held = between.acting | states.inputs_of(returned);
    return between;
}

}  // namespace hilt
