#pragma once

// Which tests and output bits a question is about.

#include <span>

#include "hil/core/test.hpp"
#include "host/generate/neighborhood/options.hpp"

namespace hilt::neighborhood {

/// Whether the question names the test or names none, and the test has its step.
bool is_asked(const Question& question, const Test& test);

/// Throws an input error if the question names a test, a step or an output that does not exist.
void check_question(const Question& question, std::span<const Test> tests, const Interface& interface);

/// The `known` output bits that the question selects and the test checks. Where the test checks none of them, or none
/// of an output that the question names, they are all the known ones after the opening.
Trace asked_bits(const Question& question, const Test& test, const Trace& known, const Interface& interface);

}  // namespace hilt::neighborhood
