#include "host/model/design/test_graph.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "hil/core/clocking.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/prove/unroller.hpp"

namespace hilt {
namespace {

Bits with_rests(Bits inputs, const Interface& interface, bool rests) {
    for (const std::size_t rest : interface.rests()) inputs.set(rest, rests);
    return inputs;
}

/// Whether tests and proofs have the same choice of ticks.
bool rest_alike(const Design& design, Rests rests) {
    if (design.interface.rests().empty()) return true;
    if (rests == Rests::none) return !design.hardware.needs_rests;
    return design.hardware.needs_rests && design.interface.opening_steps() == 0;
}

}  // namespace

TestGraph::TestGraph(const Design& design, const Word& roots, std::optional<std::uint64_t> depth, Rests rests)
    : design_(design), rests_(rests) {
    const Netlist& hardware = design.hardware;
    while (aig_.inputs().size() < hardware.input_width) aig_.add_input();
    const Premises granted = granted_premises(design);
    possible_ = tested_ = std::make_shared<Restricted>(
        design, Restriction{all_premises(design), true, rests == Rests::none}, aig_, roots);
    Word tested = tested_->rules;
    for (const Lit root : roots) tested.push_back((*tested_)(root));
    first_rail_ = aig_.size();
    rails_.emplace(aig_, hardware.input_width, tested);
    if (granted.size() != design.premises.size() || hardware.has_timing() || !rest_alike(design, rests))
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

TestGraph::TestGraph(const Design& design, const Word& roots, const Restriction& restriction)
    : design_(design),
      rests_((restriction.only_steps ? restriction.never_rests : !design.hardware.needs_rests) ? Rests::none
                                                                                               : Rests::free) {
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
        was_legal_ = aig_.latches().back().value;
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
    if (rests_ == Rests::free) shape.rests = design_.interface.rests();
    const Netlist& hardware = design_.hardware;
    const std::vector<bool> is_shown = hardware.aig.cone(hardware.outputs, Aig::Reach::one_step);
    for (const Aig::Latch& latch : hardware.aig.latches()) {
        const Lit own = is_shown[latch.value.node()] && latch.part_of.id != 0 ? tested_->image(latch.value) : unset;
        if (own != unset && surely(own) != unset) shape.shown.push_back(surely(own));
    }
    for (std::uint32_t code = 0; code < 2 * first_rail_; ++code) {
        const Lit rail = surely(Lit::from_code(code));
        if (rail != unset && rail.node() >= first_rail_) shape.rails.emplace_back(rail, Lit::from_code(code));
    }
    const Clocking clocking(design_.interface);
    shape.cycle = std::lcm(std::max<std::size_t>(clocking.table().size(), 1),
                           std::size_t{(clocking.toggled() & ~clocking.related()) != 0 ? 2U : 1U});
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

Sequence TestGraph::spelled_out(const Sequence& sequence) const {
    const Interface& interface = design_.interface;
    const Sequence opening = sequence.slice(0, interface.opening_steps());
    const Sequence later = sequence.slice(interface.opening_steps(), sequence.steps());
    Sequence spelled;
    for (const auto& [inputs, steps] : opening.holds())
        spelled.append(with_rests(interface.with_reset(inputs, true), interface, false), steps);
    for (const auto& [inputs, steps] : later.holds())
        spelled.append(rests_ == Rests::none ? with_rests(inputs, interface, false) : inputs, steps);
    return spelled;
}

// Several clocks all rest in the last step, so that no edge goes unseen. A lone one has a whole cycle, which is the
// step of a model that knows nothing of clocks.
Sequence TestGraph::ending(const Sequence& steps) const {
    const Interface& interface = design_.interface;
    const bool is_lone = interface.clocks.size() == 1;
    // An asynchronous reset would hide what the last edge did.
    const Bits last = with_rests(interface.with_reset(steps.holds().back().inputs, false), interface, !is_lone);
    const std::uint64_t of_opening = interface.opening_steps() - std::min(interface.opening_steps(), steps.steps());
    const std::uint64_t of_cycle = is_lone && interface.clocks.front().is_toggled ? 2 : 1;
    for (std::uint64_t count = of_opening + of_cycle; count > 0 && count >= of_opening; --count) {
        if (std::optional<Sequence> found = continuation(steps, count, last)) return *std::move(found);
    }
    return {};
}

Test TestGraph::to_test(std::string name, const Sequence& sequence) const {
    const Interface& interface = design_.interface;
    Sequence steps = legal_steps(sequence);
    if (!interface.clocks.empty() && steps.steps() > 0) steps.append(ending(steps));
    steps = spelled_out(steps);
    Test test{std::move(name)};
    for (const auto& [inputs, count] : steps.holds())
        test.append({inputs, Masked::unchecked(interface.output_width()), count});
    return test;
}

}  // namespace hilt
