#pragma once

// What every command that runs tests has in common: from sources, through a target and an oracle, to a report.

#include <memory>
#include <optional>

#include "host/app/jobs/bench.hpp"
#include "host/app/jobs/generator.hpp"
#include "host/generate/reach/properties.hpp"
#include "host/model/coverage/recorder.hpp"
#include "host/model/vectors/test_source.hpp"
#include "host/run/judge/unlisted.hpp"

namespace hilt {

class TestRun {
public:
    /// Reads the design. The options must outlive it.
    TestRun(const SessionOptions& options, std::string command);

    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] Report& report() { return report_; }
    [[nodiscard]] Properties& properties() { return properties_; }

    /// Compiles the model, and starts to build the targets while the caller goes on. All that runs tests needs it.
    void prepare();
    [[nodiscard]] GeneratorOptions generator_options(const SearchLimits& limits) const;

    /// A suite for the options' criterion.
    Generated generate(const GeneratorOptions& options);
    /// The tests of a suite that are this shard's.
    std::vector<Test> share(std::vector<Test> suite);
    /// The tests in a vector file. Its warnings go into the report.
    std::vector<Test> read_tests(const fs::path& file);
    /// The design with faults in its decisions.
    FaultyDesign& faulty();
    /// The tests with the expected values that run() would give them.
    std::vector<Test> with_checks(std::span<const Test> tests) { return bench().with_checks(tests, model_.get()); }

    /// What became of tests that are too many to list.
    struct Swept {
        SweepTotals totals;
        std::vector<Test> to_measure;  ///< The few that should show all their coverage.
    };
    /// Runs and judges them in constant memory, and measures nothing. Those that fail join the tests of run(), so the
    /// source must last until then.
    Swept sweep(const TestSource& all);
    /// The responses of tests that open with reset, on the chosen target, with unknown bits and the opening steps left
    /// out of `care`. Call it before run(), as often as needed. It measures nothing, and gives fewer responses than
    /// tests only if the board has failed. A board's response that differs from simulation also fails the run.
    std::vector<MaskedTrace> respond(std::span<const Test> tests);

    /// Runs, measures and judges the tests that the report lists. Call one of these three, once.
    void run(const std::vector<Test>& tests, Credit::OnStep on_step = {});
    /// This one calls prepare(). Unless it `keeps_rows`, the report of a long file has them in a spool.
    void run_file(const fs::path& file, bool keeps_rows);
    /// The source numbers its tests from 0. Under the observable criterion they earn no condition. A model is the
    /// oracle wherever there is one. `review` sees each block first, as Plan::record does.
    void run(Source& source, OracleKind oracle, bool keeps_rows, Credit::OnStep on_step = {},
             std::function<void(PlayedBlock&)> review = {});

    /// `findings` must explain every hole that the tests left.
    Report conclude(Findings findings);
    /// The same for tests that did not aim at coverage: a search of little effort tells which holes no test could
    /// close.
    Report conclude_briefly(double timeout);

private:
    /// Waits for the simulators.
    Bench& bench();
    /// Puts into the report what the board has done so far.
    void note_board();
    void settle();

    const SessionOptions& options_;
    std::shared_ptr<const Design> shared_design_;
    const Design& design_;
    Generator generator_;
    Recorder recorder_;
    Properties properties_;
    Report report_;
    std::unique_ptr<Oracle> model_;
    std::optional<Bench> bench_;
    Unlisted unlisted_;                     ///< Of sweep() and respond().
    std::vector<std::uint64_t> positions_;  ///< Of the tests that share() chose.
    std::uint64_t suite_size_ = 0;
    Deadline::Seconds time_left_{0};  ///< What the last search left of its time-out, for certificates.
    bool are_tests_given_ = false;
    bool is_settled_ = false;
};

}  // namespace hilt
