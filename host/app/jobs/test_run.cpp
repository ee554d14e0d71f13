#include "host/app/jobs/test_run.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "hil/core/parallel.hpp"
#include "host/evidence/bundle/inputs.hpp"
#include "host/evidence/bundle/origins.hpp"
#include "host/evidence/bundle/run_name.hpp"
#include "host/evidence/report/emitted_section.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/certificates/certify.hpp"
#include "host/generate/faults/observable.hpp"
#include "host/generate/neighborhood/explain.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "host/run/oracle/model.hpp"
#include "host/run/pipeline/sieve.hpp"

namespace hilt {
namespace {

Design read_design(const SessionOptions& options) {
    options.progress("reading the design");
    return load_design(options.design);
}

bool expects_anything(const Test& test) {
    return std::ranges::any_of(test.rows, [](const Row& row) { return row.expected.care.any(); });
}

Error two_answers(const Test& test) {
    return tool_error("model-unsteady"_name, fmt::format("the model gave two answers for test '{}'", test.name),
                      "make it depend on its inputs alone, and not on time, files or addresses");
}

}  // namespace

TestRun::TestRun(const SessionOptions& options, std::string command)
    : options_(options),
      design_(read_design(options)),
      predictor_(design_),
      ledger_(design_.table.points, options.criterion),
      properties_(design_) {
    report_ = {.command = std::move(command),
               .provenance = provenance_of(design_, options.design),
               .shard = options.shard,
               .criterion = options.criterion,
               .interface = design_.interface,
               .sources = design_.table.files,
               .defines = options.design.defines,
               .parameters = options.design.parameters,
               .power_up = design_.power_up,
               .registers_without_reset = design_.registers_without_reset,
               .points = design_.table.points,
               .skipped = design_.table.skipped,
               .omissions = design_.table.omissions,
               .boundary = design_.sources.boundary,
               .warnings = design_.table.warnings};
    for (const Assumption& assumption : design_.assumptions)
        report_.assumptions.push_back({design_.text_of(assumption), assumption.in_opening});
    are_tests_given_ = report_.command == "run" || report_.command == "measure" || report_.command == "explain";
    if (!options.emitted) return;
    const Emitted& emitted = *options.emitted;
    if (!emitted.source.empty()) {
        report_.sources.insert(report_.sources.begin(), emitted.source.string());
        keep_input(report_.provenance, "origin", emitted.source);
    }
    report_.warnings.insert(report_.warnings.end(), emitted.warnings.begin(), emitted.warnings.end());
    const SourceText& verilog = emitted.design.texts.front();
    report_.attachments.push_back({fs::path(verilog.name).stem().string(), ".v", verilog.text});
    report_.sections.push_back(emitted_section(emitted));
}

void TestRun::prepare() {
    if (!options_.model.empty()) {
        options_.progress("compiling the model");
        keep_input(report_.provenance, "model", options_.model);
        model_ = load_model({options_.model, Deadline::Seconds(options_.model_timeout)}, design_.interface);
    } else if (options_.emitted && options_.emitted->interpreter) {
        model_ = options_.emitted->interpreter(design_.interface);
        report_.model_name = "the interpreter";
    }
    if (options_.board) board_.emplace(design_, options_, report_);
    rig_ = in_background(options_.jobs, [this] { return open_rig(design_, options_.jobs, options_.simulator); });
}

GeneratorOptions TestRun::generator_options(const SearchLimits& limits) const {
    const auto progress = [this](std::string_view text) {
        // A build that has failed need not wait for the search to end.
        throw_if_failed(rig_);
        if (board_) board_->check_build();
        options_.progress(text);
    };
    return {options_.criterion,
            {limits.seed, Deadline(Deadline::Seconds(limits.timeout), limits.interrupt), options_.jobs},
            progress};
}

const Rig& TestRun::rig() {
    options_.progress("building the simulator");
    const Rig& rig = rig_.get();
    if (!report_.board) report_.target = rig.responder().info();
    report_.equivalence = rig.equivalence;
    return rig;
}

Generated TestRun::generate(const GeneratorOptions& options) {
    ObservableSuite suite = options.criterion == Criterion::observable
                                ? generate_observable(design_, faulty(), options)
                                : ObservableSuite{.generated = generate_mcdc(design_, options)};
    likely_observed_ = std::move(suite.observed);
    if (suite.generated.was_cut)
        report_.cut_short.insert(options.search.deadline.interrupted() ? cuts::tests_by_user : cuts::tests);
    return std::move(suite.generated);
}

std::vector<Test> TestRun::share(std::vector<Test> suite) {
    if (options_.shard.count == 1) return suite;
    report_.suite = sha256(write_vectors(suite, design_.interface)).substr(0, 16);
    std::vector<Test> own;
    for (; suite_size_ < suite.size(); ++suite_size_) {
        if (!options_.shard.has(suite_size_)) continue;
        own.push_back(std::move(suite[suite_size_]));
        positions_.push_back(suite_size_);
    }
    std::erase_if(likely_observed_, [&](const Occurrence& seen) { return !options_.shard.has(seen.test); });
    for (Occurrence& seen : likely_observed_) seen.test /= options_.shard.count;
    return own;
}

std::vector<Test> TestRun::read_tests(const fs::path& file) {
    are_tests_given_ = true;
    note_input(report_.provenance, "vectors", file);
    VectorFile read = read_vectors(file, design_.interface, origins_from_bundle(file));
    report_.warnings.insert(report_.warnings.end(), read.warnings.begin(), read.warnings.end());
    return std::move(read.tests);
}

FaultyDesign& TestRun::faulty() {
    if (!faulty_) {
        options_.progress("putting faults into the design");
        faulty_.emplace(options_.design, design_, DesignOptions::Faults::decisions, Deadline(Deadline::Seconds(60)));
    }
    return *faulty_;
}

OracleKind TestRun::oracle_for(std::span<const Test> tests) const {
    if (model_) return OracleKind::model;
    return std::ranges::any_of(tests, expects_anything) ? OracleKind::vectors : OracleKind::recorded;
}

std::vector<Test> TestRun::with_checks(const std::vector<Test>& tests) {
    Report scratch{.oracle = oracle_for(tests)};
    Examiner examiner(design_.interface, predictor_, model_.get(), rig().responder(), scratch);
    for (const Test& test : tests) examiner.expect(test, predictor_.outputs(test));
    return std::move(scratch.tests);
}

void TestRun::observe(const std::vector<Test>& tests) {
    constexpr std::uint64_t budget = 10'000'000'000;
    options_.progress("flipping evaluations");
    const std::vector<Test> checked = with_checks(tests);
    FaultSimulator simulator(faulty(), Fault::Kind::flipped);
    Observations seen(design_, faulty(), simulator, Observations::Wanted::pairs);
    // A generated suite has been looked through already.
    const std::uint64_t each =
        (likely_observed_.empty() ? budget : budget / 10) / std::max<std::size_t>(tests.size(), 1);
    for (std::size_t index = 0; index < checked.size(); ++index)
        seen.add(index, checked[index], each, likely_observed_);
    confirm(seen, faulty(), checked, options_.jobs);
    ledger_.is_observed = [observed = seen.observed()](PointId point, const Sighting& sighting) {
        return observed.contains({sighting.test, sighting.step, {point, sighting.conditions, sighting.outcome}});
    };
}

Swept TestRun::sweep(const TestSource& source) {
    return hilt::sweep(source, {design_, options_.criterion, model_.get(), rig().responder(),
                                board_ ? &*board_ : nullptr, options_.jobs, options_.progress});
}

std::vector<MaskedTrace> TestRun::respond(std::span<const Test> tests) {
    std::vector<MaskedTrace> responses;
    const auto without_opening = [&](MaskedTrace trace) {
        for (std::uint64_t step = 0; step < design_.interface.opening_steps(); ++step)
            trace.care.set(step, Bits(trace.care.width()));
        return trace;
    };
    rig();
    playback().respond(tests, nullptr, [&](std::size_t, const Trace&, MaskedTrace predicted) {
        responses.push_back(without_opening(std::move(predicted)));
    });
    if (!board_) return responses;
    std::vector<Test> checked;
    checked.reserve(responses.size());
    for (const MaskedTrace& response : responses) checked.push_back(with_expected(tests[checked.size()], response));
    std::size_t finished = 0;
    board_->play(checked, [&](std::size_t index, const Trace& actual, const Trace& comparable) {
        const Verdict verdict = judge(tests[index], design_.interface, responses[index], actual, "simulation");
        if (verdict.mismatch_count == 0) {
            responded_.compared_bits += verdict.checked_bits;
        } else if (responded_.failed.size() < most_failures) {
            responded_.failed.push_back({tests[index], actual, comparable});
        }
        responses[finished++].value = actual;
    });
    responses.resize(finished);
    return responses;
}

Meter TestRun::meter_for(std::span<const Test> tests, bool earns) {
    Meter meter(design_, predictor_, tests);
    meter.credits_repeats = options_.criterion == Criterion::observable;
    if (earns) meter.on_credit = std::bind_front(&Ledger::add, &ledger_);
    return meter;
}

Meter TestRun::crediting_meter(std::span<const Test> tests, bool earns, Meter::OnStep on_step) {
    Meter meter = meter_for(tests, earns);
    meter.on_credited_step = [this, on_step = std::move(on_step)](std::size_t test, std::uint64_t step,
                                                                  const Bits& inputs, const Masked& predicates) {
        properties_.measure(test, step, predicates);
        if (on_step) on_step(test, step, inputs, predicates);
    };
    return meter;
}

void TestRun::run(const std::vector<Test>& tests, const Swept& swept, const Meter::OnStep& on_step) {
    const Rig& rig = this->rig();
    report_.oracle = oracle_for(tests);
    if (options_.criterion == Criterion::observable) observe(tests);

    Examiner examiner(design_.interface, predictor_, model_.get(), rig.responder(), report_);
    Meter meter = crediting_meter(tests, !(board_ && options_.board->probes), on_step);
    if (board_) {
        std::vector<Simulated> simulated;
        playback().respond(tests, &meter, [&](std::size_t index, const Trace&, MaskedTrace response) {
            options_.progress(fmt::format("running: test {} of {}", index + 1, tests.size()));
            simulated.push_back({examiner.expect(tests[index], response), std::move(response)});
        });
        board_->run(std::move(simulated), examiner, meter_for(tests, true));
    } else {
        judge_simulated(tests, meter, examiner);
    }
    finish_run(meter, examiner, swept, any_judges(tests));
}

bool TestRun::any_judges(std::span<const Test> tests) {
    return std::ranges::any_of(tests, [](const Test& test) { return std::ranges::any_of(test.rows, &Row::judges); });
}

void TestRun::finish_run(const Meter& meter, Examiner& examiner, const Swept& swept, bool has_judge) {
    if (const std::optional<Diagnostic> breach = meter.breaches()) report_.warnings.push_back(*breach);
    add_failures(swept, examiner);
    add_failures(responded_, examiner);
    if (report_.oracle == OracleKind::vectors && !has_judge) report_.oracle = OracleKind::recorded;

    if (!report_.failures.empty()) options_.progress("shrinking the failures");
    examiner.finish();
    neighborhood::mark_failures(design_, report_);
    for (std::size_t i = 0; i < report_.results.size(); ++i) {
        TestResult& result = report_.results[i];
        result.position = i < positions_.size() ? positions_[i] : suite_size_ + i - positions_.size();
        result.has_finished = !report_.ended_early() || i < report_.board->unbroken.size();
    }
}

void TestRun::judge_simulated(const std::vector<Test>& tests, Meter& meter, Examiner& examiner) {
    const std::size_t first = report_.tests.size();
    Sieve sieve(design_.interface, examiner, report_);
    playback().run({tests}, &meter, model_.get(), [&](const PlayedBlock& played) {
        options_.progress(fmt::format("running: test {} of {}", played.block.pieces.back().test + 1, tests.size()));
        sieve.take(played);
    });
    std::vector<Test> left;
    for (const std::size_t index : sieve.left()) left.push_back(tests[index - first]);
    examine_left(left, sieve, examiner);
}

void TestRun::examine_left(const std::vector<Test>& tests, const Sieve& sieve, Examiner& examiner) {
    if (tests.empty()) return;
    playback().respond(tests, nullptr, [&](std::size_t i, const Trace& actual, const MaskedTrace& predicted) {
        const std::size_t place = sieve.left()[i];
        examiner.examine(examiner.expect_at(place, tests[i], predicted), actual);
        if (!report_.results[place].has_failed && std::ranges::binary_search(sieve.failed(), place))
            throw two_answers(tests[i]);
    });
}

// They are judged by the responses that they had in the sweep, since a board may not repeat itself.
void TestRun::add_failures(const Swept& swept, Examiner& examiner) {
    report_.checked_bits += swept.checked_bits;
    add_checked_outputs(report_, swept.checked_outputs);
    if (report_.board) report_.board->compared_bits += swept.compared_bits;
    std::set<std::string> have_failed;
    for (const Failure& failure : report_.failures) have_failed.insert(failure.mismatches.front().test);
    for (auto [test, actual, comparable] : swept.failed) {
        if (have_failed.contains(test.name)) continue;
        while (std::ranges::find(report_.tests, test.name, &Test::name) != report_.tests.end()) test.name += ".first";
        MaskedTrace simulated = predictor_.outputs(test);
        Expectation expectation = examiner.expect(test, simulated);
        const std::size_t failures_before = report_.failures.size();
        if (board_) {
            examiner.examine_board(std::move(expectation), std::move(simulated), comparable, actual);
            if (!report_.ended_early()) report_.board->unbroken.push_back(false);
        } else {
            examiner.examine(expectation, actual);
        }
        if (report_.failures.size() == failures_before) throw two_answers(test);
    }
}

/// Completes what the report says of each test, once all have been judged.
void TestRun::settle() {
    if (std::exchange(is_settled_, true)) return;
    report_.evaluations = ledger_.take();
    for (std::size_t i = 0; i < report_.tests.size(); ++i) {
        report_.results.at(i).is_generated = !are_tests_given_;
        // A generated test is tied to no requirement, and the same fault would fail most of them.
        if (are_tests_given_ && properties_.is_refuted_by(i)) report_.results[i].has_failed = true;
        report_.results[i].requirements.merge(requirements_of(report_.tests[i]));
    }
}

Report TestRun::conclude(Findings findings) {
    settle();
    blame_failures(report_, findings);
    const Counter counter = count_passing(report_);
    const Objectives holes = counter.holes();
    if (report_.ended_early()) explain_the_rest(holes, findings, "the board failed before the test for it had run");
    if (options_.shard.count > 1) explain_the_rest(holes, findings, in_another_shard);
    if (options_.criterion == Criterion::observable && model_) {
        Objectives conditions = holes;
        std::erase_if(conditions, std::not_fn(&Objective::is_condition));
        explain_the_rest(conditions, findings,
                         "its effect reaches only outputs that the model leaves unchecked in these tests");
    }
    report_.coverage = counter.conclude(findings);
    if (!properties_.empty()) report_.sections.push_back(properties_.section(report_.tests, are_tests_given_));
    audit(counter, findings);
    options_.progress("certifying the proofs");
    const Deadline deadline(Deadline::Seconds(300));
    certify(design_, options_.design, report_, deadline);
    if (deadline.expired()) report_.cut_short.insert(cuts::certificates);
    report_.run = name_of_run(report_);
    return std::move(report_);
}

Report TestRun::conclude_briefly(double timeout) {
    settle();
    GeneratorOptions brief = generator_options({.timeout = timeout});
    brief.search.most_effort = 1;
    brief.on_cut = [&] { report_.cut_short.insert(cuts::proofs); };
    const Objectives holes = count(report_, [](const TestResult& result) { return result.has_finished; }).holes();
    Findings findings = options_.criterion == Criterion::observable
                            ? explain_unobserved(design_, faulty(), holes, brief)
                            : explain_holes(design_, holes, brief);
    if (brief.search.deadline.expired()) brief.on_cut();
    return conclude(std::move(findings));
}

// Proofs are about the netlist, and generated tests stay on the paths that the netlist has. Random ones may show that
// the simulator has others, or reach what a proof rules out. They earn no coverage.
void TestRun::audit(Counter with_random, const Findings& findings) {
    const std::vector<Test> tests = random_tests(design_, 16, 100, 1);
    with_random.is_observed = nullptr;
    Meter meter(design_, predictor_, tests);
    meter.on_credit = std::bind_front(&Counter::add, &with_random);
    meter.on_credited_step = [properties = properties_](std::size_t test, std::uint64_t step, const Bits&,
                                                        const Masked& predicates) mutable {
        properties.measure(test, step, predicates);
    };
    playback().run({tests}, &meter, nullptr, [](const PlayedBlock&) {});
    std::ignore = with_random.conclude(findings);
}

}  // namespace hilt
