#pragma once

#include <set>
#include <string>
#include <vector>

#include "host/check/formula.hpp"
#include "host/design/design.hpp"

namespace hilt::check {

/// Consecutive steps of a test, in a formula. Only the logic that is asked for is encoded.
class Path {
public:
    enum class Start : std::uint8_t { power_up, any_state };

    /// The formula and the design must outlive it.
    Path(Formula& formula, const Design& design, Start start) : formula_(formula), design_(design), start_(start) {}

    [[nodiscard]] Formula& formula() const { return formula_; }
    [[nodiscard]] const Design& design() const { return design_; }

    Term at(std::size_t step, Lit lit);
    /// At least `count` steps of the test came before this one.
    Term after(std::size_t step, std::size_t count);
    /// The step asserts the resets if it is of the opening, and keeps to the assumptions with these texts.
    Term is_legal(std::size_t step, const std::set<std::string>& assumptions);

private:
    Formula& formula_;
    const Design& design_;
    Start start_;
    std::vector<Terms> terms_;  ///< By step and node. 0 until it is encoded.
    Terms ages_;                ///< after(0, i + 1)
};

}  // namespace hilt::check
