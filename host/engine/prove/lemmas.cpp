#include "host/engine/prove/lemmas.hpp"

#include <algorithm>
#include <utility>

#include "hil/core/parallel.hpp"
#include "host/engine/prove/inductive.hpp"

namespace hilt {
namespace {

constexpr int quick_conflicts = 10'000;
constexpr int patient_conflicts = 200'000;

/// Those of `names` whose goal is true in some step.
Word true_in(const Aig& aig, const Word& goals, const Word& names, const Sequence& sequence) {
    Simulator simulator(aig, goals);
    std::set<Lit> seen;
    for (Player player(simulator, std::span(&sequence, 1)); player.next() != 0;) {
        for (std::size_t i = 0; i < goals.size(); ++i) {
            if (simulator.in_lane(0, goals[i])) seen.insert(names[i]);
        }
    }
    return {seen.begin(), seen.end()};
}

}  // namespace

bool Lemmas::learn(Clause clause) {
    std::ranges::sort(clause);
    if (!known_.insert(clause).second) return false;
    sat_.require_any(clause);
    clauses_.push_back(std::move(clause));
    return true;
}

// ABC does not say which signals it merged. So each is made an output, and those that come back as one are equal.
bool Lemmas::sweep(std::span<const Lit> roots, int depth, Deadline::Seconds time) {
    const std::vector<bool> needed = aig_.cone(roots);
    Word signals{never};
    for (std::uint32_t node = 1; node < needed.size(); ++node) {
        if (needed[node]) signals.push_back(Lit::of(node));
    }
    Circuit circuit = cone_of(aig_, signals);
    std::optional<Circuit> smaller = sweep_by_induction(circuit, depth, deadline_.within(time));
    if (smaller) {
        circuit = std::move(*smaller);
        depth_ = std::max(depth_, depth);
    }
    swept_ = std::move(circuit.aig);
    images_.assign(needed.size(), unset);
    originals_.clear();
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
    return smaller.has_value();
}

Lit Lemmas::swept(Lit lit) {
    images_.resize(aig_.size(), unset);
    if (images_[lit.node()] == unset) {
        const Aig::Node node = aig_.node(lit);
        const Lit left = swept(node.left);
        const Lit image = swept_.both(left, swept(node.right));
        images_[lit.node()] = image;
    }
    return images_[lit.node()] ^ lit.negated();
}

bool Lemmas::has_swept(std::span<const Lit> goals) const {
    const std::vector<bool> needed = aig_.cone(goals, Aig::Reach::one_step);
    for (std::uint32_t node = 0; node < needed.size(); ++node) {
        const bool is_needed_leaf = node == 0 || (needed[node] && aig_.node(Lit::of(node)).kind != Aig::Kind::gate);
        if (is_needed_leaf && (node >= images_.size() || images_[node] == unset)) return false;
    }
    return true;
}

bool Lemmas::rules_out(Lit goal) {
    if (ruled_out_.contains(goal)) return true;
    const auto [allowed, is_new] = allowed_by_.try_emplace(goal);
    if (std::exchange(allowed->second, clauses_.size()) == clauses_.size() && !is_new) return false;
    if (sat_.solve(goal, quick_conflicts) != Answer::no) return false;
    ruled_out_.insert(goal);
    return true;
}

/// The cone of some goals in the swept circuit. Its first latch says that every step so far has kept to what is known,
/// as each must, so that PDR need not find that again.
struct Lemmas::Question {
    Circuit circuit;
    Word goals;
    Lit known = always;
    Word originals;  ///< By latch.
};

Lemmas::Question Lemmas::question(const Word& goals) {
    Word images(goals.size());
    std::ranges::transform(goals, images.begin(), [&](Lit goal) { return swept(goal); });
    Question result;
    Aig& cone = result.circuit.aig;
    const Lit so_far = cone.add_latch(true);
    Copier copy(swept_, cone);
    copy.copy_inputs(swept_.inputs().size());
    if (cone.inputs().empty()) cone.add_input();  // Else a witness would not show its length.
    result.goals = copy(images);
    copy.finish();
    result.circuit.outputs = {cone.both(so_far, cone.any(result.goals))};

    result.originals.resize(cone.latches().size(), always);
    for (const Aig::Latch& latch : swept_.latches()) {
        const Lit own = copy.image(latch.value);
        if (own != unset) result.originals[cone.node(own).index] = originals_.at(latch.value.node());
    }
    const auto is_inside = [&](Lit lit) {
        const Lit image = images_[lit.node()];
        return image != unset && copy.image(image) != unset;
    };
    Word holds;
    for (Clause clause : from_pdr_) {
        if (!std::ranges::all_of(clause, is_inside)) continue;
        for (Lit& lit : clause) lit = copy(swept(lit));
        holds.push_back(cone.any(clause));
    }
    result.known = cone.all(holds);
    cone.set_next(so_far, cone.both(so_far, result.known));
    result.circuit.outputs.front() = cone.both(result.circuit.outputs.front(), result.known);
    return result;
}

std::vector<Lemmas::Attempt> Lemmas::attempt(std::span<const Word> groups, PdrLimits limits, std::size_t jobs) {
    std::vector<Question> questions;
    for (const Word& group : groups) questions.push_back(question(group));
    std::vector<Reachability> answers(groups.size());
    parallel_for(groups.size(), jobs, [&](std::size_t i) {
        const Aig& cone = questions[i].circuit.aig;
        answers[i] = reach_by_pdr(questions[i].circuit, limits, deadline_);
        std::vector<Clause>& clauses = answers[i].clauses;
        const Lit so_far = cone.latches().front().value;
        std::erase_if(clauses, [&](const Clause& clause) { return std::ranges::count(clause, so_far) != 0; });
        for (Clause& clause : clauses) std::erase(clause, !so_far);
        clauses = inductive_part(cone, std::move(clauses), questions[i].known, deadline_.within(2 * limits.time));
    });

    std::vector<Attempt> attempts;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const Aig& cone = questions[i].circuit.aig;
        for (Clause& clause : answers[i].clauses) {
            for (Lit& lit : clause) lit = questions[i].originals[cone.node(lit).index] ^ lit.negated();
            if (learn(clause)) from_pdr_.push_back(clause);
        }
        // The solver's own view is weaker than the swept circuit's only by the conflicts that it is allowed.
        if (answers[i].answer == Answer::no && sat_.solve({}, groups[i], patient_conflicts) == Answer::no)
            ruled_out_.insert(groups[i].begin(), groups[i].end());
        attempts.push_back({true_in(cone, questions[i].goals, groups[i], answers[i].witness),
                            std::move(answers[i].witness), answers[i].expired});
    }
    return attempts;
}

void Lemmas::suggest(std::vector<Clause> candidates) {
    for (Clause& clause : inductive_part(aig_, std::move(candidates), always, deadline_)) learn(std::move(clause));
}

}  // namespace hilt
