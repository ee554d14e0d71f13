#pragma once

// A search has all the premises that are granted. Asking again with fewer tells which of them a proof needs.

#include <functional>
#include <span>
#include <vector>

#include "host/generate/reach/attempt.hpp"

namespace hilt {

/// Something for which a search found no test.
struct Unmet {
    Finding* finding = nullptr;
    bool is_possible = false;  ///< The hardware can show it.
    Word lits;                 ///< In the hardware: those that it is made of.
    bool wants_cause = true;   ///< If it stays a hole, somebody will read why.
};

/// Makes the attempt for those with these indices.
using Retry = std::function<std::vector<Retried>(const ProofAttempt&, std::span<const std::size_t>)>;

/// For one attempt among several: little effort, and half of the time that is left.
SearchSettings briefly(SearchSettings settings);

/// Gives each proof its premises and its certificate. `grounds` are those of the search that found them. A proof keeps
/// a premise unless it was shown to do without, before the deadline of `settings`.
void qualify_proofs(const Design& design, std::span<const Unmet> unmet, const Grounds& grounds, const Retry& retry,
                    const SearchSettings& settings);

}  // namespace hilt
