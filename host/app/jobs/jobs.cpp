#include "host/app/jobs/jobs.hpp"

#include <chrono>
#include <optional>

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

}  // namespace

Report run_mcdc(const SessionOptions& options, const SearchLimits& limits, const Report* earlier) {
    TestRun session(options, "mcdc");
    if (earlier != nullptr) check_same_design(*earlier, session.report());
    session.prepare();
    const auto start = std::chrono::steady_clock::now();
    GeneratorOptions generator = session.generator_options(limits);
    if (earlier != nullptr) generator.aims = open_in(earlier->coverage);
    SearchSettings for_properties = generator.search;
    for_properties.deadline = generator.search.deadline.within(generator.search.deadline.remaining() / 2);
    if (options.criterion == Criterion::observable) session.faulty();
    std::vector<Test> of_properties;
    Generated generated;
    {
        const Interruptible searching(limits);
        of_properties = session.properties().search(for_properties);
        generated = session.generate(generator);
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
    if (earlier != nullptr) add_settled(earlier->coverage, generated.findings);
    return session.conclude(generated.findings);
}

Report run_vectors(const SessionOptions& options, const fs::path& vectors, double timeout, bool keeps_rows) {
    TestRun session(options, "run");
    session.run_file(vectors, keeps_rows);
    return session.conclude_briefly(timeout);
}

}  // namespace hilt
