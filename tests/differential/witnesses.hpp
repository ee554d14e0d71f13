#pragma once

// What each of the three tools says that a module did.

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/model/design/design.hpp"
#include "tests/differential/subject.hpp"

namespace hilt::testing {

/// Values are strings of 0, 1 and x.
struct Step {
    std::string output;
    /// Each is a point, or the recorder's number for one, and the outcome followed by the conditions.
    std::set<std::pair<int, std::string>> evaluations;
    /// Those that unknown bits may or may not lead to.
    std::set<std::pair<int, std::string>> possible;
};

using Account = std::vector<Step>;

/// One design with many modules, so that one build serves them all.
class Batch {
public:
    /// Leaves out the modules that hilt refuses, and says why in `refusals`.
    Batch(std::span<const Subject> subjects, std::map<std::size_t, std::string>& refusals);
    /// Of a design whose outputs are those of `count` modules, each in a text named as subject_at() expects.
    Batch(Design loaded, std::size_t count);

    /// By subject.
    [[nodiscard]] std::map<std::size_t, Account> netlist(std::span<const Bits> steps) const;
    [[nodiscard]] std::map<std::size_t, Account> verilator(std::span<const Bits> steps) const;
    [[nodiscard]] std::map<std::size_t, Account> measured(Target& target, std::span<const Bits> steps) const;

    /// The subject whose text has this place, if any.
    static std::optional<std::size_t> subject_at(const Place& place);

    Design design;

private:
    [[nodiscard]] std::map<std::size_t, Account> empty_accounts(std::size_t steps) const;
    void share_outputs(std::map<std::size_t, Account>& accounts, std::size_t step, const std::string& digits) const;

    std::vector<std::size_t> members_;  ///< In the order of the outputs.
};

/// Runs the subject's reference and recorder. Throws a tool error if Icarus cannot.
Account run_icarus(const Subject& subject, std::span<const Bits> steps);

}  // namespace hilt::testing
