#include "host/model/design/assumptions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/design/dead_ends.hpp"
#include "host/model/design/test_graph.hpp"

namespace hilt {
namespace {

/// Its outputs say, for each assumption, that a step of a test surely keeps to it.
Circuit rules_of(const Design& design, Rests rests) {
    TestGraph graph(design, {}, {}, rests);
    Word rules;
    for (const Goal rule : graph.rules()) rules.push_back(rule.surely);
    return cone_of(graph.aig(), rules);
}

Error contradiction(const Design& design, const Outlook& end) {
    std::vector<std::string> texts;
    texts.reserve(end.blamed.size());
    for (const std::size_t i : end.blamed) texts.push_back(design.text_of(design.assumptions[i]));
    const bool at_once = end.steps <= design.interface.opening_steps() + 1;
    std::string hint =
        "an assumption must leave some inputs to choose in every step, and must not depend on unknown bits";
    if (design.power_up == PowerUp::unknown && !design.registers_without_reset.empty())
        hint += fmt::format(", such as those of '{}' at power-up", design.registers_without_reset.front());
    return input_error(
        "dead-end"_name, design.predicates[design.assumptions[end.blamed.back()].predicate].place,
        fmt::format("{} `{}`{}",
                    end.blamed.size() == 1 ? "no test can keep to the assumption"
                                           : "the assumptions contradict each other: no test can keep to",
                    fmt::join(texts, "` and `"), at_once ? "" : fmt::format(" for {} steps", end.steps)),
        hint);
}

}  // namespace

void settle_assumptions(Design& design) {
    std::vector<Premise> premises;
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        if (design.predicates[i].role != Predicate::Role::assumption) continue;
        premises.push_back({Premise::Kind::assumption, design.assumptions.size(),
                            std::string(assumption_prefix) + design.predicates[i].text});
        design.assumptions.push_back({i});
    }
    if (premises.empty()) return;
    design.premises.insert(design.premises.begin(), premises.begin(), premises.end());
    const Circuit from_the_start = rules_of(design, Rests::none);
    RuleTrial of_opening(from_the_start);
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < premises.size(); ++i) {
        kept.push_back(i);
        design.assumptions[i].in_opening = of_opening.can_keep(kept, design.interface.opening_steps()) != Answer::no;
        if (!design.assumptions[i].in_opening) kept.pop_back();
    }

    Outlook outlook = outlook_of(rules_of(design, Rests::none), design.interface);
    // Another order of ticks may go on, but so does a run that escapes its end by stopping a clock.
    if (outlook.kind == Outlook::Kind::ends && design.interface.rests().size() > 1 &&
        outlook_of(rules_of(design, Rests::free), design.interface).kind != Outlook::Kind::ends)
        outlook = {Outlook::Kind::may_end};
    if (outlook.kind == Outlook::Kind::ends) throw contradiction(design, outlook);
    design.may_end_every_test = outlook.kind == Outlook::Kind::may_end;
}

}  // namespace hilt
