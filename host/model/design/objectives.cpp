#include "host/model/design/objectives.hpp"

namespace hilt {

const char* plural_of(ObjectiveKind kind) {
    return kind == ObjectiveKind::condition ? "conditions" : "branches";
}

Objectives objectives_of(const std::vector<Point>& points) {
    Objectives all;
    for (PointId id = 0; id < points.size(); ++id) {
        for (std::uint32_t index = 0; index < points[id].conditions.size(); ++index)
            all.push_back(Objective::of(ConditionId{id, index}));
    }
    for (const Branch branch : branches_of(points)) all.push_back(Objective::of(branch));
    return all;
}

ObjectiveSource source_of(Objective objective, std::span<const Point> points) {
    const Point& point = points[objective.point];
    if (objective.is_condition()) {
        const Condition& condition = point.conditions.at(objective.index);
        return {point, condition.place, condition.text, "condition"};
    }
    const char* name = objective.branch().outcome ? "true branch" : "false branch";
    return {point, point.place, point.text, point.is_arm() ? "case arm" : name};
}

std::string to_text(Status status) {
    return std::array{"covered", "unreachable", "unknown", "waived"}.at(static_cast<std::size_t>(status));
}

std::string to_text(ProofMethod method) {
    return std::array{"none", "combinational", "induction", "pdr"}.at(static_cast<std::size_t>(method));
}

}  // namespace hilt
