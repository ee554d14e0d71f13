#pragma once

// A stored proof that lists no premises, or one that the merged design does not grant, may not hold for the hardware.

#include "host/design/design.hpp"
#include "host/evidence/report.hpp"

namespace hilt::merge {

class DoubtfulProofs {
public:
    /// The design must outlive it.
    explicit DoubtfulProofs(const Design& design) : design_(design), granted_(granted_premises(design)) {}

    /// Notes such proofs, and takes them out.
    Findings without(Findings findings);
    /// Searches anew for those that are still holes of the report, and have no other proof. A class in a state keeps
    /// its proof only if tests can do all that the hardware can.
    void prove_again(Report& report, Findings& findings) const;

private:
    [[nodiscard]] bool is_doubtful(const Finding& finding) const;

    const Design& design_;
    Premises granted_;
    Findings doubted_;
};

}  // namespace hilt::merge
