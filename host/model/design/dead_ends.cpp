#include "host/model/design/dead_ends.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "host/engine/graph/words.hpp"
#include "host/model/design/partial_step.hpp"

namespace hilt {
namespace {

constexpr int trial_conflicts = 20'000;
constexpr std::uint64_t walking_budget = 1'000'000'000;
constexpr std::uint64_t most_unrolled_nodes = 1'000'000;
constexpr int most_input_guesses = 64;

/// The lanes in which a signal is surely 1, and those in which it is surely 0.
struct Sure {
    Lanes one = 0;
    Lanes zero = 0;

    static Sure of(bool value) { return value ? Sure{~Lanes{0}, 0} : Sure{0, ~Lanes{0}}; }
    Sure operator!() const { return {zero, one}; }
    Sure operator&(Sure other) const { return {one & other.one, zero | other.zero}; }
    friend bool operator==(Sure, Sure) = default;
};

class DeadEndSearch {
public:
    DeadEndSearch(const Circuit& rules, const Interface& interface)
        : aig_(rules.aig),
          legal_(aig_.all(rules.outputs)),
          interface_(interface),
          usual_(interface.with_reset(Bits(interface.input_width()), false)),
          trial_(rules),
          sat_(aig_, Deadline()),
          all_(rules.outputs.size()),
          step_(aig_, Sure::of(false)) {
        std::iota(all_.begin(), all_.end(), 0);
        const std::vector<bool> cone = aig_.cone(std::span(&legal_, 1));
        for (std::size_t i = 0; i < usual_.width(); ++i) {
            if (cone[aig_.inputs()[i].node()]) read_.push_back(i);
        }
    }

    Outlook outlook() {
        Sequence start;
        for (Outlook walked; (walked = walk(start)).kind != Outlook::Kind::goes_on;) {
            if (walked.kind == Outlook::Kind::may_end) return {has_dead_state() ? walked.kind : Outlook::Kind::goes_on};
            const std::uint64_t steps = 2 * walked.steps;
            const Answer answer =
                steps * aig_.size() <= most_unrolled_nodes ? trial_.can_keep(all_, steps) : Answer::unknown;
            if (answer == Answer::no) return least_end(steps);
            if (answer == Answer::unknown) return forced_end(walked.steps);
            start = trial_.run(steps, usual_);
        }
        return {};
    }

private:
    /// Follows one run, which after `start` changes its inputs only when it must. `ends` is of that run alone.
    Outlook walk(const Sequence& start) {
        Simulator simulator(aig_, std::span(&legal_, 1));
        std::set<Bits> earlier;
        Bits inputs = usual_;
        for (Player player(simulator, std::span(&start, 1)); player.next() != 0;) {
            if (!earlier.insert(simulator.state(0)).second) return {};
            inputs = player.inputs(0);
        }
        simulator.set_inputs(0, inputs);
        Bits saved;
        for (std::uint64_t taken = 1; taken * simulator.cost() + sat_.work() < walking_budget; ++taken) {
            const Bits state = simulator.state(0);
            if (state == saved) return {};
            simulator.evaluate();
            if (!simulator.in_lane(0, legal_)) {
                if (!choose_inputs(state, inputs)) return {Outlook::Kind::ends, start.steps() + taken};
                simulator.set_inputs(0, inputs);
                simulator.evaluate();
            }
            if (start.steps() == 0) note_release(taken - 1, inputs);
            if (std::has_single_bit(taken)) {
                if (can_hold(state, inputs) || can_hold(state, usual_)) return {};
                saved = state;
            }
            simulator.advance();
        }
        return {Outlook::Kind::may_end};
    }

    /// Has all later runs leave reset in the step in which the first one did.
    void note_release(std::uint64_t step, const Bits& inputs) {
        if (release_ || step < interface_.opening_steps() || interface_.with_reset(inputs, false) != inputs) return;
        release_ = step;
        for (const Reset& reset : interface_.resets)
            trial_.require(step, aig_.inputs()[reset.offset].is(!reset.active_high));
    }

    /// Legal ones, as near to the usual as is quickly found.
    bool choose_inputs(const Bits& state, Bits& inputs) {
        Word fixed{legal_};
        for (std::size_t i = 0; i < state.width(); ++i) fixed.push_back(aig_.latches()[i].value.is(state[i]));
        Word wishes;
        for (const std::size_t i : read_) wishes.push_back(aig_.inputs()[i].is(usual_[i]));
        for (Word both = fixed;; both = fixed) {
            both.insert(both.end(), wishes.begin(), wishes.end());
            if (sat_.solve(both, Sat::no_limit) == Answer::yes) break;
            if (std::erase_if(wishes, [&](Lit wish) { return sat_.needed(wish); }) == 0) return false;
        }
        for (const std::size_t i : read_) inputs.set(i, sat_.value(aig_.inputs()[i]));
        return true;
    }

