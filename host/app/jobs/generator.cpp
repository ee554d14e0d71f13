#include "host/app/jobs/generator.hpp"

#include <algorithm>

namespace hilt {

FaultyDesign& Generator::faulty() {
    if (!faulty_) faulty_.emplace(options_, design_, DesignOptions::Faults::decisions, Deadline(Deadline::Seconds(60)));
    return *faulty_;
}

Generated Generator::generate(const GeneratorOptions& options) {
    if (options.criterion != Criterion::observable) return generate_mcdc(design_, options);
    // Proofs about outputs bring no certificates, so time is left for finding those.
    GeneratorOptions shorter = options;
    shorter.search.deadline = options.search.deadline.within(options.search.deadline.remaining() * 0.8);
    ObservableSuite suite = generate_observable(design_, faulty(), shorter);
    likely_observed = std::move(suite.observed);
    return std::move(suite.generated);
}

Findings Generator::explain(const Objectives& holes, GeneratorOptions options) {
    options.search.most_effort = 1;
    return options.criterion == Criterion::observable ? explain_unobserved(design_, faulty(), holes, options)
                                                      : explain_holes(design_, holes, options);
}

std::function<bool(PointId, const Sighting&)> Generator::observed(const std::vector<Test>& tests, std::size_t jobs) {
    constexpr std::uint64_t budget = 10'000'000'000;
    FaultSimulator simulator(faulty(), Fault::Kind::flipped);
    Observations seen(design_, faulty(), simulator, Observations::Wanted::pairs);
    // A generated suite has been looked through already.
    const std::uint64_t each =
        (likely_observed.empty() ? budget : budget / 10) / std::max<std::size_t>(tests.size(), 1);
    for (std::size_t index = 0; index < tests.size(); ++index) seen.add(index, tests[index], each, likely_observed);
    confirm(seen, faulty(), tests, jobs);
    return [observed = seen.observed()](PointId point, const Sighting& sighting) {
        return observed.contains({sighting.test, sighting.step, {point, sighting.conditions, sighting.outcome}});
    };
}

}  // namespace hilt
