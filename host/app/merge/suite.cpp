#include "host/app/merge/suite.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "host/evidence/report/gaps.hpp"
#include "host/evidence/report/spool_writer.hpp"

namespace hilt {
namespace {

struct RunTest {
    std::size_t run = 0;
    std::size_t test = 0;
};

/// A test in the shards of one job.
struct SharedTest {
    std::map<std::size_t, std::uint64_t> bits_by_shard;
    std::uint64_t counted = 0;  ///< The most of them.
};

/// A decision's id says nothing of its `start`, and an evaluation from before that would earn coverage.
void require_same_starts(std::span<const StoredRun> runs) {
    const auto starts = [](const StoredRun& run) {
        std::multiset<std::pair<std::string, std::uint64_t>> all;
        if (!run.bundle.design.decisions) return all;
        for (const GivenDecision& decision : *run.bundle.design.decisions)
            all.emplace(decision.point.text, decision.start);
        return all;
    };
    for (const StoredRun& run : runs) {
        if (starts(run) == starts(runs.front())) continue;
        throw input_error("runs-differ"_name, {run.bundle.folder.string()},
                          fmt::format("this run's decisions start at other steps than those of '{}'",
                                      runs.front().bundle.folder.string()),
                          "repeat the runs with the same diagram and the same --decision");
    }
}

class Suite {
public:
    Suite(std::span<const StoredRun> runs, const Design& design, Report& report) : runs_(runs), report_(report) {
        for (const StoredRun& run : runs) {
            const Report& own = parts_.emplace_back(run.read_tests(design, stored_.emplace_back()));
            places_.emplace_back(own.tests.size());
            for (const Test& test : own.tests) names_.insert(test.name);
        }
        for (const RunTest origin : in_order()) add_test(origin);
    }

    /// If they are many, the report gets a spool, and only the openings and what its page can draw.
    void add_rows() {
        constexpr std::size_t most_rows = 100'000;
        std::size_t rows = 0;
        for (const StoredTest* test : united_) rows += test->row_count;
        std::size_t left = rows <= most_rows ? rows : most_rows / 5;
        for (std::size_t i = 0; i < united_.size(); ++i) {
            report_.tests[i].rows = united_[i]->head(std::max<std::size_t>(left, united_[i]->opening_steps)).rows;
            left -= std::min(left, united_[i]->row_count);
        }
        if (rows <= most_rows) return;
        SpoolWriter writer(report_.interface);
        for (std::size_t i = 0; i < united_.size(); ++i) {
            for (std::size_t index = 0; index < united_[i]->parts(); ++index) {
                Rows part = united_[i]->part(index);
                part.names = {report_.tests[i].name};
                writer.write(part);
            }
        }
        const std::shared_ptr<Spool> spool = writer.finish();
        for (const StoredTest* test : united_) spool->steps.push_back(test->steps);
        report_.spool = spool;
    }

    /// For the runs whose reports do not say what they checked.
    void add_expected_outputs() {
        for (std::size_t run = 0; run < runs_.size(); ++run) {
            if (runs_[run].report.contains("unchecked_outputs")) continue;
            for (const std::size_t test : places_[run]) {
                const Bits& judged = united_[test]->judged;
                if (report_.results[test].checked_bits != 0 && judged.any()) add_checked_outputs(report_, judged);
            }
        }
    }

    void add_evaluations() {
        for (std::size_t run = 0; run < parts_.size(); ++run) {
            for (Measured& measured : parts_[run].evaluations) {
                if (!parts_[run].results[measured.sighting.test].has_finished) continue;
                measured.sighting.test = places_[run][measured.sighting.test];
                measured.sighting.run = run;
                report_.evaluations.push_back(std::move(measured));
            }
        }
        // Of two runs that measured the same, the report names the board.
        const auto what = [](const Measured& m) {
            return std::tuple(m.sighting.test, m.sighting.step, m.point, m.sighting.ordinal, !m.is_known);
        };
        std::ranges::stable_sort(report_.evaluations, {}, [&](const Measured& measured) {
            return std::pair(what(measured), report_.runs[measured.sighting.run].measured_on != "board");
        });
        report_.evaluations.erase(std::ranges::unique(report_.evaluations, {}, what).begin(),
                                  report_.evaluations.end());
    }

    void add_failures() {
        std::map<std::size_t, Failure> failures;
        for (std::size_t run = 0; run < parts_.size(); ++run) {
            const std::map<std::string, std::size_t> tests = tests_of(run);
            for (Failure& failure : parts_[run].failures) {
                const std::size_t test = tests.at(failure.mismatches.front().test);
                report_.results[test].has_failed = true;
                for (Mismatch& mismatch : failure.mismatches) mismatch.test = report_.tests[test].name;
                failures.try_emplace(test, std::move(failure));
            }
        }
        for (auto& [test, failure] : failures) report_.failures.push_back(std::move(failure));
    }

