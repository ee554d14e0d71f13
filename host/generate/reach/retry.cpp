#include "host/generate/reach/retry.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hilt {
namespace {

constexpr std::size_t most_dropped_singly = 8;
constexpr std::size_t most_named_registers = 3;

bool is_proof(const Finding& finding) {
    return finding.proof != ProofMethod::none;
}

/// What to try to do without, in order: all assumptions, then each premise.
std::vector<Premises> premises_to_drop(const Design& design) {
    std::vector<Premises> drops(1);
    for (const Premise& premise : design.premises) {
        const bool is_assumption = premise.kind == Premise::Kind::assumption;
        if (is_assumption) drops.front().insert(premise.text);
        const std::size_t count = design.assumptions.size();
        if (!is_assumption || (count > 1 && count <= most_dropped_singly)) drops.push_back({premise.text});
    }
    return drops;
}

void word_proof(Finding& finding, const Design& design, const Premises& premises, bool is_reached_without) {
    const std::string others = list_premises(finding, design, premises);
    if (!finding.assumptions.empty()) {
        const std::string named = fmt::format("the assumption{} `{}`", finding.assumptions.size() == 1 ? "" : "s",
                                              fmt::join(finding.assumptions, "` and `"));
        if (design.may_end_every_test) {
            finding = {.reason = fmt::format("only {} could rule it out, and no test was found that keeps to all "
                                             "assumptions for ever",
                                             named)};
            return;
        }
        finding.reason = (is_reached_without ? "ruled out by " : finding.reason + "; proved under ") + named;
    }
    finding.reason += others;
}

void find_premises(const Design& design, std::span<const Unmet> unmet, const Retry& retry, const Deadline& deadline) {
    std::map<std::size_t, Premises> needs;
    for (std::size_t i = 0; i < unmet.size(); ++i) {
        // One step from any state needs no opening and no power-up.
        const ProofMethod proof = unmet[i].finding->proof;
        if (proof != ProofMethod::none && (proof != ProofMethod::combinational || !design.assumptions.empty()))
            needs[i] = granted_premises(design);
    }
    std::vector<bool> is_reached_unassumed(unmet.size());
    const std::vector<Premises> drops = premises_to_drop(design);
    for (const Premises& drop : drops) {
        std::map<Premises, std::vector<std::size_t>> groups;
        for (const auto& [i, premises] : needs) {
            Premises fewer = premises;
            if (std::erase_if(fewer, [&](const std::string& text) { return drop.contains(text); }) != 0)
                groups[fewer].push_back(i);
        }
        for (const auto& [fewer, group] : groups) {
            if (deadline.expired()) break;
            std::vector<Retried> again = retry({fewer}, group);
            for (std::size_t n = 0; n < group.size(); ++n) {
                const std::size_t i = group[n];
                if (&drop == &drops.front()) is_reached_unassumed[i] = again[n].is_reached;
                if (!is_proof(again[n].finding)) continue;
                needs[i] = fewer;
                // The first search knew more of the enclosing branches, and so had the better words.
                if (design.assumptions.empty()) again[n].finding.reason = unmet[i].finding->reason;
                *unmet[i].finding = std::move(again[n].finding);
            }
        }
    }
    for (const auto& [i, premises] : needs) word_proof(*unmet[i].finding, design, premises, is_reached_unassumed[i]);
}

/// The nearest registers behind the literals that start unknown, and stay so through the opening.
std::vector<std::string> undefined_behind(const Design& design, Word lits) {
    const Netlist& hardware = design.hardware;
    std::vector<std::string> names;
    std::vector<bool> is_seen(hardware.aig.size());
    while (!lits.empty() && names.empty() && design.power_up == PowerUp::unknown) {
        const std::vector<bool> read = hardware.aig.cone(std::exchange(lits, {}), Aig::Reach::one_step);
        for (std::size_t i = 0; i < hardware.registers.size(); ++i) {
            const Aig::Latch& latch = hardware.aig.latches()[i];
            const std::string& name = hardware.registers[i].name;
            if (!read[latch.value.node()] || is_seen[latch.value.node()]) continue;
            is_seen[latch.value.node()] = true;
            lits.push_back(latch.next);
            if (std::ranges::binary_search(design.registers_without_reset, name) &&
                std::ranges::count(names, name) == 0)
                names.push_back(name);
        }
    }
    return names;
}

void blame_power_up(const Design& design, const Unmet& hole) {
    std::vector<std::string> names = undefined_behind(design, hole.lits);
    if (names.empty()) return;
    const bool is_one = names.size() == 1;
    const char* more = names.size() > most_named_registers ? " and others" : "";
    names.resize(std::min(names.size(), most_named_registers));
    hole.finding->reason += fmt::format("; '{}'{} {} unknown at power-up: reset {}, or state power-up = \"zero\"",
                                        fmt::join(names, "', '"), more, is_one ? "is" : "are", is_one ? "it" : "them");
}

std::string ask_for_resets(const Design& design) {
    std::vector<std::string> flags;
    flags.reserve(design.interface.resets.size());
    for (const Reset& reset : design.interface.resets)
        flags.push_back(fmt::format("--reset{} {}", reset.active_high ? "" : "-low", reset.name));
    return fmt::format("it needs a start without the inferred reset; if the hardware always starts with it, say {}",
                       fmt::join(flags, " "));
}

void find_causes(const Design& design, std::span<const Unmet> unmet, const Retry& retry, const Deadline& deadline) {
    std::vector<std::size_t> holes;
    for (std::size_t i = 0; i < unmet.size(); ++i) {
        if (unmet[i].is_possible && !is_proof(*unmet[i].finding)) holes.push_back(i);
    }
    const auto blame_if_proved = [&](const Restriction& restriction, const std::string& reason) {
        if (holes.empty() || deadline.expired()) return;
        const std::vector<Retried> again = retry(restriction, holes);
        for (std::size_t n = 0; const std::size_t i : std::exchange(holes, {})) {
            if (is_proof(again[n++].finding)) {
                unmet[i].finding->reason = reason;
            } else {
                holes.push_back(i);
            }
        }
    };
    const Premises all = all_premises(design);
    if (all != granted_premises(design)) blame_if_proved({all}, ask_for_resets(design));
    if (design.hardware.has_timing()) {
        blame_if_proved({all, true},
                        "it needs something between clock edges that a test cannot give, such as a short reset, an "
                        "input that moves, or the clock's other level");
    }
    for (const std::size_t i : holes) blame_power_up(design, unmet[i]);
}

}  // namespace

void qualify(const Design& design, std::span<const Unmet> unmet, const Retry& retry, const Deadline& deadline) {
    find_causes(design, unmet, retry, deadline);
    find_premises(design, unmet, retry, deadline);
}

}  // namespace hilt
