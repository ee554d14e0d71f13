#include "host/engine/search/fuzz/solve_along.hpp"

#include <algorithm>
#include <array>

#include "host/engine/prove/sat.hpp"
#include "host/engine/prove/unroller.hpp"

namespace hilt::fuzz {

RunSolver::RunSolver(const Aig& aig, const InputShape& shape, std::span<const Word> registers, Random& random)
    : aig_(aig), shape_(shape), random_(random) {
    for (const std::size_t width : {6U, 14U}) {
        Bits& latches = narrow_.emplace_back(aig.latches().size());
        for (const Word& word : registers) {
            for (const Lit latch : word) latches.set(aig.node(latch).index, word.size() < width);
        }
    }
}

// A reset is the solver's easy way to a state that is of no use, and clocks that may rest keep anything from folding.
Bits RunSolver::free_inputs(bool only_data) {
    const Interface& interface = shape_.interface;
    Bits free(interface.input_width());
    for (const Port& port : interface.inputs) {
        if (port.width > 1 || (!only_data && port.width == 1)) free.assign(port.offset, Bits::ones(port.width));
    }
    if (!free.any() && only_data) return free_inputs(false);
    for (const Reset& reset : interface.resets) free.set(reset.offset, false);
    return free;
}

std::optional<RunSolver::Solution> RunSolver::solve(const StateRef& near, Lit obstacle, std::uint64_t longest,
                                                    std::uint64_t budget, const Deadline& deadline) {
    const std::uint64_t cycle = std::min(shape_.cycle, longest_solved_cycle);
    const bool keeps_control = !random_.one_in(4);
    const bool only_data = random_.one_in(3) != keeps_control;
    const std::uint64_t ahead = cycle * (random_.any_scale(keeps_control ? 4 : 8) - 1);
    const std::uint64_t back = keeps_control ? cycle * 8 * random_.any_scale(16) : random_.any_scale(16 * cycle);
    const std::uint64_t furthest = std::min(4 * back, longest - ahead - 1);
    const StateRef* start = &near;
    const auto distance = [&](const StateRef& state) { return near->depth() - state->depth(); };
    while (distance(*start) < back && (*start)->parent() && distance((*start)->parent()) <= furthest)
        start = &(*start)->parent();

    const std::uint64_t last = distance(*start);
    Unroller::Along along{near->way(start->get()), free_inputs(only_data)};
    Bits held = near->inputs();
    for (const std::size_t rest : shape_.rests) held.set(rest, false);
    along.inputs.append(shape_.interface.with_reset(held, false), ahead);
    if (keeps_control) {
        along.held_latches = random_.pick(narrow_);
        along.held_steps = last + 1 - std::min(last + 1, cycle * random_.any_scale(4));
    }
    along.most_work = budget;
    Unroller unroller(aig_, (*start)->latches(), along);
    Word wanted;
    for (std::uint64_t step = last; step <= last + ahead; ++step) wanted.push_back(unroller.at(step, obstacle));
    std::erase(wanted, never);
    Word required;
    for (std::uint64_t step = 0; step <= last + ahead && !wanted.empty(); ++step) {
        for (const Lit rule : shape_.rules) required.push_back(unroller.at(step, rule));
    }
    work_ += 20'000 + unroller.work();
    if (wanted.empty() || unroller.work() > budget || std::uint64_t{unroller.flat().size()} * 500 > budget) return {};

    Sat sat(unroller.flat(), deadline);
    for (const Lit lit : required) sat.require(lit);
    for (const Lit lit : unroller.path_conditions()) sat.require(lit);
    const Answer answer = sat.solve({}, wanted, static_cast<int>(unroller.conflicts_within(budget)));
    work_ += sat.work();
    if (answer != Answer::yes) return {};
    return Solution{*start, unroller.inputs(sat, last + ahead + 1, held)};
}

}  // namespace hilt::fuzz
