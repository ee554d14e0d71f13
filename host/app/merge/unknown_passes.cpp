#include "host/app/merge/unknown_passes.hpp"

#include <algorithm>
#include <utility>

#include "host/run/judge/judge.hpp"

namespace hilt {

void fail_unknown_passes(const Design& design, Report& run) {
    const Interface& interface = design.interface;
    Predictor predictor(design, false);
    Judge judge(design, nullptr, OracleKind::vectors);
    for (std::size_t index = 0; index < run.tests.size(); ++index) {
        const Test& test = run.tests[index];
        TestResult& result = run.results[index];
        if (result.has_failed || !result.has_finished || std::ranges::none_of(test.rows, &Row::judges)) continue;
        judge.on_test = [&](Judged& judged) {
            if (judged.sources.empty()) return true;
            if (test.rows.front().origin == Origin::model) {
                for (Mismatch& mismatch : judged.verdict.mismatches) mismatch.source = "model";
            }
            result.has_failed = true;
            run.failures.push_back({std::move(judged.verdict.mismatches), judged.verdict.mismatch_count});
            return true;
        };
        Cutter cutter({&test, 1}, interface.input_width(), interface.output_width(), predictor.block_steps());
        for (PlayedBlock played; cutter.next(played.block); judge.take(played)) {
            played.find_openings(interface);
            predictor.predict(played.block, played.predicted);
            played.simulated = {.outputs = played.predicted.outputs, .steps = played.block.steps};
        }
    }
}

}  // namespace hilt
