#include "host/engine/prove/lemmas.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/prove/lemma_search.hpp"

namespace hilt {

Lemmas::Lemmas(const Aig& aig, const Deadline& deadline) : aig_(aig), deadline_(deadline), sat_(aig, deadline) {}

Lemmas::~Lemmas() = default;

LemmaSearch& Lemmas::search() {
    if (!search_) search_ = std::make_unique<LemmaSearch>(*this);
    return *search_;
}

Lemmas& Lemmas::aside() {
    if (!aside_) aside_ = std::make_unique<Lemmas>(aig_, deadline_);
    return *aside_;
}

Lemmas::Attempt Lemmas::prove(std::span<const Lit> goals, int effort, std::span<const Sequence> runs,
                              const std::atomic<bool>* is_over) {
    return goals.empty() ? Attempt() : search().prove(goals, effort, runs, is_over);
}

void Lemmas::suggest(std::vector<Clause> candidates) {
    search().suggest(std::move(candidates));
}

bool Lemmas::learn(Clause clause) {
    std::ranges::sort(clause);
    if (clause.size() == 1) ruled_out_.insert(!clause.front());
    if (std::ranges::count(clause, always) != 0 || !known_.insert(clause).second) return false;
    clauses_.push_back(std::move(clause));
    return true;
}

bool Lemmas::rules_out(Lit goal, int conflicts) {
    if (ruled_out_.contains(goal)) return true;
    for (; loaded_ < clauses_.size(); ++loaded_) sat_.require_any(clauses_[loaded_]);
    if (sat_.solve(goal, conflicts) != Answer::no) return false;
    ruled_out_.insert(goal);
    return true;
}

bool Lemmas::rules_out(Lit goal) {
    constexpr int conflicts = 10'000;
    const auto [allowed, is_new] = allowed_by_.try_emplace(goal);
    if (std::exchange(allowed->second, clauses_.size()) == clauses_.size() && !is_new) return ruled_out_.contains(goal);
    return rules_out(goal, conflicts);
}

}  // namespace hilt
