#include "host/model/design/test_graph.hpp"

#include <bit>
#include <utility>

#include "host/engine/graph/words.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/prove/unroller.hpp"

namespace hilt {

TestGraph::TestGraph(const Design& design, const Word& roots, std::optional<std::uint64_t> depth) : design_(design) {
    const Netlist& hardware = design.hardware;
    while (aig_.inputs().size() < hardware.input_width) aig_.add_input();
    const Premises granted = granted_premises(design);
    possible_ = tested_ = std::make_shared<Restricted>(design, Restriction{all_premises(design), true}, aig_, roots);
    Word tested = tested_->rules;
    for (const Lit root : roots) tested.push_back((*tested_)(root));
    rails_.emplace(aig_, hardware.input_width, tested);
    if (granted.size() != design.premises.size() || hardware.has_timing())
        possible_ = std::make_shared<Restricted>(design, Restriction{granted}, aig_, roots);
    follow_rules();
    if (!design.aims_at_opening) earns_.surely = counts_.surely;
    if (!depth || aig_.latches().empty()) return;
    Word age;
    while (age.size() < std::bit_width(*depth + 1)) age.push_back(aig_.add_latch(false));
    const Lit in_time = !equal(aig_, age, constant_word(*depth + 1, age.size()));
    const Word next = sum(aig_, age, constant_word(0, age.size()), aig_.both(tested_->opened, in_time));
    for (std::size_t i = 0; i < age.size(); ++i) aig_.set_next(age[i], next[i]);
    for (Goal* goal : {&earns_, &counts_}) goal->surely = aig_.both(goal->surely, in_time);
}

TestGraph::TestGraph(const Design& design, const Word& roots, const Restriction& restriction) : design_(design) {
    while (aig_.inputs().size() < design.hardware.input_width) aig_.add_input();
    possible_ = tested_ = std::make_shared<Restricted>(design, restriction, aig_, roots);
    follow_rules();
}

void TestGraph::follow_rules() {
    for (std::size_t i = 0; i < tested_->rules.size(); ++i) {
        rules_.push_back({surely(tested_->rules[i]), possible_->rules[i]});
        legal_ = both(legal_, rules_.back());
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
    earns_ = legal_;
    counts_ = both(legal_, {!tested_->in_opening, !possible_->in_opening});
}

Goal TestGraph::goal(Lit root) {
    return {surely((*tested_)(root)), (*possible_)(root)};
}

Goal TestGraph::is_known(Lit root) {
    const Lit is_defined = possible_->is_defined(root);
    return {rails_ ? aig_.either(goal(root).surely, goal(!root).surely) : is_defined, is_defined};
}

std::vector<Lit> TestGraph::landmarks() const {
    const Netlist& hardware = design_.hardware;
    std::vector<Lit> landmarks;
    for (std::size_t i = 0; i < hardware.registers.size(); ++i) {
        const Lit latch = tested_->image(hardware.aig.latches()[i].value);
        if (latch == unset || surely(latch) == unset || hardware.registers[i].in_memory) continue;
        landmarks.insert(landmarks.end(), {surely(latch), surely(!latch)});
    }
    return landmarks;
}

InputShape TestGraph::shape() const {
    InputShape shape{design_.interface, design_.hardware.constants};
    const std::size_t driven = design_.hardware.input_width;
    if (!rails_ && aig_.inputs().size() > driven)
        shape.interface.inputs.push_back({"", aig_.inputs().size() - driven, driven});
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
