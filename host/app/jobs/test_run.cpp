#include "host/app/jobs/test_run.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "hil/core/stoppable.hpp"
#include "host/evidence/bundle/inputs.hpp"
#include "host/evidence/bundle/origins.hpp"
#include "host/evidence/bundle/run_name.hpp"
#include "host/evidence/report/credit.hpp"
#include "host/evidence/report/emitted_section.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/certificates/certify.hpp"
#include "host/generate/neighborhood/explain.hpp"
#include "host/model/vectors/cycle.hpp"
#include "host/model/vectors/reader.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "host/run/judge/listing.hpp"
#include "host/run/oracle/model.hpp"
#include "host/run/prediction/between_edges.hpp"
#include "host/run/sources/legal_tests.hpp"
#include "host/run/sources/test_list.hpp"

namespace hilt {
namespace {

Design read_design(const SessionOptions& options) {
    options.progress("reading the design");
    return load_design(options.design);
}

/// Reads at least the first rows, so that most faults of the file show before anything is built.
bool expects_anything(const fs::path& file, const Interface& interface, bool reads_on) {
    constexpr std::size_t rows_at_once = 1U << 16U;
    refuse_too_many_steps(file, interface);
    VectorReader reader(file, interface);
    for (Rows rows{interface.input_width(), interface.output_width()}; reader.next(rows, rows_at_once); rows.clear()) {
        if (std::ranges::any_of(rows.care, [](std::uint64_t care) { return care != 0; })) return true;
        if (!reads_on) break;
    }
    return false;
}

}  // namespace

TestRun::TestRun(const SessionOptions& options, std::string command)
    : options_(options),
      shared_design_(std::make_shared<const Design>(read_design(options))),
      design_(*shared_design_),
      generator_(design_, options.design),
      recorder_(design_.table.points, options.criterion),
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
               .design = shared_design_,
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
        model_ = load_model({options_.model, Deadline::Seconds(options_.model_timeout), between_edges(design_)},
                            design_.interface);
    } else if (options_.emitted && options_.emitted->interpreter) {
        model_ = options_.emitted->interpreter(design_.interface);
        report_.model_name = "the interpreter";
    }
    bench_.emplace(design_, options_);
}

GeneratorOptions TestRun::generator_options(const SearchLimits& limits) const {
    const auto progress = [this](std::string_view text) {
        // A build that has failed need not wait for the search to end.
        if (bench_) bench_->check_builds();
        options_.progress(text);
    };
    return {options_.criterion,
            {limits.seed, Deadline(Deadline::Seconds(limits.timeout), limits.interrupt), options_.jobs},
            progress};
}

Bench& TestRun::bench() {
    Bench& bench = bench_.value();
    if (!report_.board) report_.target = bench.pipeline().simulator().info();
    report_.equivalence = bench.simulators().equivalence;
    return bench;
}

void TestRun::note_board() {
    BoardRunner* const board = bench().board();
    if (board == nullptr || !bench().device()->has_played) return;
    if (!report_.board) std::ranges::copy(board->warnings(), std::back_inserter(report_.warnings));
    report_.board = board->record();
    report_.target = board->info();
}

Generated TestRun::generate(const GeneratorOptions& options) {
    if (options.criterion == Criterion::observable) faulty();
    Generated generated = generator_.generate(options);
    time_left_ = options.search.deadline.interrupted() ? Deadline::Seconds(0) : options.search.deadline.remaining();
    if (generated.was_cut)
        report_.cut_short.insert(options.search.deadline.interrupted() ? cuts::tests_by_user : cuts::tests);
    return generated;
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
    std::erase_if(generator_.likely_observed, [&](const Occurrence& seen) { return !options_.shard.has(seen.test); });
    for (Occurrence& seen : generator_.likely_observed) seen.test /= options_.shard.count;
    return own;
}

std::vector<Test> TestRun::read_tests(const fs::path& file) {
    are_tests_given_ = true;
    VectorFile read = read_vectors(file, design_.interface, origins_from_bundle(file));
    note_input(report_.provenance, "vectors", file);
    report_.warnings.insert(report_.warnings.end(), read.warnings.begin(), read.warnings.end());
    return std::move(read.tests);
}

FaultyDesign& TestRun::faulty() {
    options_.progress("putting faults into the design");
    return generator_.faulty();
}

