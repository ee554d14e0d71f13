#pragma once

// The table of decisions and case arms. It knows no source language.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/error.hpp"
#include "hil/core/target.hpp"

namespace hilt {

/// A decision's logic. Operands come before their operators, and the last node is the root. A node may
/// be the operand of several others, though not in the decisions of a source file.
class Tree {
public:
    enum class Op : std::uint8_t { condition, negation, conjunction, disjunction, exclusion, constant };
    struct Node {
        Op op = Op::condition;
        std::uint32_t left = 0;  ///< The first operand, the condition's number, or the constant's value.
        std::uint32_t right = 0;
    };

    /// Adds a node, and returns its index.
    std::uint32_t add(Node node);
    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    /// Whether a node or a condition is read more than once.
    [[nodiscard]] bool is_shared() const { return is_shared_; }

    [[nodiscard]] bool outcome(const Bits& conditions) const;
    /// The conditions that would each flip the outcome if flipped alone.
    [[nodiscard]] Bits deciding(const Bits& conditions) const;

private:
    [[nodiscard]] std::vector<bool> values(const Bits& conditions) const;

    std::vector<Node> nodes_;
    std::vector<bool> nodes_read_;
    std::vector<bool> conditions_read_;
    bool is_shared_ = false;
};

/// The operator that a mutant has in place of a binary one. Any other stays.
constexpr Tree::Op swapped(Tree::Op op) {
    using enum Tree::Op;
    return op == disjunction ? conjunction : op == conjunction || op == exclusion ? disjunction : op;
}

struct Condition {
    std::string text;
    Place place;
    std::optional<bool> constant;  ///< Its value, if elaboration fixes it, as for a parameter.
};

enum class PointKind : std::uint8_t { if_statement, conditional_operator, expression, case_arm };

/// An outcome of a decision, or a case arm (whose only outcome is true).
struct Branch {
    PointId point = 0;
    bool outcome = true;

    friend std::strong_ordering operator<=>(const Branch&, const Branch&) = default;
};

/// A level of the hierarchy: an instance, a generate block or a package.
struct DesignScope {
    std::string path;
    std::string module;  ///< For a generate block, the one that holds it.
    Place place;
    std::shared_ptr<const DesignScope> parent;
};

/// A decision or a case arm, in one instance.
struct Point {
    std::string id;  ///< Survives moved lines and reformatting.
    PointKind kind = PointKind::expression;
    Place place;
    std::string instance;
    std::string text;                   ///< As written. For an arm, its labels.
    std::string source_line;            ///< The whole line at `place`.
    std::vector<Condition> conditions;  ///< Left to right. An arm has none.
    Tree tree;
    std::optional<Branch> enclosing;  ///< The innermost branch that must be taken to get here, if there is just one.
    /// Some executions have no probe, so nothing here can be proved unreachable. This says which.
    std::string blind_spot;
    /// A fingerprint of the logic that feeds it and of the code that it guards. Waivers store it.
    std::string stamp;
    Place case_place;                          ///< For an arm, where its `case` begins.
    std::shared_ptr<const DesignScope> scope;  ///< That of `instance`. Null outside modules, and in a circuit.

    [[nodiscard]] bool is_arm() const { return kind == PointKind::case_arm; }
};

/// Logic that hilt does not analyse.
struct Skipped {
    Place place;
    std::string instance;
    std::string text;
    std::string reason;
};

/// Every branch of the points, in order: true then false for a decision, and one for an arm.
std::vector<Branch> branches_of(const std::vector<Point>& points);

}  // namespace hilt
