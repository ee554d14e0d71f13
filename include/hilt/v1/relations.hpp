#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include <hilt/v1/target.hpp>

namespace hilt::v1 {

/// A metamorphic relation: how the responses to two tests must relate, where no model says what each should be.
struct Relation {
    std::string name;
    /// Makes a follow-up from a source test and its outputs. None if the relation says nothing of that source.
    std::function<std::optional<Test>(const Response& source)> follow_up;
    /// The expectation. It is also called with outputs that are made up, so it should do nothing but answer.
    std::function<bool(const Response& source, const Response& follow_up)> holds;
};

/// Two responses that do not relate as they should.
struct Violation {
    Response source;
    Response follow_up;
};

/// How a relation fared.
struct RelationVerdict {
    std::string name;
    std::uint64_t checked = 0;        ///< Sources with a follow-up, where both kept to the design's assumptions.
    std::uint64_t identical = 0;      ///< Those among them whose follow-up has the same inputs as its source.
    std::uint64_t violations = 0;     ///< Those in which the expectation was false.
    std::optional<Violation> shrunk;  ///< A small one.
    bool is_tautology = false;        ///< It also held for all the outputs that hilt made up.

    /// No case was violated, at least one had a follow-up that differed from its source, and it is no tautology.
    [[nodiscard]] bool passed() const { return violations == 0 && checked > identical && !is_tautology; }
    /// For people: the outcome, and the steps of the shrunk violation.
    [[nodiscard]] std::string text() const;
};

/// Runs the sources, then their follow-ups, and shrinks a violation. What the relation throws for one of these sources
/// is passed on, so reading an unknown bit is an error. A shrunk source for which it throws is passed over.
[[nodiscard]] RelationVerdict check(const Target& target, const Relation& relation, const std::vector<Test>& sources);

/// Writes RelationVerdict::text().
std::ostream& operator<<(std::ostream& stream, const RelationVerdict& verdict);

}  // namespace hilt::v1