    /// Whether these inputs stay legal for ever, whatever the registers that go on changing do.
    bool can_hold(const Bits& start, const Bits& inputs) {
        std::vector<Sure> state(start.width());
        for (std::size_t i = 0; i < state.size(); ++i) state[i] = Sure::of(start[i]);
        for (const std::size_t i : read_) step_.input(i) = Sure::of(inputs[i]);
        for (std::vector<Sure> before; before != state;) {
            const std::vector<Sure> next = step_.settle(before = state);
            if (step_[legal_].one == 0) return false;
            for (std::size_t i = 0; i < state.size(); ++i) {
                if (next[i] != state[i]) state[i] = {};
            }
        }
        return true;
    }

    /// The fewest steps that no run has, given that none has `most`, and the fewest rules to blame.
    Outlook least_end(std::uint64_t most) {
        for (std::uint64_t least = 1; least < most;) {
            const std::uint64_t middle = std::midpoint(least, most);
            if (trial_.can_keep(all_, middle) == Answer::no) {
                most = middle;
            } else {
                least = middle + 1;
            }
        }
        Outlook end{Outlook::Kind::ends, most, all_};
        for (const std::size_t suspect : all_) {
            std::vector<std::size_t> others = end.blamed;
            std::erase(others, suspect);
            if (trial_.can_keep(others, most) == Answer::no) end.blamed = others;
        }
        return end;
    }

    /// Too deep to unroll. Follows what all runs have in common, as a counter is, to where one of them ended.
    Outlook forced_end(std::uint64_t steps) {
        const std::span tried = std::span(read_).first(std::min(read_.size(), lane_count / 2));
        std::vector<Sure> state;
        for (const Aig::Latch& latch : aig_.latches()) state.push_back(Sure::of(latch.initial));
        for (std::uint64_t step = 1; step < steps; ++step) {
            for (const std::size_t i : read_) step_.input(i) = {};
            for (std::size_t n = 0; n < tried.size(); ++n)
                step_.input(tried[n]) = {lane_bit(2 * n), lane_bit((2 * n) + 1)};
            step_.settle(state);
            const Lanes illegal = step_[legal_].zero;
            for (std::size_t n = 0; n < tried.size(); ++n) {
                const Lanes ruled_out = (illegal >> (2 * n)) & 3U;
                step_.input(tried[n]) = ruled_out == 0 ? Sure{} : Sure::of(ruled_out == 2);
            }
            for (const Reset& reset : interface_.resets) {
                if (release_ == step - 1) step_.input(reset.offset) = Sure::of(!reset.active_high);
            }
            state = step_.settle(std::move(state));
        }
        Word known{legal_};
        for (std::size_t i = 0; i < state.size(); ++i) {
            if (state[i] != Sure{}) known.push_back(aig_.latches()[i].value.is(state[i].one != 0));
        }
        if (sat_.solve(known, trial_conflicts) != Answer::no) return {Outlook::Kind::may_end};
        return {Outlook::Kind::ends, steps, all_};
    }

    /// Looks for a state, reachable or not, that allows none of the inputs which earlier states allowed.
    bool has_dead_state() {
        Aig refusals;
        Word state;
        while (state.size() < aig_.latches().size()) state.push_back(refusals.add_input());
        Sat finder(refusals, Deadline());
        for (const Lit bit : state) finder.know(bit);
        for (int guess = 0; guess < most_input_guesses && finder.solve(always, trial_conflicts) == Answer::yes;
             ++guess) {
            Bits found(state.size());
            for (std::size_t i = 0; i < state.size(); ++i) found.set(i, finder.value(state[i]));
            Bits inputs = usual_;
            if (!choose_inputs(found, inputs)) return true;
            Copier copy(aig_, refusals);
            for (std::size_t i = 0; i < state.size(); ++i) copy.bind(aig_.latches()[i].value, state[i]);
            for (const std::size_t i : read_) copy.bind(aig_.inputs()[i], Lit::constant(inputs[i]));
            finder.require(!copy(legal_));
        }
        return false;
    }

    Aig aig_;
    Lit legal_;
    const Interface& interface_;
    Bits usual_;
    std::optional<std::uint64_t> release_;  ///< The step in which runs leave reset.
    RuleTrial trial_;
    Sat sat_;
    std::vector<std::size_t> all_;
    std::vector<std::size_t> read_;  ///< The inputs on which a rule depends.
    PartialStep<Sure> step_;
};

}  // namespace

Answer RuleTrial::can_keep(const std::vector<std::size_t>& rules, std::uint64_t steps) {
    Word kept;
    for (std::uint64_t step = 0; step < steps; ++step) {
        for (const std::size_t i : rules) kept.push_back(unroller_.at(step, rules_.outputs[i]));
    }
    return sat_.solve(kept, trial_conflicts);
}

Outlook outlook_of(const Circuit& rules, const Interface& interface) {
    return DeadEndSearch(rules, interface).outlook();
}

}  // namespace hilt
