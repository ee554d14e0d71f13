// The part of explain.hpp that is about words.

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/json_text.hpp"
#include "host/frontend/automata/ports.hpp"
#include "host/frontend/automata/words.hpp"
#include "host/generate/neighborhood/analysis.hpp"
#include "host/generate/neighborhood/explain.hpp"
#include "host/generate/neighborhood/prefix.hpp"
#include "host/generate/neighborhood/question.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::neighborhood {
namespace {

constexpr std::size_t listed_words = 50;
constexpr std::size_t listed_characters = 100;

/// A table has no automaton to ask, and every value of its input is a symbol, so the netlist answers for it.
Prefix table_prefix(const Analysis& analysis, const Interface& interface, const automata::WordTest& word,
                    const Trace& explained, std::uint64_t budget, const Deadline& deadline) {
    const Port& symbol = *automata::find_port(interface.inputs, "in");
    Bits held = Bits::ones(interface.input_width());
    held.assign(symbol.offset, Bits(symbol.width));
    const Pattern pattern = analysis.pattern(word.test, explained, budget, deadline, held);
    std::size_t length = word.word.size();
    while (length > 0 && !(pattern.inputs.care.at(interface.opening_steps() + length - 1) & ~held).any()) --length;
    return {length, pattern.minimal};
}

std::string list_text(const std::vector<std::string>& symbols) {
    return symbols.empty() ? "nothing" : clipped(fmt::format("{}", fmt::join(symbols, ", ")), listed_characters);
}

}  // namespace

Section explain_words(const Design& design, const automata::Loaded& loaded, std::span<const automata::WordTest> words,
                      const Question& question, const Deadline& deadline) {
    const Interface& interface = design.interface;
    const Analysis analysis(design, Analysis::Assumptions::ignored);
    const automata::Moves moves(loaded.automaton);
    std::vector<Test> tests(words.size());
    std::ranges::transform(words, tests.begin(), &automata::WordTest::test);

    const auto prefix_of = [&](const automata::WordTest& each) {
        const auto& [word, test] = each;
        const std::uint64_t opening = interface.opening_steps();
        if (loaded.automaton.kind == automata::Automaton::Kind::acceptor) {
            const std::uint64_t step = std::max(question.step.value_or(test.steps() - 1), opening);
            return deciding_prefix(loaded.automaton, moves, std::span(word).first(step - opening), deadline);
        }
        MaskedTrace outputs = analysis.outputs(test);
        outputs.care = asked_bits(question, test, outputs.care, interface);
        if (loaded.table)
            return table_prefix(analysis, interface, each, outputs.care, share_of_work(test, tests), deadline);
        std::vector<Masked> answers;
        for (std::uint64_t step = opening; step < test.steps(); ++step) answers.push_back(outputs.at(step));
        return answering_prefix(loaded.automaton, moves, word, answers);
    };

    Section section{"neighborhood"};
    Json json{{"used", Json::array()}, {"free", Json::array()}, {"minimal", true}, {"tests", Json::array()}};
    for (const automata::WordTest& each : words) {
        const auto& [word, test] = each;
        if (!is_asked(question, test)) continue;
        const Prefix prefix = prefix_of(each);
        std::vector<std::string> used;
        std::vector<std::string> free;
        for (std::size_t i = 0; i < word.size(); ++i) {
            const std::string written = word_text(loaded, {word[i]});
            (i < prefix.length ? used : free).push_back(written);
            json[i < prefix.length ? "used" : "free"].push_back(loaded.table ? written
                                                                             : loaded.automaton.alphabet[word[i]]);
        }
        const auto last = [&](const char* key, std::size_t count) {
            return Json::array_t(json[key].end() - static_cast<std::ptrdiff_t>(count), json[key].end());
        };
        const std::string text = word_text(loaded, word);
        if (!prefix.minimal) json["minimal"] = false;
        json["tests"].push_back({{"test", test.name},
                                 {"word", text},
                                 {"used", last("used", used.size())},
                                 {"free", last("free", free.size())},
                                 {"minimal", prefix.minimal}});
        if (json["tests"].size() > listed_words) continue;
        section.lines.push_back(fmt::format("{}: used {}; free {}{}", clipped(text, listed_characters), list_text(used),
                                            list_text(free), prefix.minimal ? "" : " (may not be minimal)"));
    }
    if (const std::size_t count = json["tests"].size(); count > listed_words)
        section.lines.push_back(fmt::format("... and {} in report.json", counted(count - listed_words, "more word")));
    section.data = held(std::move(json));
    return section;
}

}  // namespace hilt::neighborhood
