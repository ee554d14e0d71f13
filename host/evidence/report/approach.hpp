#pragma once

// How near a report's tests come to an unknown objective, and the decisions at which they stop.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// A condition that would have to be otherwise.
struct Lack {
    std::uint32_t condition = 0;
    std::optional<bool> value;  ///< None if it need only be known.
    bool is_unknown = false;
};

/// Where the tests come nearest to an objective by its own decision.
struct Stop {
    enum class Kind : std::uint8_t {
        nowhere,    ///< No step is known.
        around,     ///< The step gets to the enclosing branch, or to another arm of the case.
        evaluated,  ///< It evaluates the decision.
        compared,   ///< It does, and `lacks` has all that is missing there.
    };
    Objective objective;
    /// Of a condition: the value with which it would have to decide. None if it lacks only a unique-cause pair.
    std::optional<bool> value;
    Kind kind = Kind::nowhere;
    std::size_t test = 0;
    std::uint64_t step = 0;
    std::vector<Lack> lacks;
};

struct Approach {
    /// How the objective is related to its obstacle.
    enum class Way : std::uint8_t { own, enclosing, upstream };

    /// It puts them into words. `between` are the decisions on the way from the hole to the obstacle.
    Approach(const Report& report, Objective hole, Way relation, std::vector<PointId> between, Stop at);

    Way way;
    std::vector<PointId> through;
    Stop obstacle;
    std::string stop_text;  ///< Of the obstacle alone.
    std::string text;
};

/// What stands between a reason and the text of its approach.
inline constexpr std::string_view before_approach = "; nearest: ";

/// The finding's reason, and then its approach if it has one.
std::string whole_reason(const Finding& finding);

/// A decision or a case arm at which the tests stop.
struct Obstacle {
    std::size_t unknowns = 0;            ///< Its own, and those behind it.
    const Approach* approach = nullptr;  ///< Of one that stops where most of them do. It points into the report.

    [[nodiscard]] PointId point() const { return approach->obstacle.objective.point; }
};

/// Those with the most unknowns come first.
std::vector<Obstacle> obstacles_of(const Report& report);

}  // namespace hilt
