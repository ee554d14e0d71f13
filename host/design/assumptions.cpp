#include "host/design/assumptions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/design/test_graph.hpp"
#include "host/engine/sat.hpp"
#include "host/engine/unroller.hpp"

namespace hilt {
namespace {

/// Assumptions that every test must break this soon after its opening would make proofs of everything else.
constexpr std::size_t checked_steps = 16;
constexpr int conflict_limit = 20'000;

/// Asks of the first steps of a test whether they can keep to some of the assumptions.
class Trial {
public:
    explicit Trial(const Design& design)
        : graph_(design, {}),
          unroller_(graph_.aig(), initial_state(graph_.aig())),
          sat_(unroller_.flat(), Deadline()) {}

    bool is_impossible(const std::vector<std::size_t>& assumptions, std::size_t steps) {
        std::vector<Lit> kept;
        for (std::size_t step = 0; step < steps; ++step) {
            for (const std::size_t i : assumptions) kept.push_back(unroller_.at(step, graph_.rules()[i].surely));
        }
        return sat_.solve(kept, conflict_limit) == Answer::no;
    }

private:
    TestGraph graph_;
    Unroller unroller_;
    Sat sat_;
};

Error contradiction(const Design& design, Trial& trial, std::vector<std::size_t> blamed, std::size_t steps) {
    for (const std::size_t suspect : std::vector(blamed)) {
        std::vector<std::size_t> others = blamed;
        std::erase(others, suspect);
        if (trial.is_impossible(others, steps)) blamed = others;
    }
    std::vector<std::string> texts;
    texts.reserve(blamed.size());
    for (const std::size_t i : blamed) texts.push_back(design.text_of(design.assumptions[i]));
    const bool at_once = steps <= design.interface.opening_steps() + 1;
    return input_error(
        design.predicates[design.assumptions[blamed.back()].predicate].place,
        fmt::format("{} `{}`{}",
                    blamed.size() == 1 ? "no test can keep to the assumption"
                                       : "the assumptions contradict each other: no test can keep to",
                    fmt::join(texts, "` and `"), at_once ? "" : fmt::format(" for {} steps", steps)),
        "an assumption must leave some inputs to choose in every step, and must not depend on unknown bits");
}

}  // namespace

void settle_assumptions(Design& design) {
    std::vector<std::size_t> all;
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        if (design.predicates[i].role != Predicate::Role::assumption) continue;
        all.push_back(design.assumptions.size());
        design.assumptions.push_back({i});
    }
    if (all.empty()) return;
    const std::size_t opening = design.interface.opening_steps();
    Trial of_opening(design);
    for (const std::size_t i : all) design.assumptions[i].in_opening = !of_opening.is_impossible({i}, opening);

    Trial trial(design);
    for (std::size_t steps = opening + 1; steps <= opening + checked_steps; ++steps) {
        if (trial.is_impossible(all, steps)) throw contradiction(design, trial, all, steps);
    }
}

std::vector<Design> with_fewer_assumptions(const Design& design) {
    constexpr std::size_t most_tried_alone = 8;
    std::vector<Design> designs;
    if (!design.assumptions.empty()) designs.emplace_back(design).assumptions.clear();
    if (design.assumptions.size() > 1 && design.assumptions.size() <= most_tried_alone) {
        for (const Assumption& assumption : design.assumptions) designs.emplace_back(design).assumptions = {assumption};
    }
    designs.push_back(design);
    return designs;
}

Finding resting_on(Finding finding, const Design& design, bool is_reached_without) {
    if (design.assumptions.empty()) return finding;
    for (const Assumption& assumption : design.assumptions) finding.assumptions.push_back(design.text_of(assumption));
    finding.reason =
        fmt::format("{} the assumption{} `{}`", is_reached_without ? "ruled out by" : finding.reason + "; proved under",
                    design.assumptions.size() == 1 ? "" : "s", fmt::join(finding.assumptions, "` and `"));
    return finding;
}

}  // namespace hilt
