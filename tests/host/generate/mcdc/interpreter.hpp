#pragma once

// The definitions of step, evaluation and pair, applied to a Program as literally as can be.

#include <compare>
#include <set>
#include <string>
#include <vector>

#include "tests/host/generate/mcdc/program.hpp"

namespace hilt::testing {

/// An evaluation of the decision or arm on a line.
struct Executed {
    std::size_t line = 0;
    std::vector<bool> conditions;
    bool outcome = true;

    friend std::strong_ordering operator<=>(const Executed&, const Executed&) = default;
};
using Executions = std::set<Executed>;

struct Stepped {
    Executions executed;
    Values outputs;
    Values next_state;
};

/// The evaluation `flipped`, if there is one, has the other outcome.
Stepped interpret(const Program& program, const Values& state, const Values& inputs, const Executed* flipped = nullptr);

/// Where the flip of an evaluation must change an output. All registers are outputs.
enum class Shows : std::uint8_t { nowhere, after_the_opening, anywhere };

/// Every evaluation that a test can earn coverage from, by trying all inputs in all reachable states.
Executions explore(const Program& program, Shows shows = Shows::nowhere);

/// Whether two evaluations of one decision are a pair for its condition.
bool is_pair(const Program& program, const Executed& one, const Executed& other, std::size_t condition,
             bool unique_cause);

std::string condition_name(std::size_t line, std::size_t index);
std::string branch_name(std::size_t line, bool outcome);

/// The names of the program's conditions and branches.
std::set<std::string> all_objectives(const Program& program);
/// The names of those that the evaluations cover.
std::set<std::string> covered_by(const Program& program, const Executions& executions, bool unique_cause);

}  // namespace hilt::testing
