#pragma once

#include "host/generate/faults/observer.hpp"
#include "host/generate/mcdc/generate.hpp"

namespace hilt {

struct ObservableSuite {
    Generated generated;
    std::vector<Occurrence> observed;  ///< The evaluations that make its pairs.
};

/// A suite whose pairs reach the outputs, and proofs for the conditions that have no such pair.
ObservableSuite generate_observable(const Design& design, const FaultyDesign& faulty, const GeneratorOptions& options);

/// Whether the finding is a proof that flips reach no output, and not that there is no masking pair.
bool is_about_outputs(const Finding& finding);

/// Like explain_holes(), for holes of this criterion.
Findings explain_unobserved(const Design& design, const FaultyDesign& faulty, const Objectives& holes,
                            const GeneratorOptions& options);

}  // namespace hilt
