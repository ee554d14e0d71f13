#pragma once

// The tests of earlier results, as leads for a search. They may be far longer than a search can follow in its time.

#include <optional>
#include <vector>

#include "host/engine/simulate/sequence.hpp"
#include "host/evidence/report/report.hpp"

namespace hilt {

struct EarlierTests {
    std::vector<Sequence> leads;
    std::optional<Diagnostic> warning;  ///< If there are none, or they are not all of the tests.
};

/// As much of their inputs as a search of `timeout` seconds can follow, and first the steps that earned coverage. The
/// report must have its design.
EarlierTests earlier_tests(const Report& earlier, double timeout);

}  // namespace hilt
