// Each pair and each taken branch must be made of rows of evaluations.csv, which the replay has confirmed.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/check/checker/evidence.hpp"
#include "host/check/checker/flips.hpp"
#include "host/check/checker/formula.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::check {
namespace {

/// Why a claim does not hold.
struct Objection : std::runtime_error {
    using runtime_error::runtime_error;
};

const char* measured_on(const Json& report) {
    const Json& board = report.at("board");
    if (!board.is_null()) return board.at("coverage_from") == "board" ? "board" : "verilator";
    return report.at("target").at("kind") == "systemc" ? "systemc" : "verilator";
}

class Judge {
public:
    explicit Judge(const Evidence& evidence) : evidence_(evidence) {
        for (const Evaluated& row : evidence.evaluations)
            rows_.emplace(std::tuple(row.test, row.step, row.evaluation.point), &row);
        if (evidence.runs.empty()) targets_[evidence.bundle.run] = measured_on(evidence.report);
        for (const auto& run : evidence.runs) targets_[run->bundle.run] = measured_on(run->report);
    }

    /// Returns the rows that cover the objective, and throws an objection if `claim` does not.
    std::vector<const Evaluated*> rows_of(const Objective& objective, const Json& claim, bool needs_requirement) {
        const Point& point = evidence_.design->table.points[objective.point];
        if (!objective.condition) {
            const Evaluated& row = find(objective.point, claim, needs_requirement);
            if (row.evaluation.outcome != objective.outcome) throw Objection("its evaluation has the other outcome");
            return {&row};
        }
        if (!claim.is_array() || claim.size() != 2) throw Objection("its pair has not two halves");
        const Evaluated& low = find(objective.point, claim[0], needs_requirement);
        const Evaluated& high = find(objective.point, claim[1], needs_requirement);
        for (const Evaluated* row : {&low, &high}) {
            if (!row->can_pair) throw Objection(where(*row) + " earns credit only for a branch");
            if (outcome_of(formula_, point.tree, constants(row->evaluation.conditions)) !=
                is(yes, row->evaluation.outcome))
                throw Objection(where(*row) + " has an outcome that the decision's logic does not give");
        }
        const bool unique_cause = evidence_.report.at("criterion") == "unique-cause";
        if (is_pair(formula_, point.tree, constants(low.evaluation.conditions), constants(high.evaluation.conditions),
                    *objective.condition, unique_cause) != yes) {
            throw Objection(fmt::format("{} and {} are no {} pair for it", where(low), where(high),
                                        unique_cause ? "unique-cause" : "masking"));
        }
        return {&low, &high};
    }

    [[nodiscard]] std::string where(const Evaluated& row) const {
        std::string values;
        for (std::size_t i = 0; i < row.evaluation.conditions.width(); ++i)
            values += row.evaluation.conditions[i] ? 'T' : 'F';
        return fmt::format("{} in test '{}', step {}", values, evidence_.tests[row.test].name, row.step);
    }

private:
    [[nodiscard]] const Evaluated& find(PointId point, const Json& sighting, bool needs_requirement) const {
        const std::string name = sighting.at("test");
        const auto number = evidence_.test_numbers.find(name);
        if (number == evidence_.test_numbers.end()) throw Objection(fmt::format("there is no test '{}'", name));
        const Json& test = *evidence_.test_entries[number->second];
        if (!evidence_.earns(number->second))
            throw Objection(
                fmt::format("test '{}' earns nothing, as its verdict is {}", name, test.at("verdict").dump()));
        if (needs_requirement && test.at("requirements").empty())
            throw Objection(fmt::format("test '{}' has no requirement", name));

        const auto target = targets_.find(sighting.at("run"));
        if (target == targets_.end() || sighting.at("target") != target->second)
            throw Objection(fmt::format("test '{}' was not measured by the run and the target that it names", name));

        const auto [begin, end] = rows_.equal_range({number->second, sighting.at("step"), point});
        for (auto entry = begin; entry != end; ++entry) {
            const Evaluated& row = *entry->second;
            if (!evidence_.runs.empty() && !row.runs.contains(target->first)) continue;
            std::vector<bool> values(row.evaluation.conditions.width());
            for (std::size_t i = 0; i < values.size(); ++i) values[i] = row.evaluation.conditions[i];
            if (sighting.at("values") == values && sighting.at("outcome") == row.evaluation.outcome &&
                sighting.at("evaluation") == row.ordinal && sighting["step"] == row.step)
                return row;
        }
        throw Objection(
            fmt::format("its run measured no such evaluation in test '{}', step {}", name, sighting["step"].dump()));
    }

    const Evidence& evidence_;
    Formula formula_;
    std::multimap<std::tuple<std::size_t, std::uint64_t, PointId>, const Evaluated*> rows_;
    std::map<std::string, std::string> targets_;  ///< By run.
};

}  // namespace

std::string check_coverage(Evidence& evidence) {
    Judge judge(evidence);
    std::map<std::string, std::size_t> counts;
    std::map<const Evaluated*, const Objective*> halves;
    for (const Objective& objective : evidence.objectives) {
        const Json& entry = *objective.entry;
        const std::string own_key = objective.condition ? "pair" : "taken";
        for (const std::string& key : {own_key, "requirement_" + own_key}) {
            const bool is_covered = entry.at("status") == "covered";
            if (!entry.contains(key) && (key != own_key || !is_covered)) continue;
            try {
                if (!entry.contains(key)) throw Objection(fmt::format("it has no '{}'", key));
                if (!is_covered) throw Objection(fmt::format("its status is {}", entry["status"].dump()));
                for (const Evaluated* row : judge.rows_of(objective, entry[key], key != own_key)) {
                    if (objective.condition) halves.emplace(row, &objective);
                }
                ++counts[key];
            } catch (const Objection& objection) {
                evidence.reject(objective.place,
                                fmt::format("{} is called covered{}, but {}", objective.name,
                                            key == own_key ? "" : " by requirements-based tests", objection.what()));
            }
        }
    }
    if (evidence.report.at("criterion") == "observable" && !halves.empty()) {
        std::map<std::size_t, std::vector<Flip>> by_test;
        for (const auto& [row, objective] : halves) by_test[row->test].push_back({row->step, row->evaluation});
        std::set<std::pair<std::size_t, Flip>> unseen;
        for (const auto& [test, flips] : by_test) {
            for (const Flip& flip : unobserved(evidence.with_faults(), evidence.tests[test], flips))
                unseen.emplace(test, flip);
        }
        for (const auto& [row, objective] : halves) {
            if (!unseen.contains({row->test, {row->step, row->evaluation}})) continue;
            evidence.reject(objective->place,
                            fmt::format("{} is called covered, but flipping {} changes no checked output",
                                        objective->name, judge.where(*row)));
        }
    }
    return fmt::format("{} and {} follow from those rows",
                       counted(counts["pair"], evidence.report["criterion"].get<std::string>() + " pair"),
                       counted(counts["taken"], "taken branch", "taken branches"));
}

}  // namespace hilt::check
