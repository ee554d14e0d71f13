#pragma once

// The pair rule. An evaluation shows a half for each condition that decides it, and a half and its partner are a
// masking pair. They are a unique-cause pair if their evaluations differ in no other condition.

#include <vector>

#include "host/model/design/objectives.hpp"

namespace hilt {

/// One side of a pair: the condition decides the outcome, and both have these values.
struct Half {
    ConditionId condition;
    bool value = false;
    bool outcome = false;

    [[nodiscard]] Half partner() const { return {condition, !value, !outcome}; }
    /// Its place among the halves of its decision, which has four for each condition.
    [[nodiscard]] std::size_t number() const {
        return (4 * std::size_t{condition.index}) + (value ? 2 : 0) + (outcome ? 1 : 0);
    }
    friend std::strong_ordering operator<=>(const Half&, const Half&) = default;
};

/// Those that an evaluation of a point with this tree shows, from left to right.
inline std::vector<Half> halves_in(PointId point, const Tree& tree, const Bits& conditions, bool outcome) {
    const Bits deciding = tree.deciding(conditions);
    std::vector<Half> halves;
    for (std::uint32_t i = 0; i < deciding.width(); ++i) {
        if (deciding[i]) halves.push_back({{point, i}, conditions[i], outcome});
    }
    return halves;
}

}  // namespace hilt
