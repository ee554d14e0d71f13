// Abramov's rule: see what the tests so far have used, and aim the next at something that none has. It starts from the
// masking suite, whose proofs hold here too, and whose tests lead the search to each evaluation.

#include "host/generate/faults/observable.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/parallel.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t first_budget = 1'000'000'000;
constexpr std::uint64_t later_budget = 30'000'000;
/// Fixed, so that the number of jobs does not change what is found.
constexpr std::size_t conditions_at_once = 4;
constexpr std::string_view no_path = "it reaches no output";
constexpr std::string_view no_effect = "no test can carry its effect to an output for both of its values";

class Hunt {
public:
    Hunt(const Design& design, const FaultyDesign& faulty, const GeneratorOptions& options)
        : design_(design),
          faulty_(faulty),
          options_(options),
          simulator_(faulty, Fault::Kind::flipped),
          seen(design, faulty, simulator_, Observations::Wanted::pairs) {}

    void add(Test test, std::uint64_t budget, std::optional<std::uint64_t> likely_step = {}) {
        seen.add(tests.size(), fully_checked(test, design_.interface), budget, {}, likely_step);
        tests.push_back(std::move(test));
    }

    /// Works on the conditions until each has a pair or a proof, or effort or time runs out.
    void settle(const std::vector<ConditionId>& conditions) {
        const SearchSettings& search = options_.search;
        for (int pass = 0; (pass - 1) / 2 <= search.most_effort && !search.deadline.expired(); ++pass) {
            std::set<Half> tried;
            for (std::vector<Half> batch;
                 !(batch = next_batch(conditions, tried)).empty() && !search.deadline.expired();) {
                std::vector<Exposure> results(batch.size());
                parallel_for(batch.size(), search.jobs, [&](std::size_t i) { results[i] = attempt(batch[i], pass); });
                for (std::size_t i = 0; i < batch.size(); ++i) take(batch[i], std::move(results[i]));
                const auto open = std::ranges::count_if(
                    conditions, [&](ConditionId id) { return !seen.pair_of(id) && !is_refuted(id); });
                options_.progress(fmt::format("observing: {} of {} conditions open", open, conditions.size()));
            }
            if (tried.empty()) return;
        }
        was_cut = was_cut || search.deadline.expired();
    }

    /// For a condition without a pair.
    [[nodiscard]] Finding finding(ConditionId id, std::string otherwise) const {
        if (!faulty_.table().decisions[id.point].key) return {.reason = "hilt cannot put a fault into this decision"};
        if (!is_refuted(id)) return {.reason = std::move(otherwise)};
        Finding result;
        bool has_no_path = false;
        Premises premises;
        for (const Half half : pairings(id)) {
            const Exposure& proof = *refutation(half);
            result.proof = std::max(result.proof, proof.finding.proof);
            has_no_path = has_no_path || proof.reaches_no_output;
            premises.insert(proof.finding.premises.begin(), proof.finding.premises.end());
        }
        const std::string others = list_premises(result, design_, premises);
        result.reason = has_no_path ? no_path : no_effect;
        if (!result.assumptions.empty())
            result.reason += fmt::format(", assuming `{}`", fmt::join(result.assumptions, "` and `"));
        result.reason += others;
        // Equal evaluations in one step are flipped together, which says nothing of flipping one of them.
        const bool is_alone = std::ranges::count(design_.hardware.probes, id.point, &Probe::point) <= 1;
        if (faulty_.is_faithful() && faulty_.design().table.points[id.point].blind_spot.empty() && is_alone)
            return result;
        return {.reason = "no flip that hilt can make reaches an output, but it cannot flip each execution alone"};
    }

private:
    /// The halves with the condition false, those that the tests have first.
    [[nodiscard]] std::array<Half, 2> pairings(ConditionId id) const {
        const bool outcome = seen.first_occurrence({id, false, false}) == nullptr;
        return {{{id, false, outcome}, {id, false, !outcome}}};
    }

    [[nodiscard]] const Exposure* refutation(const Half& half) const {
        auto found = proofs_.find(half);
        if (found == proofs_.end()) found = proofs_.find(half.partner());
        return found == proofs_.end() ? nullptr : &found->second;
    }

    [[nodiscard]] bool is_refuted(ConditionId id) const {
        return std::ranges::all_of(pairings(id), [&](const Half& half) { return refutation(half) != nullptr; });
    }

