// `hilt run --word`: the part of jobs.hpp that runs words on an automaton.

#include "host/frontend/automata/words.hpp"

#include <fmt/format.h>

#include "host/app/jobs/test_run.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/frontend/automata/word_tests.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

constexpr std::size_t listed_words = 50;

}  // namespace

Report run_words(const SessionOptions& options, const automata::Loaded& automaton, const automata::GivenWords& given,
                 double timeout) {
    TestRun run(options, "run");
    const Interface& interface = run.design().interface;
    std::vector<automata::WordTest> words = word_tests(given, automaton, interface);
    std::vector<Test> tests(words.size());
    std::ranges::transform(words, tests.begin(), &automata::WordTest::test);
    tests = run.share(std::move(tests));
    words = options.shard.of(std::move(words));
    run.prepare();
    const std::vector<MaskedTrace> responses = run.respond(tests);
    run.run(tests);

    Section section{"words"};
    Json list = Json::array();
    for (std::size_t i = 0; i < responses.size(); ++i) {
        const std::string word = word_text(automaton, words[i].word);
        const std::string response = response_text(automaton, interface, responses[i].value);
        list.push_back({{"word", word}, {"response", response}, {"test", tests[i].name}});
        if (i < listed_words) section.lines.push_back(fmt::format("{} -> {}", word, response));
    }
    if (responses.size() > listed_words)
        section.lines.push_back(
            fmt::format("... and {} in report.json", counted(responses.size() - listed_words, "more word")));
    section.data = held(std::move(list));
    run.report().sections.push_back(std::move(section));
    return run.conclude_briefly(timeout);
}

}  // namespace hilt
