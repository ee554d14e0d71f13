#include "tests/differential/comparison.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace hilt::testing {
namespace {

/// Whether each digit that the netlist knows is the same, and not x.
bool fits(std::string_view predicted, std::string_view seen) {
    return std::ranges::equal(predicted, seen, [](char own, char other) { return own == 'x' || own == other; });
}

}  // namespace

std::string first_difference(const Design& design, const Step& predicted, const Step& seen) {
    if (!fits(predicted.output, seen.output)) {
        std::size_t from = 0;
        while (fits(predicted.output.substr(from, 1), seen.output.substr(from, 1))) ++from;
        from = from < 40 ? 0 : from - 20;
        return fmt::format("the output from bit {} down is\n  {} in the netlist, and\n  {}",
                           seen.output.size() - 1 - from, predicted.output.substr(from, 80),
                           seen.output.substr(from, 80));
    }
    const auto describe = [&](int point, const std::string& digits) {
        const Point& own = design.table.points[point];
        return fmt::format("`{}` on line {}, with outcome and conditions {},", own.text, own.place.line - 1, digits);
    };
    for (const auto& [point, digits] : predicted.evaluations) {
        const auto matches = [&](const auto& other) { return other.first == point && fits(digits, other.second); };
        if (std::ranges::none_of(seen.evaluations, matches))
            return describe(point, digits) + " is evaluated in the netlist, and not";
    }
    for (const auto& [point, digits] : seen.evaluations) {
        const auto matches = [&](const auto& other) { return other.first == point && fits(other.second, digits); };
        if (std::ranges::none_of(predicted.evaluations, matches) && std::ranges::none_of(predicted.possible, matches))
            return describe(point, digits) + " is not evaluated in the netlist, and is";
    }
    return {};
}

namespace {

std::string first_difference(const Design& design, const Subject& subject, std::span<const Bits> steps,
                             const Account& predicted, const Account& seen, std::string_view tool) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const std::string difference = testing::first_difference(design, predicted[i], seen[i]);
        if (difference.empty()) continue;
        return fmt::format("step {},{}: {} in {}\n", i, describe_step(steps[i], subject.source), difference, tool);
    }
    return {};
}

/// Gives Icarus's evaluations the numbers of hilt's points. Says so if the two do not find the same decisions.
std::string renumber(const Design& design, std::size_t index, const Subject& subject, Account& account) {
    std::map<int, int> points;
    for (std::size_t id = 0; id < design.table.points.size(); ++id) {
        const Point& point = design.table.points[id];
        if (Batch::subject_at(point.place) != index) continue;
        auto [found, end] = subject.numbers.equal_range({point.place.line - 1, point.place.column});
        while (found != end && points.contains(found->second)) ++found;
        if (found == end) return fmt::format("`{}` is a decision for hilt alone\n", point.text);
        points[found->second] = static_cast<int>(id);
    }
    const bool has_constant_call = std::ranges::any_of(design.table.skipped, [&](const Skipped& skipped) {
        return Batch::subject_at(skipped.place) == index && skipped.reason.ends_with("gets constants");
    });
    for (Step& step : account) {
        for (const auto& [number, digits] : std::exchange(step.evaluations, {})) {
            if (points.contains(number)) {
                step.evaluations.emplace(points[number], digits);
            } else if (!has_constant_call) {
                const auto lost = std::ranges::find_if(subject.numbers, [&](auto at) { return at.second == number; });
                return fmt::format("hilt has no decision at {}:{}\n", lost->first.first, lost->first.second);
            }
        }
    }
    return {};
}

std::size_t count_evaluations(const Account& account) {
    std::size_t count = 0;
    for (const Step& step : account) count += step.evaluations.size();
    return count;
}

void judge_icarus(const Design& design, std::size_t index, const Subject& subject, std::span<const Bits> steps,
                  Account predicted, Verdict& verdict) {
    Account seen;
    try {
        seen = run_icarus(subject, steps);
    } catch (const Error& error) {
        verdict.icarus_failure = error.what();
        return;
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (subject.recorder.empty()) predicted[i].evaluations.clear();
        for (std::size_t bit = 0; bit < seen[i].output.size(); ++bit)
            verdict.cautious_bits += predicted[i].output[bit] == 'x' && seen[i].output[bit] != 'x' ? 1 : 0;
    }
    if (!subject.recorder.empty()) verdict.icarus = renumber(design, index, subject, seen);
    verdict.recorded = count_evaluations(seen);
    if (verdict.icarus.empty()) verdict.icarus = first_difference(design, subject, steps, predicted, seen, "Icarus");
}

}  // namespace

std::vector<Verdict> Comparison::run(std::span<const Subject> subjects) const {
    try {
        return run_together(subjects);
    } catch (const Error& error) {
        // The error does not say which module is at fault.
        if (subjects.size() == 1) return {{.refusal = error.what()}};
        std::vector<Verdict> verdicts = run(subjects.first(subjects.size() / 2));
        std::ranges::copy(run(subjects.subspan(subjects.size() / 2)), std::back_inserter(verdicts));
        return verdicts;
    }
}

std::vector<Verdict> Comparison::run_together(std::span<const Subject> subjects) const {
    std::map<std::size_t, std::string> refusals;
    for (;;) {
        Batch batch(subjects, refusals);
        if (tamper) tamper(batch.design);
        std::map<std::size_t, Account> measured;
        try {
            if (with_verilator) measured = batch.verilator(steps);
        } catch (const Error& error) {
            const std::optional<std::size_t> culprit = Batch::subject_at(error.diagnostic().place);
            if (!culprit) throw;
            refusals[*culprit] = error.what();
            continue;
        }
        std::vector<Verdict> verdicts(subjects.size());
        for (const auto& [i, reason] : refusals) verdicts[i].refusal = reason + "\n";
        for (const auto& [i, predicted] : batch.netlist(steps)) {
            Verdict& verdict = verdicts[i];
            for (const Step& step : predicted)
                verdict.known_bits += step.output.size() - std::ranges::count(step.output, 'x');
            if (with_verilator) {
                verdict.measured = count_evaluations(measured[i]);
                verdict.verilator =
                    first_difference(batch.design, subjects[i], steps, predicted, measured[i], "Verilator");
            }
            if (with_icarus && !subjects[i].reference.empty())
                judge_icarus(batch.design, i, subjects[i], steps, predicted, verdict);
        }
        return verdicts;
    }
}

}  // namespace hilt::testing