TestRun::Swept TestRun::sweep(const TestSource& all) {
    Pairs pairs(design_.table.points, options_.criterion);
    Credit credit(bench().pipeline(), Probes::netlist);
    credit.on_credit = [&](PointId point, const Sighting& sighting, bool is_known) {
        pairs.add(point, sighting, is_known);
        if (pairs.is_complete(point)) credit.ignore(point);
    };
    std::optional<std::uint64_t> first_legal;
    bool is_complete = true;
    Judge judge(design_, model_.get(), model_ ? OracleKind::model : OracleKind::recorded);
    judge.on_test = std::bind_front(&Unlisted::add, &unlisted_);
    const auto take = [&](const PlayedBlock& played) {
        if (!first_legal) first_legal = played.block.pieces.front().test;
        is_complete = judge.take(played);
        options_.progress(fmt::format("running sequences: {} of {}", unlisted_.end, all.count()));
        return is_complete;
    };
    LegalTests source(all, design_);
    bench().pipeline().run(source, {model_.get(), bench().device(), !model_, Probes::netlist,
                                    std::bind_front(&Credit::take, &credit), take});
    note_board();
    unlisted_.checked_outputs = judge.checked_outputs();

    const std::uint64_t end = is_complete ? all.count() : unlisted_.end;
    Swept swept{{.run = unlisted_.tests,
                 .steps = unlisted_.steps,
                 .excluded = end - unlisted_.tests,
                 .is_complete = end == all.count()}};
    // The pairs may have been ahead when the judge ended the sweep.
    std::set<std::size_t> kept = pairs.witnesses(end);
    if (kept.empty() && first_legal) kept.insert(*first_legal);
    for (const std::uint64_t number : kept)
        source.for_each(number, number + 1, [&](std::uint64_t, const Test& test) { swept.to_measure.push_back(test); });
    return swept;
}

std::vector<MaskedTrace> TestRun::respond(std::span<const Test> tests) {
    Judge judge(design_, nullptr, OracleKind::recorded);
    judge.on_test = [&](Judged& judged) {
        unlisted_.add(judged);
        return true;
    };
    const auto against_simulation = [&](const PlayedBlock& played) { return !played.on_device || judge.take(played); };
    std::vector<MaskedTrace> responses;
    for (Bench::Response& response : bench().respond(tests, against_simulation)) {
        const std::uint64_t opening = steps_before_opening_ends(tests[responses.size()], design_.interface);
        auto& [value, care] = responses.emplace_back(std::move(response.outputs));
        for (std::uint64_t step = 0; step < care.steps(); ++step) {
            value.set(step, value.at(step) & care.at(step));
            if (step < opening) care.set(step, Bits(care.width()));
        }
    }
    note_board();
    return responses;
}

void TestRun::run(const std::vector<Test>& tests, Credit::OnStep on_step) {
    if (options_.criterion == Criterion::observable) {
        const std::vector<Test> checked = with_checks(tests);
        faulty();
        options_.progress("flipping evaluations");
        recorder_.is_observed = generator_.observed(checked, options_.jobs);
    }
    TestList source(tests);
    run(source, oracle_for(tests, model_.get()), true, std::move(on_step));
}

void TestRun::run_file(const fs::path& file, bool keeps_rows) {
    // A shard is named by the hash of the whole suite, and the fault simulator goes through each test many times.
    if (options_.shard.count != 1 || options_.criterion == Criterion::observable) {
        const std::vector<Test> tests = share(read_tests(file));
        prepare();
        run(tests);
        return;
    }
    constexpr std::uintmax_t fewest_spooled_bytes = 4U << 20U;
    const bool has_model = !options_.model.empty() || (options_.emitted && options_.emitted->interpreter);
    const bool expects = expects_anything(file, design_.interface, !has_model);
    const Stoppable<std::string> hash(options_.jobs, std::bind_front(sha256_of_file, file));
    const std::size_t input = report_.provenance.inputs.size();
    report_.provenance.inputs.push_back({"vectors", file.string(), place_among_inputs(file)});
    prepare();
    const std::ptrdiff_t earlier_warnings = std::ssize(report_.warnings);
    VectorReader reader(file, design_.interface, origins_from_bundle(file));
    run(reader, expects ? OracleKind::vectors : OracleKind::recorded,
        keeps_rows || fs::file_size(file) < fewest_spooled_bytes);
    report_.provenance.inputs[input].sha256 = hash.get();
    const std::vector<Diagnostic> warnings = reader.warnings();
    report_.warnings.insert(report_.warnings.begin() + earlier_warnings, warnings.begin(), warnings.end());
}

