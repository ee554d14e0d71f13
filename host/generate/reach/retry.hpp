#pragma once

// A search has all the premises that are granted. Asking again with others tells which of them a proof needs, and what
// keeps a hole from having one.

#include <functional>
#include <span>
#include <vector>

#include "host/model/design/objectives.hpp"
#include "host/model/design/restricted.hpp"

namespace hilt {

/// Something for which a search found no test.
struct Unmet {
    Finding* finding = nullptr;
    bool is_possible = false;  ///< The hardware can show it.
    Word lits;                 ///< In the hardware: those that it is made of.
    bool wants_cause = true;   ///< If it stays a hole, somebody will read why.
};

struct Retried {
    Finding finding;
    bool is_reached = false;
};

/// Searches briefly for proofs of those with these indices.
using Retry = std::function<std::vector<Retried>(const Restriction&, std::span<const std::size_t>)>;

/// Searches for tests of those with these indices, in which a plain clock may rest, with at most this effort and until
/// the deadline. Returns those that are still without one.
using SearchWithRests =
    std::function<std::vector<std::size_t>(std::span<const std::size_t>, int most_effort, const Deadline&)>;

/// Gives each proof its premises, and each hole that is possible its cause. A proof keeps a premise unless it was
/// shown, before the deadline, to do without. `with_rests` gets the holes that a step with no tick may close.
void qualify(const Design& design, std::span<const Unmet> unmet, const Retry& retry, const SearchWithRests& with_rests,
             const Deadline& deadline);

}  // namespace hilt