    void add_warnings() {
        std::set<std::pair<Place, std::string>> said;
        for (const Report& part : parts_) {
            for (const Diagnostic& warning : part.warnings) {
                if (said.emplace(warning.place, warning.message).second) report_.warnings.push_back(warning);
            }
        }
    }

    /// Those of the first job that has any. The same shard on a second target adds no sequences.
    void add_classes() {
        std::string job;
        std::set<std::size_t> shards;
        for (std::size_t run = 0; run < runs_.size(); ++run) {
            if (runs_[run].report.at("classes").is_null() || (!job.empty() && runs_[run].job() != job)) continue;
            job = runs_[run].job();
            if (!shards.insert(runs_[run].shard().index).second) continue;
            ClassResults own = runs_[run].classes(tests_of(run));
            if (!report_.classes) {
                report_.classes = std::move(own);
                continue;
            }
            SweepTotals& totals = report_.classes->sequences;
            report_.classes->planned += own.planned;
            totals = {totals.run + own.sequences.run, totals.steps + own.sequences.steps,
                      totals.excluded + own.sequences.excluded, totals.is_complete && own.sequences.is_complete};
        }
    }

private:
    /// The user's tests come first, and so keep their names. A job's shards give back its order.
    [[nodiscard]] std::vector<RunTest> in_order() const {
        std::vector<RunTest> origins;
        std::vector<std::string> jobs;
        for (std::size_t run = 0; run < parts_.size(); ++run) {
            jobs.push_back(runs_[run].job());
            for (std::size_t test = 0; test < parts_[run].tests.size(); ++test) origins.push_back({run, test});
        }
        std::ranges::stable_sort(origins, {}, [&](const RunTest& origin) {
            const TestResult& result = parts_[origin.run].results[origin.test];
            return std::tie(result.is_generated, jobs[origin.run], result.position);
        });
        return origins;
    }

    void add_test(RunTest origin) {
        const StoredTest& test = stored_[origin.run][origin.test];
        const TestResult& result = parts_[origin.run].results[origin.test];
        std::vector<std::size_t>& namesakes = by_name_[test.name];
        const auto same = std::ranges::find_if(namesakes, [&](std::size_t i) { return united_[i]->has_rows_of(test); });
        std::size_t& place = places_[origin.run][origin.test];
        if (same != namesakes.end()) {
            place = *same;
            TestResult& united = report_.results[place];
            united.has_finished = united.has_finished || result.has_finished;
            united.is_generated = united.is_generated || result.is_generated;
            united.is_vouched = united.is_vouched || result.is_vouched;
            united.has_failed = united.has_failed || result.has_failed;
        } else {
            std::string name = test.name;
            for (std::size_t number = 2; !namesakes.empty() && !names_.insert(name).second; ++number)
                name = fmt::format("{}~{}", test.name, number);
            namesakes.push_back(place = report_.tests.size());
            report_.tests.push_back({std::move(name)});
            united_.push_back(&test);
            report_.results.emplace_back(result).checked_bits = 0;
        }
        count_bits(place, runs_[origin.run], result.checked_bits);
        report_.results[place].runs.push_back(origin.run);
    }

    /// Adds a run's checked bits to a test. Shards may each run the same test, which a single run would check once.
    void count_bits(std::size_t test, const StoredRun& run, std::uint64_t bits) {
        std::uint64_t added = bits;
        if (const Shard shard = run.shard(); shard.count > 1) {
            SharedTest& shared = shared_[{test, run.job()}];
            const std::uint64_t own = shared.bits_by_shard[shard.index] += bits;
            added = std::max(own, shared.counted) - shared.counted;
            shared.counted += added;
        }
        report_.results[test].checked_bits += added;
        report_.checked_bits -= bits - added;
    }

    [[nodiscard]] std::map<std::string, std::size_t> tests_of(std::size_t run) const {
        std::map<std::string, std::size_t> tests;
        for (std::size_t i = 0; i < places_[run].size(); ++i) tests.emplace(parts_[run].tests[i].name, places_[run][i]);
        return tests;
    }

    std::span<const StoredRun> runs_;
    Report& report_;
    std::vector<Report> parts_;
    std::vector<std::vector<StoredTest>> stored_;   ///< By run.
    std::vector<const StoredTest*> united_;         ///< By test of the merged report.
    std::vector<std::vector<std::size_t>> places_;  ///< By run and test: the index in the merged report.
    std::map<std::string, std::vector<std::size_t>> by_name_;
    std::set<std::string> names_;
    std::map<std::pair<std::size_t, std::string>, SharedTest> shared_;  ///< By test and job.
};

}  // namespace

void merge_tests(std::span<const StoredRun> runs, const Design& design, Report& report) {
    require_same_starts(runs);
    Suite suite(runs, design, report);
    suite.add_rows();
    suite.add_expected_outputs();
    suite.add_evaluations();
    suite.add_failures();
    suite.add_warnings();
    suite.add_classes();
}

}  // namespace hilt
