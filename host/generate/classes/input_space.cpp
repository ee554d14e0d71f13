#include "host/generate/classes/input_space.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/model/text/names.hpp"

namespace hilt {
namespace {

/// Marks the nodes that a register, an unknown bit, or one of `also` can reach.
std::vector<bool> beyond_inputs(const Netlist& netlist, const std::vector<Reset>& also) {
    const Aig& aig = netlist.aig;
    std::vector<bool> marked(aig.size());
    for (const Reset& reset : also) marked[aig.inputs()[reset.offset].node()] = true;
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (node.kind == Aig::Kind::gate) {
            marked[i] = marked[node.left.node()] || marked[node.right.node()];
        } else if (node.kind == Aig::Kind::latch || node.index >= netlist.input_width) {
            marked[i] = true;
        }
    }
    return marked;
}

std::vector<Proposition> given_propositions(const Design& design) {
    const std::vector<bool> unfit = beyond_inputs(design.netlist, {});
    std::vector<Proposition> propositions;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        const Predicate& given = design.predicates[i];
        if (given.role != Predicate::Role::proposition) continue;
        Proposition proposition{given.name, given.text, std::nullopt, design.netlist.predicates[i]};
        if (unfit[proposition.holds.node()]) {
            throw input_error("needs-state"_name, given.place,
                              fmt::format("the inputs alone do not decide '{}'", given.name),
                              "look for an index out of range, a division by zero, an x, or a function that reads a "
                              "register");
        }
        if (!given.parent.empty()) {
            proposition.parent = static_cast<std::size_t>(std::ranges::find(names, given.parent) - names.begin());
            if (proposition.parent == names.size()) {
                throw input_error(
                    "unknown-parent"_name, given.place,
                    fmt::format("'{}' refines '{}', which is no earlier proposition", given.name, given.parent),
                    did_you_mean(given.parent, names, "list a proposition before those that refine it"));
            }
        }
        names.push_back(given.name);
        propositions.push_back(std::move(proposition));
    }
    return propositions;
}

std::vector<Proposition> own_conditions(const Design& design) {
    const std::vector<bool> unfit = beyond_inputs(design.netlist, design.interface.resets);
    std::vector<Probe> probes = design.netlist.probes;
    // A bundle's design has the places of its run, though its points may be in another order.
    std::ranges::stable_sort(
        probes, {}, [&](const Probe& probe) { return std::tie(design.table.points[probe.point].place, probe.point); });
    std::vector<Proposition> propositions;
    std::set<std::uint32_t> taken{never.node()};
    for (const std::size_t rest : design.interface.rests()) taken.insert(design.netlist.aig.inputs()[rest].node());
    for (const Probe& probe : probes) {
        const Point& point = design.table.points[probe.point];
        // A case arm has no conditions, but that it is chosen may be a fact about the inputs.
        const Word lits = point.is_arm() ? Word{probe.enable} : probe.conditions;
        for (std::size_t i = 0; i < lits.size(); ++i) {
            if (unfit[lits[i].node()] || !taken.insert(lits[i].node()).second) continue;
            std::string text = point.is_arm() ? fmt::format("the case arm {} on line {}", point.text, point.place.line)
                                              : point.conditions[i].text;
            if (point.instance != design.interface.top) text += " in " + point.instance;
            propositions.push_back({fmt::format("p{}", propositions.size()), text, std::nullopt, lits[i]});
        }
    }
    return propositions;
}

std::vector<Proposition> propositions_of(const Design& design) {
    std::vector<Proposition> propositions = given_propositions(design);
    if (propositions.empty()) propositions = own_conditions(design);
    if (!propositions.empty()) return propositions;
    throw input_error("no-propositions"_name, design.table.top_place,
                      fmt::format("no condition of '{}' depends on its inputs alone", design.interface.top),
                      "give propositions, as in --proposition 'small: size < 16'");
}

}  // namespace

InputSpace::InputSpace(const Design& design)
    : design_(design),
      propositions_(propositions_of(design)),
      read_(design.netlist.input_width),
      simulator_(design.netlist.aig, roots()) {
    const Aig& aig = design.netlist.aig;
    const std::vector<bool> cone = aig.cone(roots());
    for (std::size_t i = 0; i < read_.width(); ++i) read_.set(i, cone[aig.inputs()[i].node()]);
    for (const Reset& reset : design.interface.resets) {
        if (!read_[reset.offset]) released_.push_back(aig.inputs()[reset.offset].is(!reset.active_high));
    }
    for (const std::size_t rest : design.interface.rests()) {
        read_.set(rest, false);
        released_.push_back(!aig.inputs()[rest]);
    }
}

Word InputSpace::roots() const {
    Word lits(propositions_.size());
    std::ranges::transform(propositions_, lits.begin(), &Proposition::holds);
    return lits;
}

Word InputSpace::allowed() const {
    Word lits = released_;
    for (const Assumption& assumption : design_.assumptions)
        lits.push_back(design_.netlist.predicates[assumption.predicate]);
    return lits;
}

Word InputSpace::literals(const Truth& truth) const {
    Word lits;
    for (std::size_t i = 0; i < truth.size(); ++i) {
        if (truth[i] != '-') lits.push_back(propositions_[i].holds.is(truth[i] == 'T'));
    }
    return lits;
}

std::optional<Truth> InputSpace::truth_of(const Bits& inputs) {
    simulator_.set_inputs(0, inputs);
    simulator_.evaluate();
    const auto holds = [&](Lit lit) { return simulator_.in_lane(0, lit); };
    if (!std::ranges::all_of(released_, holds)) return std::nullopt;
    Truth truth;
    for (const Proposition& proposition : propositions_) {
        const bool applies = !proposition.parent || truth[*proposition.parent] == 'T';
        truth += !applies ? '-' : holds(proposition.holds) ? 'T' : 'F';
    }
    return truth;
}

}  // namespace hilt
