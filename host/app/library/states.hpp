#pragma once

// What the public designs, tests and responses hold.

#include <memory>
#include <optional>
#include <set>
#include <span>

#include <hilt/v1/target.hpp>

#include "host/app/jobs/generator.hpp"
#include "host/app/library/access.hpp"
#include "host/app/library/spelling.hpp"
#include "host/app/project/command_table.hpp"
#include "host/app/project/project.hpp"
#include "host/model/design/design.hpp"
#include "host/model/vectors/oracle.hpp"

namespace hilt::v1 {

struct Design::State {
    std::vector<std::string> words;
    Project project;
    hilt::Design design;
    Generator generator{design, project.design};
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    std::vector<ClockPort> clocks;
    Clocking clocking;
    Findings proofs;                ///< Of the project's criterion, from the last search.
    std::unique_ptr<Oracle> model;  ///< The project's, once it is needed.
    std::set<std::string> warned;
};

struct Test::State {
    Design design;
    Script script;
    Masked held;  ///< The inputs of the next step, but for those that it names.
    /// The clocks as each row of the script finds them, once somebody has asked.
    mutable std::vector<Ticker> tickers;
};

struct Response::State {
    Target target;
    Test test;
    Spelled spelled;                       ///< For the target's design. The traces have its steps.
    MaskedTrace outputs;                   ///< With the bits that mean nothing left out of `care`.
    std::optional<MaskedTrace> simulated;  ///< For a board's response.
};

/// The command whose options the library takes. It has all those of `mcdc`.
inline constexpr cli::Verb options_of = cli::Verb::classes;

inline const Interface& interface_of(const Design& design) {
    return Access::state(design).design.interface;
}

/// The project's model, or its interpreter. Null if it has neither.
Oracle* model_of(const Design& design);

/// These throw with a hint if there is no such port.
const hilt::Port& input_named(const Interface& interface, std::string_view name);
const hilt::Port& output_named(const Interface& interface, std::string_view name);
/// The same for a clock, whose index it gives.
std::size_t clock_named(const Interface& interface, std::string_view name);

/// Throws unless `what`, which was made for one design, suits the other.
void require_same_ports(const Design& made_for, const Design& used_on, std::string_view what);

/// Throws unless the test has this step.
void require_step(const Test& test, std::uint64_t step);

/// The public form of a test that has at least one step.
Test public_test(const Design& design, hilt::Test test);
std::vector<Test> public_tests(const Design& design, std::vector<hilt::Test> tests);

/// The internal form of tests, which must suit the design and have steps.
Spelled spelled_for(const Design& design, const Test& test);
std::vector<hilt::Test> internal_tests(const Design& design, std::span<const Test> tests);

/// Prints a warning on standard error, unless the design has had one with this `key`. A sketch would repeat it.
void warn_once(const Design& design, const std::string& key, const std::string& text);
void warn_once(const Design& design, const std::vector<Diagnostic>& warnings);

}  // namespace hilt::v1
