#pragma once

// What each hole of a report needs of its own decision, and the evaluation that comes nearest to that. What the tests
// have never done is read from the measured evaluations, which are complete however long the tests are.

#include <array>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "host/run/nearest/distance.hpp"

namespace hilt::nearest {

class Needs {
public:
    /// The report must have its design, and outlive it.
    explicit Needs(const Report& report);

    /// Whether the point has an objective that is unknown or waived.
    [[nodiscard]] bool is_open(PointId point) const { return open_.contains(point); }
    /// The branches of that kind that no test takes, not even one that failed.
    [[nodiscard]] const std::vector<Branch>& untaken() const { return untaken_; }
    [[nodiscard]] bool is_measured(PointId point) const {
        return taken_[point][0] != nullptr || taken_[point][1] != nullptr;
    }
    /// The outermost branch around the point that no test takes.
    [[nodiscard]] std::optional<Branch> untaken_around(PointId point) const;
    /// Whether a measured evaluation of an open point has the condition at that value.
    [[nodiscard]] bool has_had(ConditionId id, bool value) const;

    /// Takes a simulated evaluation of an open point. Past a fixed amount of work it takes no more.
    void offer(PointId point, const Masked& conditions, std::size_t test, std::uint64_t step);
    /// Call it after the last offer(). It takes the measured evaluations, so that they lose every tie.
    void offer_measured();

    /// Absent if the tests have all that the objective needs, as when one of them failed.
    [[nodiscard]] std::optional<Stop> stop(Objective objective) const;

private:
    struct Nearest {
        Demand demand;
        std::uint32_t distance = Distances::far;
        std::size_t test = 0;
        std::uint64_t step = 0;
        Masked conditions;
    };
    struct Open {
        std::optional<Distances> distances;  ///< An arm has none.
        std::vector<Nearest> wanted;
        std::map<Bits, const Sighting*> vectors;           ///< The first that was measured of each.
        std::vector<std::array<std::uint64_t, 2>> counts;  ///< By condition and value: how many measured ones have it.
        std::uint64_t work = 0;
    };
    using Case = std::tuple<std::string, Place>;

    void read_evaluations();
    void find_demands(PointId point, Open& open);
    static void compare(Open& open, const Masked& conditions, std::size_t test, std::uint64_t step);
    /// The harder half of the nearest pair. Null if a pair has both its halves.
    [[nodiscard]] const Nearest* nearest_half(ConditionId id) const;
    [[nodiscard]] std::optional<Stop> nearest_unique_cause(ConditionId id) const;
    /// For want of an evaluation to compare with.
    [[nodiscard]] Stop rough_stop(Objective objective) const;

    const Report& report_;
    std::vector<std::array<const Sighting*, 2>> taken_;  ///< By point and outcome.
    std::map<Case, const Sighting*> cases_;              ///< Where each first chose an arm.
    std::map<PointId, Open> open_;
    std::vector<Branch> untaken_;
    std::uint64_t work_ = 0;
};

}  // namespace hilt::nearest
