// The part of explain.hpp that is about words. An acceptor's verdict is fixed once no continuation, of any length, can
// change it. A machine with outputs answers each symbol, so its netlist tells how many of them the answers need.

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/automata/moves.hpp"
#include "host/automata/ports.hpp"
#include "host/automata/words.hpp"
#include "host/evidence/json_text.hpp"
#include "host/evidence/terminal.hpp"
#include "host/neighborhood/analysis.hpp"
#include "host/neighborhood/explain.hpp"
#include "host/neighborhood/question.hpp"

namespace hilt::neighborhood {
namespace {

using automata::StateSet;

constexpr std::size_t listed_words = 50;
constexpr std::size_t listed_characters = 100;
constexpr std::size_t most_sets = 200'000;

struct Prefix {
    std::size_t length = 0;
    bool minimal = true;
};

Prefix deciding_prefix(const automata::Automaton& automaton, const automata::Moves& moves,
                       std::span<const std::size_t> word, const Deadline& deadline) {
    const auto accepts = [&](const StateSet& states) {
        return std::ranges::any_of(states, [&](std::size_t state) { return automaton.states[state].is_final; });
    };
    std::vector<StateSet> path{moves.start()};
    for (const std::size_t symbol : word) path.push_back(moves.after(path.back(), symbol));
    const bool verdict = accepts(path.back());
    // What is fixed stays fixed, so one search from the end backwards serves all prefixes.
    std::set<StateSet> seen;
    for (std::size_t length = word.size(); length > 0; --length) {
        for (std::vector<StateSet> pending{path[length - 1]}; !pending.empty();) {
            const auto [states, is_new] = seen.insert(std::move(pending.back()));
            pending.pop_back();
            if (!is_new) continue;
            if (accepts(*states) != verdict) return {length};
            if (seen.size() > most_sets || deadline.expired()) return {length, false};
            for (std::size_t symbol = 0; symbol < automaton.alphabet.size(); ++symbol)
                pending.push_back(moves.after(*states, symbol));
        }
    }
    return {};
}

Prefix answering_prefix(const Analysis& analysis, const Interface& interface, const automata::WordTest& word,
                        const Question& question, std::uint64_t budget, const Deadline& deadline) {
    const Port* named = automata::find_port(interface.inputs, "symbol");
    const Port& symbol = named != nullptr ? *named : *automata::find_port(interface.inputs, "in");
    Bits held = Bits::ones(interface.input_width());
    held.assign(symbol.offset, Bits(symbol.width));
    const Trace explained = asked_bits(question, word.test, analysis.outputs(word.test).care, interface);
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

    Section section{"neighborhood"};
    Json json{{"used", Json::array()}, {"free", Json::array()}, {"minimal", true}, {"tests", Json::array()}};
    for (const automata::WordTest& each : words) {
        const auto& [word, test] = each;
        if (!is_asked(question, test)) continue;
        const std::uint64_t step = std::max(question.step.value_or(test.steps() - 1), interface.opening_steps());
        const Prefix prefix =
            loaded.automaton.kind == automata::Automaton::Kind::acceptor
                ? deciding_prefix(loaded.automaton, moves, std::span(word).first(step - interface.opening_steps()),
                                  deadline)
                : answering_prefix(analysis, interface, each, question, share_of_work(test, tests), deadline);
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
    section.json = json_text(json);
    return section;
}

}  // namespace hilt::neighborhood
