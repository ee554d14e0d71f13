#pragma once

#include <functional>

#include "tests/commands/user.hpp"

namespace hilt::testing {

/// A user with `guard.sv`, which has holes of every kind, and with the means to forge its results.
class Reviewer : public User {
public:
    Reviewer();

    /// Requires that `hilt check` confirms the folder, and returns what it printed.
    std::string confirms(const std::string& folder = "hilt-out") const;  // NOLINT(*-use-nodiscard)
    /// Lets `forge` change a fresh copy of `hilt-out` in `forged`. Requires that `hilt check` rejects the copy, after
    /// its hashes are made to match, and returns what it printed.
    [[nodiscard]] std::string rejects(const std::function<void()>& forge, bool with_new_hashes = true) const;
    /// The same for a change to the report, whose totals of statuses are then made to match as well.
    [[nodiscard]] std::string rejects_report(const std::function<void(Json&)>& forge) const;

    /// These take names within `forged`. The text must be there.
    void replace(const std::string& file, const std::string& text, const std::string& with) const;
    void edit(const std::string& file, const std::function<void(Json&)>& change) const;
};

/// The first condition with this text in the first decision whose text starts so.
Json& condition_in(Json& report, const std::string& decision, const std::string& text);
Json& branch_in(Json& report, const std::string& decision, bool outcome);
/// Gives a condition or a branch a proof in place of whatever it had.
void call_unreachable(Json& entry, const std::string& proof);

}  // namespace hilt::testing
