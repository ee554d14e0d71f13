#include "host/run/neighborhood_session.hpp"

#include <fmt/format.h>

#include "host/automata/words.hpp"
#include "host/neighborhood/explain.hpp"
#include "host/neighborhood/question.hpp"
#include "host/neighborhood/vary.hpp"
#include "host/run/test_run.hpp"
#include "host/vectors/vector_file.hpp"

namespace hilt {
namespace {

struct Read {
    std::vector<Test> tests;
    std::vector<automata::WordTest> words;  ///< The same tests, if they are words.
};

Read read_tests(TestRun& run, const GivenTests& given) {
    const Interface& interface = run.design().interface;
    if (given.words.empty()) {
        VectorFile file = read_vectors(given.vectors, interface);
        std::ranges::move(file.warnings, std::back_inserter(run.report().warnings));
        return {std::move(file.tests)};
    }
    if (given.automaton == nullptr)
        throw input_error({}, "words are for automata, and this design is none", "give its tests with --vectors");
    Read read;
    for (const std::string& text : given.words.words) {
        const automata::Word word = parse_word(*given.automaton, text, {"--word", 1, 1});
        read.words.push_back({word, automata::word_test(interface, word, fmt::format("word{}", read.words.size()))});
    }
    if (!given.words.file.empty())
        std::ranges::move(read_words(given.words.file, *given.automaton, interface), std::back_inserter(read.words));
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
    neighborhood::mark_failures(design, report);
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
    const std::vector<Test> tests = read_tests(run, given).tests;
    run.prepare();
    options.progress("freeing inputs");
    Section section =
        neighborhood::vary_free(run.design(), tests, times, limits.seed, Deadline(Deadline::Seconds(limits.timeout)),
                                [&](std::span<const Test> refilled) { return run.respond(refilled); });
    run.run(tests);
    neighborhood::mark_failures(run.design(), run.report());
    run.report().sections.push_back(std::move(section));
    return run.conclude_briefly(limits.timeout);
}

}  // namespace hilt
