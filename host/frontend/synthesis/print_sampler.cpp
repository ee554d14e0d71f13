#include "host/frontend/synthesis/print_sampler.hpp"

#include <stdexcept>
#include <utility>

namespace hilt {

std::uint64_t probe_key(const Word& arguments, Connector& connect) {
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < 64 && i < arguments.size(); ++i) {
        if (connect(arguments[i]) == always) key |= std::uint64_t{1} << i;
    }
    return key;
}

std::optional<ProbedPoint> probed_point(const ProbeKeys& keys, const Word& arguments, Connector& connect) {
    const auto found = keys.find(probe_key(arguments, connect));
    if (found == keys.end()) throw std::logic_error("the netlist has a probe that the source does not");
    return found->second;
}

void PrintSampler::add(const Print& print, Connector& view, Lit enable, const std::function<Lit(Lit)>& value) {
    const auto point = enable == never ? std::nullopt : probed_point(table_.keys, print.arguments, view);
    if (!point) return;
    Probe probe{point->id, enable, value(print.arguments.at(64)), {}, print.trigger.has_value()};
    for (std::size_t i = 0; i < point->conditions; ++i) probe.conditions.push_back(value(print.arguments.at(65 + i)));
    if (point->id == table_.predicate_point()) {
        netlist_.predicates = std::move(probe.conditions);
    } else {
        netlist_.probes.push_back(std::move(probe));
    }
}

void PrintSampler::add_clocked(const Print& print, Connector& view, Settler& settler) {
    for (const Firing& firing : settler.firings(print.trigger.value())) {
        const auto taken = [&](Lit lit) { return settler.taken(firing, lit); };
        const Lit enable = taken(print.enable);
        add(print, view, netlist_.aig.both(enable, settler.blurred(firing.fires, firing.glitches)), taken);
    }
}

void PrintSampler::add(const Transient& transient) {
    for (const Print* print : transient.prints) {
        Connector& view = *transient.view;
        if (!is_of_predicates(*print, view))
            add(*print, view, netlist_.aig.both(transient.happens, view(print->enable)), std::ref(view));
    }
}

Word PrintSampler::predicates(Connector& view) const {
    Word values;
    for (const Print& print : wiring_.prints) {
        if (!is_of_predicates(print, view) || view(print.enable) == never) continue;
        for (std::size_t i = 0; i < table_.predicate_count; ++i) values.push_back(view(print.arguments.at(65 + i)));
    }
    return values;
}

bool PrintSampler::is_of_predicates(const Print& print, Connector& view) const {
    const auto found = table_.keys.find(probe_key(print.arguments, view));
    return found != table_.keys.end() && found->second && found->second->id == table_.predicate_point();
}

}  // namespace hilt
