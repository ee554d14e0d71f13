#pragma once

// Words as tests of an emitted automaton, and what its responses say.

#include <string>
#include <vector>

#include "hil/core/test.hpp"
#include "host/frontend/automata/given_words.hpp"
#include "host/frontend/automata/load.hpp"

namespace hilt::automata {

/// The reset, a step for each symbol, and a last idle step in which the verdict is sampled. It expects nothing.
Test word_test(const Interface& interface, const Word& word, std::string name);

/// The test with its `finals` input held at the final states of `automaton`.
Test with_final_states(Test test, const Interface& interface, const Automaton& automaton);

/// Whether the word was accepted, from the outputs of its test.
bool verdict_of(const Interface& interface, const Trace& outputs);

/// The codes on `out` in a word's test, in the order of `outputs_for`.
std::vector<Bits> outputs_of(Automaton::Kind kind, const Interface& interface, const Trace& outputs);

/// `accept`, `reject` or the output symbols, as a file of words has them.
std::string response_text(const Loaded& loaded, const Interface& interface, const Trace& outputs);

struct WordTest {
    Word word;
    Test test;  ///< Named after its line, and with the expected values that the line gives.
};

/// A file with a word on each line, and optionally `->` and `accept`, `reject` or the outputs. `#` opens a comment
/// line.
std::vector<WordTest> read_words(const fs::path& file, const Loaded& loaded, const Interface& interface);

/// The words from flags, then those from the file.
std::vector<WordTest> word_tests(const GivenWords& given, const Loaded& loaded, const Interface& interface);

}  // namespace hilt::automata
