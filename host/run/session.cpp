#include "host/run/session.hpp"

#include <chrono>

#include "host/run/test_run.hpp"

namespace hilt {

Report run_mcdc(const SessionOptions& options, const SearchLimits& limits, const Report* /*earlier*/) {
    TestRun session(options, "mcdc");
    session.prepare();
    const auto start = std::chrono::steady_clock::now();
    const GeneratorOptions generator = session.generator_options(limits);
    SearchSettings for_properties = generator.search;
    for_properties.deadline = generator.search.deadline.within(generator.search.deadline.remaining() / 2);
    const std::vector<Test> of_properties = session.properties().search(for_properties);
    Generated generated = session.generate(generator);
    generated.tests.insert(generated.tests.end(), of_properties.begin(), of_properties.end());
    SearchSummary search{limits.seed, limits.timeout,
                         Deadline::Seconds(std::chrono::steady_clock::now() - start).count()};
    if (generated.was_cut)
        search.end = generator.search.deadline.interrupted() ? SearchEnd::interrupted : SearchEnd::time_out;
    session.report().search = search;
    session.run(generated.tests);
    return session.conclude(generated.findings);
}

Report run_vectors(const SessionOptions& options, const fs::path& vectors, double timeout) {
    TestRun session(options, "run");
    const std::vector<Test> tests = session.read_tests(vectors);
    session.prepare();
    session.run(tests);
    return session.conclude_briefly(timeout);
}

Interface inspect_design(const DesignOptions& options) {
    return load_design(options).interface;
}

}  // namespace hilt
