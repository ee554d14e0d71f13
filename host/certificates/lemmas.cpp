#include "host/certificates/lemmas.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/words.hpp"

namespace hilt::certificates {
namespace {

constexpr int quick_conflicts = 10'000;
constexpr int patient_conflicts = 200'000;

/// Consecutive steps from any state, side by side.
struct Window {
    Window(const Aig& aig, const Word& watched, int steps) {
        const std::vector<bool> needed = aig.cone(watched);
        std::vector<std::pair<Lit, Lit>> state;
        for (int step = 0; step < steps; ++step) {
            Copier& copy = copies.emplace_back(aig, flat);
            for (const auto& [latch, value] : std::exchange(state, {})) copy.bind(latch, value);
            for (const Aig::Latch& latch : aig.latches()) {
                if (step + 1 < steps && needed[latch.value.node()]) state.emplace_back(latch.value, copy(latch.next));
            }
        }
    }

    Aig flat;
    std::vector<Copier> copies;
};

}  // namespace

void Lemmas::learn(Clause clause) {
    std::ranges::sort(clause);
    if (!known_.insert(clause).second) return;
    sat_.require(system_.aig.any(clause));
    clauses_.push_back(std::move(clause));
}

// ABC does not say which signals it merged. So each is made an output, and those that come back as one are equal.
void Lemmas::sweep(const std::vector<Lit>& roots, int depth) {
    const std::vector<bool> needed = system_.aig.cone(roots);
    Word signals{never};
    for (std::uint32_t node = 1; node < needed.size(); ++node) {
        if (needed[node]) signals.push_back(Lit::of(node));
    }
    Circuit circuit = cone_of(system_.aig, signals);
    if (std::optional<Circuit> smaller = sweep_by_induction(circuit, depth, deadline_.within(deadline_.remaining() / 3))) {
        circuit = std::move(*smaller);
        depth_ = std::max(depth_, depth);
    }
    swept_ = std::move(circuit.aig);
    images_.assign(needed.size(), unset);
    originals_.clear();
    too_hard_.clear();
    for (std::size_t i = 0; i < signals.size(); ++i) {
        const Lit image = images_[signals[i].node()] = circuit.outputs[i];
        const Lit signal = signals[i] ^ image.negated();
        const auto [first, is_new] = originals_.try_emplace(image.node(), signal);
        if (is_new) continue;
        if (image.is_constant()) {
            learn({!signal});
        } else {
            learn({!signal, first->second});
            learn({signal, !first->second});
        }
    }
}

Lit Lemmas::swept(Lit lit) {
    images_.resize(system_.aig.size(), unset);
    if (images_[lit.node()] == unset) {
        const Aig::Node node = system_.aig.node(lit);
        const Lit left = swept(node.left);
        const Lit image = swept_.both(left, swept(node.right));
        images_[lit.node()] = image;
    }
    return images_[lit.node()] ^ lit.negated();
}

bool Lemmas::rules_out(Lit goal) {
    if (ruled_out_.contains(goal)) return true;
    if (reachable_.contains(goal) || sat_.solve(goal, quick_conflicts) != Answer::no) return false;
    ruled_out_.insert(goal);
    return true;
}

bool Lemmas::prove(Lit goal, PdrLimits limits, Deadline::Seconds time) {
    if (rules_out(goal)) return true;
    if (reachable_.contains(goal) || too_hard_.contains(goal)) return false;
    const Lit image = swept(goal);
    Circuit cone;
    Copier copy(swept_, cone.aig);
    cone.aig.add_input();  // ABC wants one.
    cone.outputs = {copy(image)};
    copy.finish();
    Invariant found;
    if (!cone.aig.latches().empty()) {
        found = invariant_by_pdr(cone, limits, deadline_.within(time));
    } else {
        found.answer = Sat(cone.aig, deadline_).solve(cone.outputs.front(), patient_conflicts);
    }
    if (found.answer != Answer::no) {
        (found.answer == Answer::yes ? reachable_ : too_hard_).insert(goal);
        return false;
    }
    std::map<std::uint32_t, Lit> latches;
    for (const Aig::Latch& latch : swept_.latches()) {
        const Lit own = copy.image(latch.value);
        if (own != unset) latches[own.node()] = originals_.at(latch.value.node());
    }
    for (Clause& clause : found.clauses) {
        for (Lit& lit : clause) lit = latches.at(lit.node()) ^ lit.negated();
        learn(std::move(clause));
    }
    ruled_out_.insert(goal);
    return true;
}

// Most of what a sweep finds has no bearing on the goals. The solver says which clauses it used, first for the goals,
// and then to keep those clauses true, until it needs no more.
std::vector<Clause> Lemmas::invariant() {
    Word holds;
    for (const Clause& clause : clauses_) holds.push_back(system_.aig.any(clause));
    const Word goals(ruled_out_.begin(), ruled_out_.end());
    Word watched = holds;
    watched.push_back(system_.legal);
    Window window(system_.aig, watched, depth_ + 1);
    Sat sat(window.flat, deadline_);

    std::vector<bool> kept(clauses_.size());
    Word bad = window.copies.front()(goals);
    for (std::size_t steps = 1, legal_steps = 0; !bad.empty(); steps = window.copies.size() - 1, legal_steps = steps + 1) {
        Word given;
        for (std::size_t step = 0; step < legal_steps; ++step) given.push_back(window.copies[step](system_.legal));
        // The solver prefers what it is given first.
        for (const bool is_kept : {true, false}) {
            for (std::size_t i = 0; i < holds.size(); ++i) {
                for (std::size_t step = 0; step < steps && kept[i] == is_kept; ++step)
                    given.push_back(window.copies[step](holds[i]));
            }
        }
        if (sat.solve(given, std::exchange(bad, {}), patient_conflicts) != Answer::no) return clauses_;
        for (std::size_t i = 0; i < holds.size(); ++i) {
            for (std::size_t step = 0; step < steps && !kept[i]; ++step) {
                kept[i] = sat.needed(window.copies[step](holds[i]));
                if (kept[i]) bad.push_back(!window.copies.back()(holds[i]));
            }
        }
    }
    std::vector<Clause> result;
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (kept[i]) result.push_back(clauses_[i]);
    }
    return result;
}

}  // namespace hilt::certificates
