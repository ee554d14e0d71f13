#include "host/run/session.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <tuple>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "hil/core/parallel.hpp"
#include "host/mcdc/generate.hpp"
#include "host/oracle/model.hpp"
#include "host/run/board_session.hpp"
#include "host/run/examiner.hpp"
#include "host/run/rig.hpp"
#include "host/vectors/vector_file.hpp"

namespace hilt {
namespace {

Design read_design(const SessionOptions& options) {
    options.progress("reading the design");
    return load_design(options.design);
}

bool expects_anything(const Test& test) {
    return std::ranges::any_of(test.rows, [](const Row& row) { return row.expected.care.any(); });
}

class Session {
public:
    Session(const SessionOptions& options, std::string command)
        : options_(options),
          design_(read_design(options)),
          predictor_(design_),
          counter_(design_.copies.points, options.criterion) {
        report_ = {.command = std::move(command),
                   .criterion = options.criterion,
                   .interface = design_.interface,
                   .sources = design_.copies.files,
                   .defines = options.design.defines,
                   .parameters = options.design.parameters,
                   .power_up = design_.power_up,
                   .registers_without_reset = design_.registers_without_reset,
                   .points = design_.copies.points,
                   .skipped = design_.copies.skipped,
                   .warnings = design_.copies.warnings};
    }

    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] Report& report() { return report_; }
    [[nodiscard]] Objectives holes() const { return counter_.holes(); }

    /// Compiles the model, and starts to build the targets while the caller goes on.
    void prepare() {
        if (!options_.model.empty()) {
            options_.progress("compiling the model");
            model_ = load_model({options_.model, Deadline::Seconds(options_.model_timeout)}, design_.interface);
        }
        if (options_.board) board_.emplace(design_, options_);
        rig_ = in_background(options_.jobs, [this] { return open_rig(design_, options_.jobs); });
    }

    [[nodiscard]] GeneratorOptions generator_options(const SearchLimits& limits) const {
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

    void run(const std::vector<Test>& tests) {
        options_.progress("building the simulator");
        const Rig& rig = rig_.get();
        report_.target = rig.responder().info();
        report_.equivalence = rig.equivalence;
        report_.oracle = std::ranges::any_of(tests, expects_anything) ? OracleKind::vectors : OracleKind::recorded;
        if (model_) report_.oracle = OracleKind::model;

        Examiner examiner(design_.interface, predictor_, model_.get(), rig.responder(), report_);
        std::vector<Simulated> for_board;
        const auto examine = [&](std::size_t index, const Trace& actual) {
            options_.progress(fmt::format("running: test {} of {}", index + 1, tests.size()));
            MaskedTrace response = checked_response(tests[index], actual);
            Expectation expectation = examiner.expect(tests[index], response);
            if (board_) {
                for_board.push_back({std::move(expectation), std::move(response)});
            } else {
                examiner.examine(expectation, actual);
            }
        };
        const bool board_measures = board_ && options_.board->probes;
        Observer observer{Meter(design_.interface, predictor_, tests, board_measures ? nullptr : &counter_)};
        if (!rig.judged) observer.on_response = examine;
        rig.measuring->run(tests, observer);
        if (rig.judged) rig.judged->run(tests, {.on_response = examine});
        if (board_)
            board_->run(report_, std::move(for_board), examiner,
                        Meter(design_.interface, predictor_, tests, &counter_, false));

        if (!report_.failures.empty()) options_.progress("shrinking the failures");
        examiner.finish();
        report_.run = sha256(fmt::format("{}\n{}\n{}\n{}", design_.copies.plain.text, design_.copies.top_code,
                                         write_vectors(tests, design_.interface), report_.target.kind))
                          .substr(0, 16);
    }

    Report conclude(Findings findings) {
        if (report_.ended_early()) {
            const Finding cut_short{.reason = "the board failed before the test for it had run"};
            const Objectives missing = holes();
            for (const ConditionId condition : missing.conditions)
                findings.conditions.try_emplace(condition, cut_short);
            for (const Branch branch : missing.branches) findings.branches.try_emplace(branch, cut_short);
        }
        report_.coverage = counter_.conclude(findings);
        audit(findings);
        return std::move(report_);
    }

private:
    MaskedTrace checked_response(const Test& test, const Trace& actual) {
        MaskedTrace predicted = predictor_.outputs(test);
        check_response(design_, test, predicted, actual);
        return predicted;
    }

    /// Proofs are about the netlist, and generated tests stay on the paths that the netlist has. Random ones may show
    /// that the simulator has others, or reach what a proof rules out. They earn no coverage.
    void audit(const Findings& findings) {
        const std::vector<Test> tests = random_tests(design_, 16, 100, 1);
        const auto check = [&](std::size_t test, const Trace& actual) { checked_response(tests[test], actual); };
        const Rig& rig = rig_.get();
        Counter with_random = counter_;
        rig.measuring->run(tests, {Meter(design_.interface, predictor_, tests, &with_random), check});
        if (rig.judged) rig.judged->run(tests, {.on_response = check});
        std::ignore = with_random.conclude(findings);
    }

    const SessionOptions& options_;
    Design design_;
    Predictor predictor_;
    Counter counter_;
    Report report_;
    std::unique_ptr<Oracle> model_;
    std::shared_future<Rig> rig_;
    std::optional<BoardSession> board_;
};

}  // namespace

Report run_mcdc(const SessionOptions& options, const SearchLimits& limits) {
    Session session(options, "mcdc");
    session.prepare();
    const auto start = std::chrono::steady_clock::now();
    const GeneratorOptions generator = session.generator_options(limits);
    const Generated generated = generate_mcdc(session.design(), generator);
    SearchSummary search{limits.seed, limits.timeout,
                         Deadline::Seconds(std::chrono::steady_clock::now() - start).count()};
    if (generated.was_cut)
        search.end = generator.search.deadline.interrupted() ? SearchEnd::interrupted : SearchEnd::time_out;
    session.report().search = search;
    session.run(generated.tests);
    return session.conclude(generated.findings);
}

Report run_vectors(const SessionOptions& options, const fs::path& vectors, double timeout) {
    Session session(options, "run");
    const Interface& interface = session.design().interface;
    const VectorFile file = read_vectors(vectors, interface);
    std::vector<Diagnostic>& warnings = session.report().warnings;
    warnings.insert(warnings.end(), file.warnings.begin(), file.warnings.end());
    session.prepare();
    session.run(file.tests);
    GeneratorOptions brief = session.generator_options({.timeout = timeout});
    brief.search.most_effort = 1;
    return session.conclude(explain_holes(session.design(), session.holes(), brief));
}

Interface inspect_design(const DesignOptions& options) {
    return load_design(options).interface;
}

}  // namespace hilt
