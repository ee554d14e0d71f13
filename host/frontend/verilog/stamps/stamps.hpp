#pragma once

// The stamp of a point is a hash of the elaborated logic that can change its conditions or whether it is executed, and
// of the statement that it is in or that it chooses. docs/guides/waivers.md says what changes one.

#include <compare>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include <slang/ast/Expression.h>
#include <slang/ast/Statement.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// What a point is in the elaborated design.
struct PointOrigin {
    const ast::Expression* decision = nullptr;
    const ast::Statement* selection = nullptr;  ///< The `case` of an arm.
    std::size_t arm = 0;                        ///< Among its labelled arms. The default one comes after them.

    friend std::strong_ordering operator<=>(const PointOrigin&, const PointOrigin&) = default;
};

/// Gives each point its stamp. `origins` has one for each.
void stamp_points(const Elaboration& design, const std::map<PointId, PointOrigin>& origins, std::vector<Point>& points);

/// The same for the points that a diagram names.
void stamp_given_points(const Elaboration& design, std::span<const GivenDecision> decisions,
                        std::vector<Point>& points);

}  // namespace hilt
