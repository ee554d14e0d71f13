#pragma once

// Small random graphs, and an interpreter for them that shares nothing with the engine.

#include <set>
#include <vector>

#include "host/engine/graph/aig.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt::testing {

struct RandomGraph {
    RandomGraph(std::uint64_t seed, std::size_t inputs, std::size_t latches) {
        Random random(seed);
        while (lits.size() < inputs) lits.push_back(aig.add_input());
        while (lits.size() < inputs + latches) lits.push_back(aig.add_latch(random.one_in(2)));
        const auto any = [&] { return random.pick(lits) ^ random.one_in(2); };
        while (lits.size() < inputs + latches + 30) {
            const Lit left = any();
            lits.push_back(aig.both(left, any()));
        }
        for (std::size_t i = 0; i < latches; ++i) aig.set_next(lits[inputs + i], any());
    }

    Aig aig;
    std::vector<Lit> lits;
};

inline bool interpret(const Aig& aig, Lit lit, std::uint64_t state, std::uint64_t inputs) {
    const Aig::Node& node = aig.node(lit);
    bool value = false;
    if (node.kind == Aig::Kind::input) value = (inputs >> node.index & 1U) != 0;
    if (node.kind == Aig::Kind::latch) value = (state >> node.index & 1U) != 0;
    if (node.kind == Aig::Kind::gate)
        value = interpret(aig, node.left, state, inputs) && interpret(aig, node.right, state, inputs);
    return value != lit.negated();
}

inline std::uint64_t first_state(const Aig& aig) {
    std::uint64_t state = 0;
    for (std::size_t i = 0; i < aig.latches().size(); ++i)
        state |= std::uint64_t{aig.latches()[i].initial ? 1U : 0U} << i;
    return state;
}

inline std::uint64_t next_state(const Aig& aig, std::uint64_t state, std::uint64_t inputs) {
    std::uint64_t next = 0;
    for (std::size_t i = 0; i < aig.latches().size(); ++i) {
        if (interpret(aig, aig.latches()[i].next, state, inputs)) next |= std::uint64_t{1} << i;
    }
    return next;
}

/// The value of `lit` in each step.
inline std::vector<bool> interpret(const Aig& aig, Lit lit, const Sequence& sequence) {
    std::vector<bool> values;
    std::uint64_t state = first_state(aig);
    for (const Sequence::Hold& hold : sequence.holds()) {
        for (std::uint64_t i = 0; i < hold.steps; ++i) {
            values.push_back(interpret(aig, lit, state, hold.inputs.words()[0]));
            state = next_state(aig, state, hold.inputs.words()[0]);
        }
    }
    return values;
}

inline bool is_reachable(const Aig& aig, Lit lit) {
    std::set<std::uint64_t> seen{first_state(aig)};
    for (std::vector<std::uint64_t> pending{first_state(aig)}; !pending.empty();) {
        const std::uint64_t state = pending.back();
        pending.pop_back();
        for (std::uint64_t inputs = 0; inputs >> aig.inputs().size() == 0; ++inputs) {
            if (interpret(aig, lit, state, inputs)) return true;
            if (const std::uint64_t next = next_state(aig, state, inputs); seen.insert(next).second)
                pending.push_back(next);
        }
    }
    return false;
}

}  // namespace hilt::testing