void TestRun::run(Source& source, OracleKind oracle, bool keeps_rows, Credit::OnStep on_step,
                  std::function<void(PlayedBlock&)> review) {
    Bench& bench = this->bench();
    report_.oracle = model_ ? OracleKind::model : oracle;
    Credit credit(bench.pipeline(), Probes::simulator);
    if (!properties_.empty() || on_step) {
        credit.on_credited_step = [&](std::size_t test, std::uint64_t step, const Bits& inputs,
                                      const Masked& predicates) {
            properties_.measure(test, step, predicates);
            if (on_step) on_step(test, step, inputs, predicates);
        };
    }
    Listing listing(bench.pipeline(), model_.get(), report_, keeps_rows);
    // A given test can pass a requirement. Nobody chose the steps with no tick that a waveform has.
    if (are_tests_given_)
        listing.needs = report_.command == "measure" ? Listing::Needs::no_early_end : Listing::Needs::every_step;
    std::uint64_t steps = 0;
    const auto take = [&](const PlayedBlock& played) {
        options_.progress(fmt::format("running{}: test {}, {} steps in all", played.on_device ? " on the board" : "",
                                      played.block.pieces.back().test + 1, steps += played.block.steps));
        return listing.take(played);
    };
    if (bench.board() != nullptr) bench.board()->keep_unbroken(true);
    bench.measure(source,
                  {.model = model_.get(),
                   .device = bench.device(),
                   .reads_all = report_.oracle == OracleKind::recorded,
                   .record = std::move(review),
                   .judge = take},
                  credit, std::bind_front(&Recorder::add, &recorder_));
    note_board();
    if (const std::optional<Diagnostic> breach = credit.breaches()) report_.warnings.push_back(*breach);
    listing.add(unlisted_);
    if (!report_.failures.empty()) options_.progress("shrinking the failures");
    listing.finish();
    neighborhood::mark_failures(design_, report_);
    if (report_.board) {
        report_.board->compared_bits = listing.compared_bits;
        report_.board->matches_simulation = listing.matches_simulation;
        if (!report_.ended_early()) report_.board->unbroken.resize(report_.tests.size());
    }
    for (std::size_t i = 0; i < report_.results.size(); ++i) {
        TestResult& result = report_.results[i];
        result.position = i < positions_.size() ? positions_[i] : suite_size_ + i - positions_.size();
        if (report_.ended_early()) result.has_finished = i < report_.board->unbroken.size();
    }
}

/// Completes what the report says of each test, once all have been judged.
void TestRun::settle() {
    if (std::exchange(is_settled_, true)) return;
    report_.evaluations = recorder_.take();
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
    const Pairs pairs = count_passing(report_);
    const Objectives holes = pairs.holes();
    if (report_.ended_early()) explain_the_rest(holes, findings, "the board failed before the test for it had run");
    if (options_.shard.count > 1) explain_the_rest(holes, findings, in_another_shard);
    if (options_.criterion == Criterion::observable && model_) {
        Objectives conditions = holes;
        std::erase_if(conditions, std::not_fn(&Objective::is_condition));
        explain_the_rest(conditions, findings,
                         "its effect reaches only outputs that the model leaves unchecked in these tests");
    }
    report_.coverage = pairs.conclude(findings);
    if (!properties_.empty()) report_.sections.push_back(properties_.section(report_.tests, are_tests_given_));
    bench().audit(
        pairs, findings,
        [properties = properties_](std::size_t test, std::uint64_t step, const Bits&,
                                   const Masked& predicates) mutable { properties.measure(test, step, predicates); });
    options_.progress("certifying the proofs");
    // If the run continues another, its report has that one's certificates so far.
    certify(design_, options_.design, report_, with_grace(Deadline(time_left_)),
            {properties_.certificates(), {report_.certificates}}, options_.jobs);
    report_.run = name_of_run(report_);
    return std::move(report_);
}

Report TestRun::conclude_briefly(double timeout) {
    settle();
    // A search for tests has had a part of the same time-out.
    if (report_.search)
        timeout = std::min(
            timeout, with_grace(Deadline(Deadline::Seconds(timeout - report_.search->seconds))).remaining().count());
    GeneratorOptions brief = generator_options({.timeout = timeout});
    brief.on_cut = [&] { report_.cut_short.insert(cuts::proofs); };
    const Objectives holes = count(report_, [](const TestResult& result) { return result.has_finished; }).holes();
    Findings findings = generator_.explain(holes, brief);
    if (brief.search.deadline.expired()) brief.on_cut();
    time_left_ = brief.search.deadline.remaining();
    return conclude(std::move(findings));
}

}  // namespace hilt
