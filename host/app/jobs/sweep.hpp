#pragma once

// Runs and judges millions of tests in constant memory. It measures nothing: it names the few tests that should show
// all the coverage, and the caller then runs those as it does any others.

#include <functional>
#include <set>
#include <string_view>
#include <vector>

#include "host/evidence/report/report.hpp"
#include "host/model/design/design.hpp"
#include "host/model/vectors/oracle.hpp"
#include "host/model/vectors/test_source.hpp"

namespace hilt {

class BoardSession;

/// A sweep ends once this many tests have failed.
inline constexpr std::size_t most_failures = 100;

struct Swept {
    struct Failed {
        Test test;
        Trace actual;
        Trace comparable;  ///< The output bits that do not depend on earlier tests. Empty but on a board.
    };

    SweepTotals totals;
    std::vector<Test> to_measure;
    std::vector<Failed> failed;
    Bits checked_outputs;             ///< As in Report.
    std::uint64_t checked_bits = 0;   ///< With the model, in the tests that passed.
    std::uint64_t compared_bits = 0;  ///< With the netlist, in the same tests.
};

struct SweepSetup {
    const Design& design;
    Criterion criterion;
    Oracle* model;        ///< May be null.
    Target& simulator;    ///< Gives the responses, unless there is a board.
    BoardSession* board;  ///< May be null. The sweep ends if it fails.
    std::size_t jobs;
    std::function<void(std::string_view)> progress;
};

/// Throws a tool error if the simulator and the netlist disagree.
Swept sweep(const TestSource& source, const SweepSetup& setup);

/// Makes every test of the source that keeps to the assumptions, and runs none.
void for_each_legal(const TestSource& source, const Design& design, const std::function<void(const Test&)>& visit);
/// The same, with all of them kept to be measured.
Swept keep_all(const TestSource& source, const Design& design);

}  // namespace hilt
