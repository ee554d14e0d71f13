#include "host/design/test_graph.hpp"

#include <bit>
#include <utility>

#include "host/engine/sat.hpp"
#include "host/engine/unroller.hpp"
#include "host/engine/words.hpp"

namespace hilt {

TestGraph::TestGraph(const Design& design, std::vector<Lit> roots, std::optional<std::uint64_t> depth)
    : design_(design), copy_(design.netlist.aig, aig_), rails_(copy_logic(std::move(roots))) {
    for (const Assumption& assumption : design.assumptions) {
        Goal rule = goal(design.netlist.predicates[assumption.predicate]);
        if (!assumption.in_opening) rule = {aig_.either(!opened_, rule.surely), aig_.either(!opened_, rule.possibly)};
        rules_.push_back(rule);
        legal_ = both(legal_, rule);
    }
    // Without state, steps are independent, and one that breaks an assumption can simply be left out of a test.
    if (!rules_.empty() && !aig_.latches().empty()) {
        const auto so_far = [&](Lit now) {
            const Lit before = aig_.add_latch(true);
            aig_.set_next(before, aig_.both(before, now));
            return aig_.both(before, now);
        };
        const bool is_two_valued = legal_.surely == legal_.possibly;
        legal_.surely = so_far(legal_.surely);
        legal_.possibly = is_two_valued ? legal_.surely : so_far(legal_.possibly);
    }
    counts_ = both(legal_, {opened_, opened_});
    if (!depth || aig_.latches().empty()) return;
    Word age;
    while (age.size() < std::bit_width(*depth + 1)) age.push_back(aig_.add_latch(false));
    const Lit in_time = !equal(aig_, age, constant_word(*depth + 1, age.size()));
    const Word next = sum(aig_, age, constant_word(0, age.size()), aig_.both(opened_, in_time));
    for (std::size_t i = 0; i < age.size(); ++i) aig_.set_next(age[i], next[i]);
    counts_.surely = aig_.both(counts_.surely, in_time);
}

Rails TestGraph::copy_logic(std::vector<Lit> roots) {
    const Netlist& netlist = design_.netlist;
    copy_.copy_inputs(netlist.input_width);
    for (std::size_t step = 0; step < design_.interface.opening_steps(); ++step) {
        const Lit later = aig_.add_latch(false);
        aig_.set_next(later, opened_);
        opened_ = later;
    }
    for (const Reset& reset : design_.interface.resets) {
        const Lit forced = aig_.choose(opened_, aig_.inputs()[reset.offset], Lit::constant(reset.active_high));
        copy_.bind(netlist.aig.inputs()[reset.offset], forced);
    }
    for (const Assumption& assumption : design_.assumptions) roots.push_back(netlist.predicates[assumption.predicate]);
    roots = copy_(roots);
    copy_.finish();
    return {aig_, netlist.input_width, roots};
}

std::vector<Lit> TestGraph::landmarks() const {
    const Netlist& netlist = design_.netlist;
    std::vector<Lit> landmarks;
    for (std::size_t i = 0; i < netlist.registers.size(); ++i) {
        const Lit latch = copy_.image(netlist.aig.latches()[i].value);
        if (latch == unset || rails_.surely(latch) == unset || netlist.registers[i].in_memory) continue;
        landmarks.insert(landmarks.end(), {rails_.surely(latch), rails_.surely(!latch)});
    }
    return landmarks;
}

InputShape TestGraph::shape() const {
    InputShape shape{design_.interface, design_.netlist.constants};
    for (const Goal rule : rules_) shape.rules.push_back(rule.surely);
    return shape;
}

std::optional<Sequence> TestGraph::continuation(const Sequence& prefix, std::uint64_t steps,
                                                const Bits& preferred) const {
    Sequence held;
    held.append(preferred, steps);
    if (rules_.empty()) return held;
    Simulator simulator(aig_, std::span(&legal_.surely, 1));
    for (Player player(simulator, std::span(&prefix, 1)); player.next() != 0;) {
    }
    Unroller unroller(aig_, simulator.state(0));
    std::vector<Lit> needed;
    std::vector<Lit> wishes;
    for (std::size_t step = 0; step < steps; ++step) {
        needed.push_back(unroller.at(step, legal_.surely));
        for (std::size_t bit = 0; bit < preferred.width(); ++bit)
            wishes.push_back(unroller.at(step, aig_.inputs()[bit].is(preferred[bit])));
    }
    Sat sat(unroller.flat(), {});
    for (const Lit lit : needed) sat.require(lit);
    // Wishes go one at a time. A reset is released until nothing else is left to give up.
    const auto is_of_reset = [&](Lit wish) {
        for (std::size_t step = 0; step < steps; ++step) {
            for (const Reset& reset : design_.interface.resets) {
                if (unroller.at(step, aig_.inputs()[reset.offset]).node() == wish.node()) return true;
            }
        }
        return false;
    };
    while (sat.solve(wishes, Sat::no_limit) != Answer::yes) {
        auto blamed = std::ranges::find_if(wishes, [&](Lit wish) { return sat.needed(wish) && !is_of_reset(wish); });
        if (blamed == wishes.end()) blamed = std::ranges::find_if(wishes, [&](Lit wish) { return sat.needed(wish); });
        if (blamed == wishes.end()) return std::nullopt;
        wishes.erase(blamed);
    }
    return unroller.inputs(sat, steps, preferred);
}

Sequence TestGraph::quiet_start(std::uint64_t steps) const {
    const Interface& interface = design_.interface;
    const Bits quiet = interface.with_reset(Bits(interface.input_width()), false);
    return continuation({}, interface.opening_steps() + 1, quiet).value().slice(0, interface.opening_steps() + steps);
}

std::optional<Sequence> TestGraph::start_with(const Bits& inputs) const {
    Sequence held;
    held.append(inputs, design_.interface.opening_steps());
    for (Sequence start : {quiet_start(0), held}) {
        start.append(inputs);
        if (legal_steps(start).steps() == start.steps()) return start;
    }
    return std::nullopt;
}

Sequence TestGraph::legal_steps(const Sequence& sequence) const {
    if (rules_.empty()) return sequence;
    Simulator simulator(aig_, std::span(&legal_.surely, 1));
    Sequence kept;
    for (Player player(simulator, std::span(&sequence, 1)); player.next() != 0;) {
        if (simulator.in_lane(0, legal_.surely)) kept.append(player.inputs(0));
    }
    return kept;
}

Test TestGraph::to_test(std::string name, const Sequence& sequence) const {
    const Interface& interface = design_.interface;
    Sequence steps = legal_steps(sequence);
    if (!interface.clocks.empty() && steps.steps() > 0) {
        // An asynchronous reset would hide what the last edge did.
        const Bits last = interface.with_reset(steps.holds().back().inputs, false);
        steps.append(continuation(steps, 1, last).value_or(Sequence()));
    }
    Test test{std::move(name)};
    const auto add = [&](const Bits& inputs, std::uint64_t count) {
        test.append({inputs, Masked::unchecked(interface.output_width()), count});
    };
    const Sequence opening = steps.slice(0, interface.opening_steps());
    for (const Sequence::Hold& hold : opening.holds()) add(interface.with_reset(hold.inputs, true), hold.steps);
    const Sequence rest = steps.slice(interface.opening_steps(), steps.steps());
    for (const Sequence::Hold& hold : rest.holds()) add(hold.inputs, hold.steps);
    return test;
}

}  // namespace hilt
