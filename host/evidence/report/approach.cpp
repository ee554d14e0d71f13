#include "host/evidence/report/approach.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

std::string backquoted(std::string_view source) {
    std::string line = printable(source);
    line.erase(std::ranges::unique(line, [](char a, char b) { return a == ' ' && b == ' '; }).begin(), line.end());
    return fmt::format("`{}`", clipped(line, 60));
}

std::string lacks_text(const Point& point, const std::vector<Lack>& lacks) {
    constexpr std::size_t listed = 3;
    const std::size_t shown = std::min(lacks.size(), listed);
    std::string text = shown == lacks.size() ? "only " : "";
    for (std::size_t i = 0; i < shown; ++i) {
        const auto [condition, value, is_unknown] = lacks[i];
        if (i != 0) text += i + 1 == lacks.size() ? " and " : ", ";
        text += backquoted(point.conditions.at(condition).text);
        text += value ? fmt::format(" {}{}", *value, is_unknown ? " (it is x)" : "") : " known (it is x)";
    }
    return shown == lacks.size() ? text : fmt::format("{} and {} more", text, lacks.size() - shown);
}

std::string words_of(const Stop& stop, const Report& report) {
    if (stop.kind == Stop::Kind::nowhere) return "no test is seen to get there";
    const std::string step = fmt::format("step {} of test {}", stop.step, report.tests.at(stop.test).name);
    if (stop.kind == Stop::Kind::around) return step + " gets to the code around it";
    if (stop.kind == Stop::Kind::evaluated) return step + " gets to the decision";
    const ObjectiveSource source = source_of(stop.objective, report.points);
    std::string aim = fmt::format("the {}", source.name);
    if (stop.objective.is_condition()) {
        aim = stop.value ? fmt::format("{} to decide as {}", backquoted(source.text), *stop.value)
                         : "a unique-cause pair of " + backquoted(source.text);
    }
    if (stop.lacks.empty()) return fmt::format("for {}, {} has the values, but earns no coverage by them", aim, step);
    return fmt::format("for {}, {} lacks {}", aim, step, lacks_text(source.point, stop.lacks));
}

}  // namespace

Approach::Approach(const Report& report, Objective hole, Way relation, std::vector<PointId> between, Stop at)
    : way(relation),
      through(std::move(between)),
      obstacle(std::move(at)),
      stop_text(words_of(obstacle, report)),
      text(stop_text) {
    if (way == Way::own) return;
    const ObjectiveSource source = source_of(obstacle.objective, report.points);
    const std::string& instance = source.point.instance;
    text =
        fmt::format("{} the {} {}{} at {}:{}{}, which no test takes; {}",
                    way == Way::enclosing ? "it lies in" : "its logic leads back to", source.name,
                    source.point.is_arm() ? "" : "of ", backquoted(source.text), source.place.file, source.place.line,
                    instance == report.points[hole.point].instance ? "" : " in " + instance, stop_text);
}

std::string whole_reason(const Finding& finding) {
    return finding.nearest ? fmt::format("{}{}{}", finding.reason, before_approach, finding.nearest->text)
                           : finding.reason;
}

std::vector<Obstacle> obstacles_of(const Report& report) {
    std::map<PointId, std::map<Objective, Obstacle>> stops;
    for (const ObjectiveResult& result : report.coverage) {
        const Approach* approach = result.finding.nearest.get();
        if (approach == nullptr) continue;
        const Objective at = approach->obstacle.objective;
        ++stops[at.point].try_emplace(at, Obstacle{0, approach}).first->second.unknowns;
    }
    std::vector<Obstacle> obstacles;
    for (const auto& [point, by_objective] : stops) {
        Obstacle& whole = obstacles.emplace_back();
        // Branches come last, and win a tie.
        for (std::size_t most = 0; const auto& [objective, part] : by_objective) {
            whole.unknowns += part.unknowns;
            if (part.unknowns >= most) whole.approach = part.approach;
            most = std::max(most, part.unknowns);
        }
    }
    std::ranges::stable_sort(obstacles, std::greater(), &Obstacle::unknowns);
    return obstacles;
}

}  // namespace hilt
