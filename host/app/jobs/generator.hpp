#pragma once

// Tests and proofs for one design, under any criterion.

#include <optional>
#include <vector>

#include "host/generate/faults/observable.hpp"
#include "host/model/coverage/results.hpp"

namespace hilt {

class Generator {
public:
    /// Both must outlive it.
    Generator(const Design& design, const DesignOptions& options) : design_(design), options_(options) {}

    Generated generate(const GeneratorOptions& options);
    /// A search of little effort tells which holes no test could close.
    Findings explain(const Objectives& holes, GeneratorOptions options);
    /// Which evaluations change an output that their test checks, if they are flipped. The tests have their expected
    /// values.
    std::function<bool(PointId, const Sighting&)> observed(const std::vector<Test>& tests, std::size_t jobs);
    /// The design with faults in its decisions, which is loaded when it is first needed.
    FaultyDesign& faulty();

    /// Where the last suite should show its pairs under the observable criterion. Clear it for other tests.
    std::vector<Occurrence> likely_observed;

private:
    const Design& design_;
    const DesignOptions& options_;
    std::optional<FaultyDesign> faulty_;
};

}  // namespace hilt
