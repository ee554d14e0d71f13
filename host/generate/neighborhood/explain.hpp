#pragma once

// What neighborhoods add to a report.

#include <span>

#include "host/evidence/report/report.hpp"
#include "host/frontend/automata/word_tests.hpp"
#include "host/generate/neighborhood/options.hpp"
#include "host/model/design/design.hpp"

namespace hilt::neighborhood {

/// The pattern of each test that the question is about. Expected values say which outputs are checked.
Section explain_tests(const Design& design, std::span<const Test> tests, const Question& question,
                      const Deadline& deadline);

/// The symbols of each word that were read before its response became fixed.
Section explain_words(const Design& design, const automata::Loaded& loaded, std::span<const automata::WordTest> words,
                      const Question& question, const Deadline& deadline);

/// Gives the first mismatch of each failure the inputs that the design's value rests on: those of the shrunk test, if
/// there is one.
void mark_failures(const Design& design, Report& report);

}  // namespace hilt::neighborhood
