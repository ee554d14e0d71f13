#pragma once

// Simulation reaches most goals at a tiny fraction of what SAT would need, and it is the only affordable way through a
// long protocol. The fuzzer works in turns. In each, some climbs run side by side from what was known when it began,
// and their results are taken in a fixed order, so the number of cores changes only the time.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/search/fuzz/climb.hpp"
#include "host/engine/search/techniques.hpp"

namespace hilt::fuzz {

class Fuzzer {
public:
    /// The arguments must outlive it. Without `climbs` it knows nothing of slopes, and without `solves` nothing of SAT.
    Fuzzer(Frontier& frontier, const InputShape& shape, Random& random, bool climbs, bool solves)
        : frontier_(frontier), shape_(shape), random_(random), climbs_(climbs), solves_(solves) {}

    /// Takes turns until they have long found nothing, or have used up the round's share. The frontier must be
    /// focused, and keeps `reserved` in its focus.
    void run(const Round& round, std::span<const Lit> reserved);

private:
    Survey survey(const Round& round);
    void keep_summits(std::span<const Climbed> climbs);

    Frontier& frontier_;
    const InputShape& shape_;
    Random& random_;
    bool climbs_;
    bool solves_;
    Census census_;
    std::size_t counted_states_ = 0;  ///< Of the frontier's, like the next.
    std::size_t counted_samples_ = 0;
    std::vector<StateRef> summits_;  ///< The last ones were of use most lately.
    std::vector<StateRef> uncounted_;
    History history_;
};

}  // namespace hilt::fuzz
