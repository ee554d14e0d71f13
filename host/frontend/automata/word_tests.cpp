#include "host/frontend/automata/word_tests.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "host/frontend/automata/ports.hpp"
#include "host/frontend/automata/word_scanner.hpp"
#include "host/frontend/automata/words.hpp"
#include "host/model/text/names.hpp"

namespace hilt::automata {
namespace {

using Kind = Automaton::Kind;

Masked expected_verdict(const WordScanner& scanner) {
    const std::string verdict = lower_case(trimmed(scanner.rest()));
    const auto is_among = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::count(words, verdict) > 0;
    };
    if (is_among({"accept", "accepted", "true", "yes", "1"})) return Masked::exactly(Bits(1, 1));
    if (is_among({"reject", "rejected", "false", "no", "0"})) return Masked::exactly(Bits(1, 0));
    throw input_error("bad-verdict"_name, scanner.place(), excerpt(trimmed(scanner.rest())) + " is not a verdict",
                      "write accept or reject");
}

std::vector<Masked> expected_outputs(WordScanner& scanner, const Loaded& loaded, std::size_t width) {
    if (loaded.table) return scanner.cubes(width, true);
    std::vector<Masked> outputs;
    for (const auto code : scanner.symbols(loaded.automaton.outputs, true)) {
        outputs.push_back(code ? Masked::exactly(Bits(width, *code)) : Masked::unchecked(width));
    }
    return outputs;
}

/// Puts what follows the arrow into a test that has a row for each step.
void add_expectation(Test& test, std::size_t symbols, WordScanner& scanner, const Loaded& loaded, std::size_t width) {
    if (loaded.automaton.kind == Kind::acceptor) {
        test.rows.back().expected = expected_verdict(scanner);
        return;
    }
    const bool is_moore = loaded.automaton.kind == Kind::moore;
    const Place place = scanner.place();
    const std::vector<Masked> outputs = expected_outputs(scanner, loaded, width);
    scanner.require_end();
    if (outputs.size() != symbols && (!is_moore || outputs.size() != symbols + 1)) {
        throw input_error("word-length"_name, place,
                          fmt::format("the word has {} symbols, but {} outputs", symbols, outputs.size()),
                          "give an output for each symbol, or '-' to leave one unchecked");
    }
    const std::size_t first = test.rows.size() - (is_moore ? 0 : 1) - outputs.size();
    for (std::size_t i = 0; i < outputs.size(); ++i) test.rows[first + i].expected = outputs[i];
}

}  // namespace

Test word_test(const Interface& interface, const Word& word, std::string name) {
    const Port* valid = find_port(interface.inputs, "valid");
    const Port& symbol = *find_port(interface.inputs, valid != nullptr ? "symbol" : "in");
    const Bits idle = interface.with_reset(Bits(interface.input_width()), false);
    const Masked unchecked = Masked::unchecked(interface.output_width());

    Test test{std::move(name)};
    test.rows.assign(interface.opening_steps(), {interface.with_reset(idle, true), unchecked});
    for (const std::size_t code : word) {
        Bits inputs = idle;
        if (valid != nullptr) inputs.set(valid->offset, true);
        inputs.assign(symbol.offset, Bits(symbol.width, code));
        test.rows.push_back({inputs, unchecked});
    }
    test.rows.push_back({idle, unchecked});
    return test;
}

Test with_final_states(Test test, const Interface& interface, const Automaton& automaton) {
    const Port* finals = find_port(interface.inputs, "finals");
    if (finals == nullptr || finals->width != automaton.states.size()) {
        throw tool_error("no-input"_name, "the design has no input for these final states",
                         "this is a bug in hilt; please report it");
    }
    Bits bits(finals->width);
    for (std::size_t state = 0; state < finals->width; ++state) bits.set(state, automaton.states[state].is_final);
    for (Row& row : test.rows) row.inputs.assign(finals->offset, bits);
    return test;
}

bool verdict_of(const Interface& interface, const Trace& outputs) {
    return outputs.at(outputs.steps() - 1)[interface.outputs.front().offset];
}

std::vector<Bits> outputs_of(Kind kind, const Interface& interface, const Trace& outputs) {
    std::vector<Bits> codes;
    const std::uint64_t end = outputs.steps() - (kind == Kind::mealy ? 1 : 0);
    for (std::uint64_t step = interface.opening_steps(); step < end; ++step) codes.push_back(outputs.at(step));
    return codes;
}

std::string response_text(const Loaded& loaded, const Interface& interface, const Trace& outputs) {
    if (loaded.automaton.kind == Kind::acceptor) return verdict_of(interface, outputs) ? "accept" : "reject";
    const std::vector<std::string>& names = loaded.automaton.outputs;
    const bool space_is_symbol = std::ranges::count(names, " ") > 0;
    std::string text;
    for (const Bits& code : outputs_of(loaded.automaton.kind, interface, outputs)) {
        if (!text.empty() && !space_is_symbol) text += ' ';
        const std::size_t index = code.words()[0];
        text += loaded.table ? code.binary() : index < names.size() ? word_text(names, {index}) : to_text(code);
    }
    return text.empty() ? word_text(names, {}) : text;
}

std::vector<WordTest> read_words(const fs::path& file, const Loaded& loaded, const Interface& interface) {
    const bool hash_is_symbol =
        std::ranges::any_of(loaded.automaton.alphabet, [](const std::string& name) { return name.starts_with('#'); });
    std::vector<WordTest> tests;
    std::istringstream lines(read_text(file));
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const std::string_view content = trimmed(line);
        if (content.empty() || content.starts_with(hash_is_symbol ? "# " : "#")) continue;
        const std::size_t indent = content.data() - line.data();
        WordScanner scanner(content, {file.string(), number, indent + 1});
        Word word = scanner.word(loaded);
        Test test = word_test(interface, word, fmt::format("line_{}", number));
        if (scanner.take_arrow()) add_expectation(test, word.size(), scanner, loaded, interface.output_width());
        tests.push_back({std::move(word), std::move(test)});
    }
    if (tests.empty()) {
        throw input_error("no-tests"_name, {file.string()}, "this file has no words",
                          R"(write one a line, and "" for the empty word)");
    }
    return tests;
}

std::vector<WordTest> word_tests(const GivenWords& given, const Loaded& loaded, const Interface& interface) {
    std::vector<WordTest> words;
    for (const std::string& text : given.words) {
        const Word word = parse_word(loaded, text, {"--word", 1, 1});
        words.push_back({word, word_test(interface, word, fmt::format("word{}", words.size()))});
    }
    if (!given.file.empty()) std::ranges::move(read_words(given.file, loaded, interface), std::back_inserter(words));
    return words;
}

}  // namespace hilt::automata
