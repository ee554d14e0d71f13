#pragma once

// Which technique looks for lemmas when, and with how much work. The cheap ones take all goals at once. PDR then takes
// one at a time, always that which has had the least work, so a goal that is merely deep holds up no other.

#include <atomic>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "host/engine/prove/inductive.hpp"
#include "host/engine/prove/lemmas.hpp"
#include "host/engine/prove/pdr.hpp"

namespace hilt {

/// Does the work of Lemmas::prove() and Lemmas::suggest(), and keeps what the next call goes on from.
class LemmaSearch {
public:
    explicit LemmaSearch(Lemmas& lemmas);

    Lemmas::Attempt prove(std::span<const Lit> goals, int effort, std::span<const Sequence> runs,
                          const std::atomic<bool>* is_over);
    void suggest(std::vector<Clause> candidates);

private:
    struct Progress {
        Frames frames;
        std::uint64_t spent = 0;
    };

    void sample(std::span<const Sequence> runs, Budget& budget);
    void merge_latches(Budget budget);
    void learn_merges(const Merges& merges);
    /// Returns false if the budget was too small.
    bool keep_inductive(std::vector<Clause> candidates, std::span<const Clause> facts, Budget& budget,
                        Extent extent = Extent::everything);
    void guess(int effort, Budget& budget);
    void take_turn(Budget& whole);
    /// Moves the goals that are settled from `open_` to `attempt_`.
    void collect();

    Lemmas& lemmas_;
    const Aig& aig_;
    Samples samples_;
    Merges merges_;
    std::vector<std::uint32_t> apart_;  ///< See equal_latches().
    std::vector<bool> is_compared_;     ///< By latch: whether the merges have taken it into account.
    std::vector<Clause> facts_;         ///< The lemmas that are over latches, apart from the merges.
    std::set<Lit> guessed_;             ///< The goals that induction has had as candidates.
    int next_mining_ = 1;  ///< The effort from which to mine invariants, with the samples that there are by then.
    bool has_used_pdr_ = false;
    bool has_suggestions_ = false;
    std::map<Lit, Progress> progress_;
    Word open_;
    Lemmas::Attempt attempt_;
    std::map<Lit, Sequence> witnesses_;
};

}  // namespace hilt
