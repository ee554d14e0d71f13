#pragma once

#include <string>
#include <string_view>

#include <catch2/matchers/catch_matchers.hpp>

namespace hilt::testing {

/// Matches text that holds a diagnostic of some kind, whatever its wording. The pattern is its name, and then what else
/// that same diagnostic must show, between bars: `[bad-value] t.csv:2:5: error | '300'`.
/// A pattern with no name is text that must be there as it is.
class Diagnoses : public Catch::Matchers::MatcherBase<std::string> {
public:
    explicit Diagnoses(std::string_view pattern) : pattern_(pattern) {}
    [[nodiscard]] bool match(const std::string& text) const override;

protected:
    [[nodiscard]] std::string describe() const override { return "diagnoses " + pattern_; }

private:
    std::string pattern_;
};

}  // namespace hilt::testing
