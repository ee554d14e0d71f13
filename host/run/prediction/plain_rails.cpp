#include "host/run/prediction/plain_rails.hpp"

#include <functional>

namespace hilt {
namespace {

/// Binds all inputs and latches. `is_apart` says which registers' first values the first step has for itself. Returns
/// the latches of the others.
std::vector<Lit> bind_leaves(SplitCopier& copy, const Netlist& netlist, std::span<const Reset> resets,
                             const std::function<bool(std::size_t)>& is_apart) {
    const Aig& from = netlist.aig;
    std::vector<Lit> first_values(from.latches().size(), never);
    for (std::size_t i = 0; i < netlist.registers.size(); ++i) {
        first_values[i] = netlist.registers[i].power_up;
        copy.later.bind(first_values[i], never);
    }
    for (const Lit input : from.inputs()) copy.first.bind(input, copy.later(input));
    for (const Reset& reset : resets) copy.first.bind(from.inputs()[reset.offset], Lit::constant(reset.active_high));
    std::vector<Lit> unknown;
    for (std::size_t i = 0; i < from.latches().size(); ++i) {
        const Aig::Latch& latch = from.latches()[i];
        copy.first.bind(latch.value, Lit::constant(latch.initial));
        if (latch.value == netlist.first_step) copy.later.bind(latch.value, never);
        const Lit image = copy.later(latch.value);
        if (first_values[i] != never)
            copy.first.bind(first_values[i], is_apart(i) ? copy.add_first_value() : unknown.emplace_back(image));
    }
    return unknown;
}

}  // namespace

PlainRails::PlainRails(const Netlist& netlist, std::span<const Reset> resets, std::span<const Lit> roots)
    : netlist_(netlist), is_needed_(netlist.aig.cone(roots)), copy_(netlist.aig, aig_) {
    const std::vector<Aig::Latch>& latches = netlist.aig.latches();
    Aig scratch;
    SplitCopier trial(netlist.aig, scratch);
    if (netlist.first_step != never) bind_leaves(trial, netlist, resets, [](std::size_t) { return true; });
    const std::vector<Lit> unknown =
        bind_leaves(copy_, netlist, resets, [&](std::size_t i) { return !trial.is_apart(latches[i].next); });
    std::vector<Lit> copies;
    for (const Aig::Latch& latch : latches) {
        if (latch.value == netlist.first_step || !is_needed_[latch.value.node()]) continue;
        aig_.set_next(copies.emplace_back(copy_.later(latch.value)), copy_(latch.next));
    }
    for (const Lit root : roots) copies.push_back(copy_(root));
    rails_.emplace(aig_, netlist.input_width, copies, unknown);
}

Lit PlainRails::held(Lit latch) const {
    if (latch.node() == netlist_.first_step.node()) return Lit::constant(latch.negated());
    return is_needed_[latch.node()] ? rails_->surely(copy_.later.image(latch) ^ latch.negated()) : unset;
}

}  // namespace hilt
