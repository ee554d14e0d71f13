// The readers of KISS2 tables and regular expressions.

#include "hil/core/encoding.hpp"
#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/readers.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace hilt::fuzz {

void kiss2(const std::string& bytes) {
    std::vector<Diagnostic> warnings;
    const automata::StateTable table = automata::read_kiss2(as_text(bytes).value_or(""), "t.kiss2", {}, warnings);
    require(table.initial < table.states.size(), "the initial state exists");
    for (const automata::StateTable::Row& row : table.rows) {
        require(row.from.value_or(0) < table.states.size() && row.to.value_or(0) < table.states.size(),
                "a row's states exist");
        require(row.input.care.width() == table.input_width && row.output.care.width() == table.output_width,
                "all rows are equally wide");
    }
}

/// A first line, if there are several, is the alphabet. An argument may hold any bytes, so they are not decoded.
void regex(const std::string& bytes) {
    const std::size_t end = bytes.find('\n');
    const automata::Automaton nfa = automata::read_regex(
        {.regex = bytes.substr(end + 1), .alphabet = end == std::string::npos ? "" : bytes.substr(0, end)});
    for (const automata::Automaton::Transition& move : nfa.transitions) {
        require(move.from < nfa.states.size() && move.to < nfa.states.size() && move.symbol < nfa.alphabet.size(),
                "a move's states and symbol exist");
    }
    if (nfa.transitions.size() > 100 || nfa.alphabet.empty()) return;
    const std::optional<automata::Automaton> dfa = automata::determinised_within(nfa, 50);
    automata::Word word;
    for (std::size_t i = 0; dfa && i < 4; word.push_back((bytes.size() >> i++) % nfa.alphabet.size()))
        require(automata::accepts(nfa, word) == automata::accepts(*dfa, word), "determinising keeps the language");
}

}  // namespace hilt::fuzz
