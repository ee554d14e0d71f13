#include "host/app/jobs/jobs.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>
#include <string>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/app/jobs/earlier_tests.hpp"
#include "host/app/jobs/test_run.hpp"

namespace hilt {
namespace {

void check_same_design(const Report& earlier, const Report& now) {
    if (earlier.provenance.design_hash == now.provenance.design_hash && earlier.criterion == now.criterion) return;
    throw input_error("runs-differ"_name, {},
                      "the results that --from names are of other sources, options or criterion than this run",
                      "give the options that its bundle.json records, or measure this design again");
}

/// A waived hole is aimed at too, since a test for it would show the waiver to be wrong.
bool is_open(Status status) {
    return status == Status::unknown || status == Status::waived;
}

Objectives open_in(const Coverage& coverage) {
    Objectives open;
    for (const ObjectiveResult& result : coverage) {
        if (is_open(result.status)) open.push_back(result.objective);
    }
    return open;
}

/// Explains what was not aimed at.
void add_settled(const Coverage& coverage, Findings& findings) {
    for (const auto& [objective, status, evidence, finding] : coverage) {
        if (!is_open(status))
            findings[objective] = status == Status::covered ? Finding{.reason = "earlier tests cover it"} : finding;
    }
}

/// After an earlier search, the same seed would only make the same random choices again.
std::uint64_t seed_after(const Report& earlier, std::uint64_t seed) {
    if (std::ranges::find(earlier.runs, "mcdc", &MergedRun::command) == earlier.runs.end()) return seed;
    return seed ^ std::stoull(earlier.run, nullptr, 16);
}

/// A merge would rename one of two tests that have one name, and that might be the earlier one.
void name_after(const Report& earlier, std::vector<Test>& tests) {
    std::set<std::string> taken;
    for (const Test& test : earlier.tests) taken.insert(test.name);
    for (std::size_t number = 0; Test& test : tests) {
        while (taken.contains(fmt::format("t{}", number))) ++number;
        test.name = fmt::format("t{}", number++);
    }
}

/// Tests and proofs for what the earlier results leave open.
Generated generate_after(const Report& earlier, TestRun& session, GeneratorOptions options, double timeout) {
    const EarlierTests tests = earlier_tests(earlier, timeout);
    options.aims = open_in(earlier.coverage);
    options.leads = tests.leads;
    options.search.seed = seed_after(earlier, options.search.seed);
    Generated generated = session.generate(options);
    if (tests.warning && !options.aims->empty()) session.report().warnings.push_back(*tests.warning);
    name_after(earlier, generated.tests);
    add_settled(earlier.coverage, generated.findings);
    session.report().certificates = earlier.certificates;
    return generated;
}

}  // namespace

Report run_mcdc(const SessionOptions& options, const SearchLimits& limits, const Report* earlier) {
    TestRun session(options, "mcdc");
    if (earlier != nullptr) check_same_design(*earlier, session.report());
    session.prepare();
    const auto start = std::chrono::steady_clock::now();
    const GeneratorOptions generator = session.generator_options(limits);
    SearchSettings for_properties = generator.search;
    for_properties.deadline = generator.search.deadline.within(generator.search.deadline.remaining() / 2);
    if (options.criterion == Criterion::observable) session.faulty();
    std::vector<Test> of_properties;
    Generated generated;
    {
        const Interruptible searching(limits);
        of_properties = session.properties().search(for_properties);
        generated = earlier == nullptr ? session.generate(generator)
                                       : generate_after(*earlier, session, generator, limits.timeout);
    }
    // Every shard has the few tests of the properties, and so knows their status.
    generated.tests = session.share(std::move(generated.tests));
    generated.tests.insert(generated.tests.end(), of_properties.begin(), of_properties.end());
    SearchSummary search{limits.seed, limits.timeout,
                         Deadline::Seconds(std::chrono::steady_clock::now() - start).count()};
    if (generated.was_cut)
        search.end = generator.search.deadline.interrupted() ? SearchEnd::interrupted : SearchEnd::time_out;
    session.report().search = search;
    session.run(generated.tests);
    Report report = session.conclude(generated.findings);
    // Two resumptions that find nothing would otherwise merge as one run, and the next would get the same seed.
    if (earlier != nullptr && generated.was_cut) report.run = sha256(report.run + earlier->run).substr(0, 16);
    return report;
}

Report run_vectors(const SessionOptions& options, const fs::path& vectors, double timeout, bool keeps_rows) {
    TestRun session(options, "run");
    session.run_file(vectors, keeps_rows);
    return session.conclude_briefly(timeout);
}

}  // namespace hilt
