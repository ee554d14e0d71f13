#pragma once

// What the logs and JUnit files of measured tests say, read again as far as the bundle holds them.

#include <set>

#include "host/check/checker/evidence.hpp"

namespace hilt::check {

/// The names of tests, by their testbenches' own word.
struct Judged {
    std::set<Json> passed;
    std::set<Json> failed;
};

/// Rejects a judgement that its files do not bear out. A merged report has none of its own: those of its runs count.
Judged check_judgements(const Evidence& evidence);

}  // namespace hilt::check
