#pragma once

// A stored proof that lists no premises, or one that the merged design does not grant, may not hold for the hardware.

#include <set>

#include "host/evidence/report/report.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

class DoubtfulProofs {
public:
    /// The design must outlive it.
    explicit DoubtfulProofs(const Design& design) : design_(design), granted_(granted_premises(design)) {}

    /// Notes such proofs, and takes them out. Those of a run under earlier rules are all doubtful.
    Findings without(Findings findings, bool has_earlier_rules);
    /// Searches anew for those that are still holes of the report, and have no other proof.
    void prove_again(const Report& report, Findings& findings) const;
    /// Takes back the proofs about classes and mutants that may not hold, or that one of the report's tests may go
    /// against. Those are not made again.
    void withdraw_others(Report& report) const;

private:
    [[nodiscard]] bool is_doubtful(const Finding& finding) const;

    const Design& design_;
    Premises granted_;
    std::set<Objective> doubted_;
};

}  // namespace hilt
