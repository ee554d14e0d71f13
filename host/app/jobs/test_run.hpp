#pragma once

// What every command that runs tests has in common: from sources, through a target and an oracle, to a report.

#include <future>
#include <memory>
#include <optional>

#include "host/app/jobs/board_session.hpp"
#include "host/app/jobs/jobs.hpp"
#include "host/app/jobs/sweep.hpp"
#include "host/evidence/report/credit.hpp"
#include "host/generate/faults/observer.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/generate/reach/properties.hpp"
#include "host/model/coverage/recorder.hpp"
#include "host/run/pipeline/playback.hpp"
#include "host/run/targets/simulators.hpp"

namespace hilt {

class Sieve;

class TestRun {
public:
    /// Reads the design. The options must outlive it.
    TestRun(const SessionOptions& options, std::string command);

    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] Report& report() { return report_; }
    [[nodiscard]] Properties& properties() { return properties_; }
    /// For a caller that runs tests itself, in place of run(). It fills the report's tests, results and failures, and
    /// gives this what its meter credits.
    [[nodiscard]] Ledger& ledger() { return ledger_; }
    [[nodiscard]] Predictor& predictor() { return predictor_; }
    /// Null if there is none. Call prepare() first.
    [[nodiscard]] Oracle* model() { return model_.get(); }
    /// Waits for the targets. Call prepare() first.
    const Rig& rig();

    /// Compiles the model, and starts to build the targets while the caller goes on.
    void prepare();
    [[nodiscard]] GeneratorOptions generator_options(const SearchLimits& limits) const;

    /// A suite for the options' criterion.
    Generated generate(const GeneratorOptions& options);
    /// The tests of a suite that are this shard's.
    std::vector<Test> share(std::vector<Test> suite);
    /// The tests in a vector file. Its warnings go into the report.
    std::vector<Test> read_tests(const fs::path& file);
    /// The design with faults in its decisions, which is loaded when it is first needed.
    FaultyDesign& faulty();
    /// The tests with the expected values that run() would give them. Call prepare() first.
    std::vector<Test> with_checks(const std::vector<Test>& tests);

    /// Runs tests that are too many to keep. Pass the result to run(), with its tests to measure among the others.
    Swept sweep(const TestSource& source);
    /// The responses of tests that open with reset, on the chosen target, with unknown bits and the opening steps left
    /// out of `care`. Call it before run(), as often as needed. It measures nothing, and gives fewer responses than
    /// tests only if the board has failed. A board's response that differs from simulation also fails the run.
    std::vector<MaskedTrace> respond(std::span<const Test> tests);
    /// Runs, measures and judges the tests that the report keeps. Call it once.
    void run(const std::vector<Test>& tests, const Swept& swept = {}, const Meter::OnStep& on_step = {});
    /// Whether a vector file is so long that it should be read as it runs, and the options allow that.
    [[nodiscard]] bool should_stream(const fs::path& file) const;
    /// read_tests(), prepare() and run() for such a file. The report gets a spool.
    void run_streamed(const fs::path& file);

    /// `findings` must explain every hole that the tests left.
    Report conclude(Findings findings);
    /// The same for tests that did not aim at coverage: a search of little effort tells which holes no test could
    /// close.
    Report conclude_briefly(double timeout);

private:
    void settle();
    [[nodiscard]] Meter meter_for(std::span<const Test> tests, bool earns);
    /// The same for the simulator. It also measures the properties.
    [[nodiscard]] Meter crediting_meter(std::span<const Test> tests, bool earns, Meter::OnStep on_step);
    [[nodiscard]] OracleKind oracle_for(std::span<const Test> tests) const;
    void observe(const std::vector<Test>& tests);
    [[nodiscard]] Playback playback() { return {design_, predictor_, rig_.get(), options_.jobs}; }
    void judge_simulated(const std::vector<Test>& tests, Meter& meter, Examiner& examiner);
    /// Runs again, and judges, the tests that the sieve has left.
    void examine_left(const std::vector<Test>& tests, const Sieve& sieve, Examiner& examiner);
    /// `has_judge` tells whether any of the tests' own rows judges.
    void finish_run(const Meter& meter, Examiner& examiner, const Swept& swept, bool has_judge);
    [[nodiscard]] static bool any_judges(std::span<const Test> tests);
    void add_failures(const Swept& swept, Examiner& examiner);
    void audit(Counter with_random, const Findings& findings);

    const SessionOptions& options_;
    Design design_;
    Predictor predictor_;
    Ledger ledger_;
    Properties properties_;
    Report report_;
    std::unique_ptr<Oracle> model_;
    std::shared_future<Rig> rig_;
    std::optional<BoardSession> board_;
    Swept responded_;
    std::vector<std::uint64_t> positions_;  ///< Of the tests that share() chose.
    std::uint64_t suite_size_ = 0;
    bool are_tests_given_ = false;
    bool is_settled_ = false;
    std::optional<FaultyDesign> faulty_;
    std::vector<Occurrence> likely_observed_;  ///< As the generator proposes.
};

}  // namespace hilt
