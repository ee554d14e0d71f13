#pragma once

// A search for proofs alone, under premises of the caller's choice. It tells which premises a proof needs and what
// keeps a hole open, and it finds the certificate of a proof that came without one. Clauses that proved the same
// elsewhere are tried first, which mostly leaves nothing to search for.

#include <functional>
#include <span>
#include <vector>

#include "host/engine/search/search.hpp"
#include "host/generate/reach/certificate.hpp"

namespace hilt {

struct ProofAttempt {
    Restriction restriction;
    SearchSettings settings;  ///< Their deadline is for the certificate too.
    Certificates hints;
    bool wants_certificate = true;
};

/// What an attempt made of one thing.
struct Retried {
    Finding finding;  ///< A proof lists no premises.
    bool is_reached = false;
};

/// The search of one attempt.
class ProofSearch {
public:
    /// The graph is one for the attempt's restriction, with the roots of its hints. Both must outlive it.
    ProofSearch(TestGraph& graph, const ProofAttempt& attempt);

    /// How the hints rule a goal out, if they do. Ask before the search runs.
    ProofMethod by_hints(Lit goal);
    /// Gives the proofs over time their certificate. `refuted` are the goals behind them.
    void certify(std::span<Retried> results, Word refuted);

    Search search;

private:
    TestGraph& graph_;
    const ProofAttempt& attempt_;
    Sat one_step_;
};

}  // namespace hilt
