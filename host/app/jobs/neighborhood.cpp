#include "host/app/jobs/neighborhood.hpp"

#include "host/app/jobs/test_run.hpp"
#include "host/frontend/automata/word_tests.hpp"
#include "host/generate/neighborhood/explain.hpp"
#include "host/generate/neighborhood/question.hpp"
#include "host/generate/neighborhood/vary.hpp"

namespace hilt {
namespace {

struct Read {
    std::vector<Test> tests;
    std::vector<automata::WordTest> words;  ///< The same tests, if they are words.
};

Read read_tests(TestRun& run, const GivenTests& given) {
    if (given.words.empty()) return {run.read_tests(given.vectors)};
    if (given.automaton == nullptr)
        throw input_error("not-an-automaton"_name, {}, "words are for automata, and this design is none",
                          "give its tests with --vectors");
    Read read{.words = word_tests(given.words, *given.automaton, run.design().interface)};
    for (const automata::WordTest& word : read.words) read.tests.push_back(word.test);
    return read;
}

}  // namespace

Report run_explained(const SessionOptions& options, const GivenTests& given, const neighborhood::Question& question,
                     double timeout) {
    TestRun run(options, "explain");
    const Design& design = run.design();
    const auto [tests, words] = read_tests(run, given);
    neighborhood::check_question(question, tests, design.interface);
    run.prepare();
    // Even with --test all of them run, so that the vectors.csv of the report is never a part of the suite.
    run.run(tests);
    Report& report = run.report();
    options.progress("freeing inputs");
    const Deadline deadline{Deadline::Seconds(timeout)};
    report.sections.push_back(words.empty()
                                  ? neighborhood::explain_tests(design, report.tests, question, deadline)
                                  : neighborhood::explain_words(design, *given.automaton, words, question, deadline));
    return run.conclude_briefly(timeout);
}

Report run_varied(const SessionOptions& options, const GivenTests& given, std::size_t times,
                  const SearchLimits& limits) {
    TestRun run(options, "run");
    const std::vector<Test> tests = run.share(read_tests(run, given).tests);
    run.prepare();
    options.progress("freeing inputs");
    Section section =
        neighborhood::vary_free(run.design(), tests, times, limits.seed, Deadline(Deadline::Seconds(limits.timeout)),
                                [&](std::span<const Test> refilled) { return run.respond(refilled); });
    run.run(tests);
    run.report().sections.push_back(std::move(section));
    return run.conclude_briefly(limits.timeout);
}

}  // namespace hilt
