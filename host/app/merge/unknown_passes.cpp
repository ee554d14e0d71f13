#include "host/app/merge/unknown_passes.hpp"

#include <algorithm>
#include <utility>

#include "host/model/vectors/traces.hpp"
#include "host/run/prediction/predictor.hpp"
#include "host/run/prediction/unknown_outputs.hpp"

namespace hilt {

void fail_unknown_passes(const Design& design, Report& run) {
    const Interface& interface = design.interface;
    Predictor predictor(design);
    UnknownOutputs unknown_outputs(design);
    for (std::size_t index = 0; index < run.tests.size(); ++index) {
        const Test& test = run.tests[index];
        TestResult& result = run.results[index];
        if (result.has_failed || !result.has_finished || std::ranges::none_of(test.rows, &Row::judges)) continue;
        const MaskedTrace simulated = predictor.outputs(test);
        MaskedTrace expected = expected_of(test, interface.output_width());
        Trace asked(interface.output_width(), test.steps());
        const std::uint64_t opening = opens_with_reset(test, interface) ? interface.opening_steps() : 0;
        for (std::uint64_t step = opening; step < asked.steps(); ++step)
            asked.set(step, expected.care.at(step) & ~simulated.care.at(step));
        const Resolution resolution = unknown_outputs.resolve(test, std::move(asked));
        if (resolution.sources.empty()) continue;
        for (std::uint64_t step = 0; step < expected.care.steps(); ++step) {
            expected.care.set(step, expected.care.at(step) & (simulated.care.at(step) | resolution.unknown.at(step)));
            expected.value.set(step, expected.value.at(step) & expected.care.at(step));
        }
        Verdict verdict = judge(test, interface, expected, simulated.value,
                                test.rows.front().origin == Origin::model ? "model" : "vectors", resolution.unknown);
        for (Mismatch& mismatch : verdict.mismatches) {
            if (mismatch.unknown.any()) unknown_outputs.explain(mismatch, resolution.sources);
        }
        result.has_failed = true;
        run.failures.push_back({std::move(verdict.mismatches), verdict.mismatch_count});
    }
}

}  // namespace hilt
