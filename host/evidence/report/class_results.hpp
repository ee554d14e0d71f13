#pragma once

// The part of a report that `hilt classes` adds.

#include <cstdint>
#include <string>
#include <vector>

#include "host/model/design/objectives.hpp"

namespace hilt {

/// What became of tests that were too many to keep.
struct SweepTotals {
    std::uint64_t run = 0;
    std::uint64_t steps = 0;
    std::uint64_t excluded = 0;  ///< Not run, since they break an assumption.
    bool is_complete = true;     ///< False if failures or a board ended the run early.
};

struct ClassResults {
    struct Proposition {
        std::string name;
        std::string text;
        std::string parent;
    };
    struct Class {
        std::string name;
        std::string truth;                 ///< For each proposition `T`, `F`, or `-` where it does not apply.
        std::vector<std::string> members;  ///< As `--classify` takes them. The representative comes first.
    };
    /// One class in one state.
    struct Cell {
        Status status = Status::unknown;
        std::size_t test = 0;  ///< If covered: an index into Report::tests, and the step there.
        std::uint64_t step = 0;
        Finding finding;  ///< If not.
    };
    struct State {
        std::string name;
        std::string text;
        std::vector<Cell> cells;  ///< By class.
    };

    std::vector<Proposition> propositions;
    std::vector<Class> classes;
    std::vector<State> states;
    std::size_t length = 1;
    std::size_t strength = 0;  ///< 0 if the sequences are all there are.
    std::uint64_t planned = 0;
    SweepTotals sequences;
};

}  // namespace hilt