    /// One half for each of a few conditions, of different decisions, since one test often serves a whole decision.
    std::vector<Half> next_batch(const std::vector<ConditionId>& conditions, std::set<Half>& tried) const {
        std::vector<Half> batch;
        for (const ConditionId id : conditions) {
            if (batch.size() == conditions_at_once) break;
            if (!faulty_.table().decisions[id.point].key || seen.pair_of(id)) continue;
            if (!batch.empty() && batch.back().condition.point == id.point) continue;
            const auto [first, second] = pairings(id);
            for (const Half half : {first, first.partner(), second, second.partner()}) {
                if (refutation(half) != nullptr || seen.witness(half) != nullptr || hopeless_.contains(half) ||
                    !tried.insert(half).second)
                    continue;
                batch.push_back(half);
                break;
            }
        }
        return batch;
    }

    [[nodiscard]] Exposure attempt(const Half& half, int pass) const {
        std::vector<Lead> leads;
        if (const Occurrence* first = seen.first_occurrence(half)) leads.push_back({&tests[first->test], first->step});
        const Fault flip{Fault::Kind::flipped, faulty_.table().decisions[half.condition.point].key.value()};
        return expose(faulty_, {flip, half}, leads, pass_settings(options_.search, pass));
    }

    void take(const Half& half, Exposure exposure) {
        was_cut = was_cut || exposure.was_cut;
        if (exposure.needs_unknown) hopeless_.insert(half);
        if (exposure.finding.proof != ProofMethod::none) {
            proofs_.emplace(half, std::move(exposure));
        } else if (exposure.test && seen.witness(half) == nullptr && !seen.pair_of(half.condition)) {
            add(std::move(*exposure.test), later_budget, exposure.flipped_step);
        }
    }

    const Design& design_;
    const FaultyDesign& faulty_;
    const GeneratorOptions& options_;
    FaultSimulator simulator_;
    std::map<Half, Exposure> proofs_;
    std::set<Half> hopeless_;  ///< They show only through unknown bits.

public:
    Observations seen;
    std::vector<Test> tests;
    bool was_cut = false;
};

GeneratorOptions for_masking(GeneratorOptions options) {
    options.criterion = Criterion::masking;
    options.search.deadline = options.search.deadline.within(options.search.deadline.remaining() / 2);
    return options;
}

}  // namespace

ObservableSuite generate_observable(const Design& design, const FaultyDesign& faulty, const GeneratorOptions& options) {
    ObservableSuite suite{generate_mcdc(design, for_masking(options))};
    Generated& generated = suite.generated;
    Hunt hunt(design, faulty, options);
    const std::size_t masking_tests = generated.tests.size();
    for (Test& test : std::exchange(generated.tests, {})) hunt.add(std::move(test), first_budget / masking_tests);

    std::vector<ConditionId> conditions;
    for (const Objective objective : options.aims.value_or(objectives_of(design.table.points))) {
        if (objective.is_condition() && !generated.findings.contains(objective))
            conditions.push_back(objective.condition());
    }
    hunt.settle(conditions);
    generated.was_cut = generated.was_cut || hunt.was_cut;

    // A test that only found one half of a pair is of no use. Those of the masking suite stay for the branches.
    std::set<Occurrence> needed;
    for (const ConditionId id : conditions) {
        if (const std::optional<Half> half = hunt.seen.pair_of(id)) {
            needed.insert({*hunt.seen.witness(*half), *hunt.seen.witness(half->partner())});
        } else {
            generated.findings[Objective::of(id)] =
                hunt.finding(id, "it has a masking pair, but no test that shows it at an output was found in time");
        }
    }
    for (std::size_t index = 0; index < hunt.tests.size(); ++index) {
        const auto own = std::ranges::equal_range(needed, index, {}, &Occurrence::test);
        if (own.empty() && index >= masking_tests) continue;
        for (const Occurrence& occurrence : own)
            suite.observed.push_back({generated.tests.size(), occurrence.step, occurrence.evaluation});
        hunt.tests[index].name = fmt::format("t{}", generated.tests.size());
        generated.tests.push_back(std::move(hunt.tests[index]));
    }
    return suite;
}

bool is_about_outputs(const Finding& finding) {
    return finding.reason.starts_with(no_path) || finding.reason.starts_with(no_effect);
}

Findings explain_unobserved(const Design& design, const FaultyDesign& faulty, const Objectives& holes,
                            const GeneratorOptions& options) {
    Findings findings = explain_holes(design, holes, for_masking(options));
    std::vector<ConditionId> open;
    for (const auto& [objective, finding] : findings) {
        if (objective.is_condition() && !finding.is_proof()) open.push_back(objective.condition());
    }
    GeneratorOptions brief = options;
    brief.search.most_effort = 0;
    brief.search.deadline = options.search.deadline.within(options.search.deadline.remaining() / 6);
    Hunt hunt(design, faulty, brief);
    hunt.settle(open);
    for (const ConditionId id : open)
        findings[Objective::of(id)] =
            hunt.finding(id, "these tests have no pair that reaches an output they check; 'hilt mcdc' looks for one");
    return findings;
}

}  // namespace hilt
