#include "host/generate/relations/trial.hpp"

#include <algorithm>

#include "host/generate/relations/derive.hpp"
#include "host/generate/relations/vacuity.hpp"

namespace hilt::relations {
namespace {

constexpr std::size_t most_examples = 16;
constexpr std::size_t shrink_batch = 64;
/// Over all the cases of a relation.
constexpr std::size_t forgeries = 20'000;

/// Where the search for each variable starts. A follow-up that has none starts from its source.
using Starts = std::vector<std::optional<Sample>>;

Cost cost(const Case& one) {
    return cost_of(one.samples);
}

/// `source` with the changes that made `follow_up` from `old_source`. None unless all have one length.
std::optional<Sample> rebased(const Sample& follow_up, const Sample& old_source, std::optional<Sample> source) {
    if (!source || source->size() != follow_up.size() || old_source.size() != follow_up.size()) return std::nullopt;
    for (std::size_t row = 0; row < follow_up.size(); ++row)
        (*source)[row] = (*source)[row] ^ old_source[row] ^ follow_up[row];
    return source;
}

class Trial {
public:
    Trial(const Relation& relation, Subject& subject, Runner& runner, const TrialSettings& settings)
        : relation_(relation),
          subject_(subject),
          runner_(runner),
          settings_(settings),
          random_(settings.seed),
          stages_(plan(relation)) {}

    Outcome run() {
        const std::vector<Starts> starts = sources();
        const std::vector<Case> cases = cases_from(starts);
        Outcome outcome{&relation_, stages_, starts.size(), cases.size()};
        outcome.excluded = excluded_;
        outcome.was_cut = was_cut_;
        outcome.is_complete = !runner_.has_stopped();
        for (const Case& each : cases) {
            if (is_identical(each)) ++outcome.identical;
            if (each.holds == true) continue;
            ++outcome.violations;
            if (!outcome.shrunk || cost(each) < cost(*outcome.shrunk)) outcome.shrunk = each;
        }
        outcome.has_judged = outcome.violations != 0 || has_judged(cases);
        const std::size_t examples = std::min(cases.size(), most_examples);
        for (std::size_t i = 0; i < examples; ++i) outcome.examples.push_back(cases[i * cases.size() / examples]);
        // Follow-ups are partly random, so a further pass may get further.
        for (int pass = 0; outcome.shrunk && pass < 3; ++pass) shrink(*outcome.shrunk);
        return outcome;
    }

private:
    [[nodiscard]] std::size_t input_of(std::size_t variable) const { return relation_.variables[variable].input; }

    /// Every source of the first variable that has a choice, with random ones for the others.
    std::vector<Starts> sources() {
        std::vector<Starts> all(1, Starts(stages_.size()));
        for (std::size_t variable = 0; variable < stages_.size(); ++variable) {
            if (stages_[variable].source) continue;
            const std::vector<Sample> pool = subject_.sources(input_of(variable), settings_.random_sources, random_);
            const bool enumerates = all.size() == 1 || pool.empty();
            if (enumerates) all.resize(pool.size(), all.empty() ? Starts() : Starts(all.front()));
            for (std::size_t i = 0; i < all.size(); ++i) all[i][variable] = enumerates ? pool[i] : random_.pick(pool);
        }
        return all;
    }

    [[nodiscard]] bool is_identical(const Case& one) const {
        bool has_follow_up = false;
        for (std::size_t variable = 0; variable < stages_.size(); ++variable) {
            const std::optional<std::size_t> source = stages_[variable].source;
            if (source && one.samples[variable] != one.samples[*source]) return false;
            has_follow_up = has_follow_up || source;
        }
        return has_follow_up;
    }

    /// Whether other outputs would have violated the relation in some case that has a true follow-up.
    [[nodiscard]] bool has_judged(std::span<const Case> cases) const {
        const std::size_t tries = std::max<std::size_t>(forgeries / std::max<std::size_t>(cases.size(), 1), 2);
        Random random(settings_.seed);
        return std::ranges::any_of(cases, [&](const Case& each) {
            return !is_identical(each) &&
                   can_be_violated(relation_, *subject_.metamodel().response, each, tries, random);
        });
    }

    std::vector<Case> cases_from(std::span<const Starts> starts) {
        std::vector<Case> cases(starts.size(), {{}, Frame(stages_.size() + relation_.runs.size())});
        for (std::size_t variable = 0; variable < stages_.size(); ++variable) {
            const Stage& stage = stages_[variable];
            Slots needed = 0;
            for (const Expression* condition : stage.conditions) needed |= condition->reads;
            respond(cases, variable, needed);
            const Deadline deadline = settings_.deadline();
            for (std::size_t i = 0; i < cases.size(); ++i) {
                Case& each = cases[i];
                if (each.samples.size() != variable) continue;
                if (deadline.expired()) {
                    was_cut_ = true;
                    break;
                }
                const std::optional<Sample>& start = starts[i][variable];
                auto sample = derive(relation_, stage, variable, subject_, start ? *start : each.samples[*stage.source],
                                     !start, each.frame, random_);
                if (sample) each.samples.push_back(std::move(*sample));
            }
        }
        std::set<std::vector<Sample>> seen;
        std::erase_if(cases, [&](const Case& each) { return !seen.insert(each.samples).second; });
        respond(cases, stages_.size(), ~Slots{0});
        std::erase_if(cases, [&](Case& each) {
            return each.samples.size() != stages_.size() ||
                   evaluate(relation_.precondition, each.frame).truth() != true;
        });
        for (Case& each : cases) each.holds = evaluate(relation_.expectation, each.frame).truth();
        return cases;
    }

    /// Fills the `needed` response slots of the cases that have `known` variables. One with no response loses them.
    void respond(std::vector<Case>& cases, std::size_t known, Slots needed) {
        const auto for_each_run = [&](const auto& visit) {
            for (Case& each : cases) {
                for (std::size_t run = 0; run < relation_.runs.size() && each.samples.size() == known; ++run) {
                    const std::size_t slot = stages_.size() + run;
                    if ((needed & slot_bit(slot)) != 0) visit(each, slot, each.stimulus(relation_.runs[run]));
                }
            }
        };
        std::set<Stimulus> stimuli;
        for_each_run([&](Case&, std::size_t, Stimulus stimulus) { stimuli.insert(std::move(stimulus)); });
        runner_.run(stimuli);
        for_each_run([&](Case& each, std::size_t slot, const Stimulus& stimulus) {
            each.frame[slot] = runner_.response_to(stimulus);
            if (each.frame[slot].is_defined()) return;
            each.samples.clear();
            if (!runner_.has_stopped()) ++excluded_;
        });
    }

    /// Whether the precondition reads all of a follow-up. Only then may it outlast the source that it was made from.
    [[nodiscard]] bool is_wholly_named(std::size_t variable) const {
        const Footprint& footprint = stages_[variable].footprint;
        const std::size_t input = input_of(variable);
        return footprint.has_length &&
               subject_.fields(input, &footprint).size() == subject_.fields(input, nullptr).size();
    }

    [[nodiscard]] std::vector<Starts> simpler_starts(const Case& violation) const {
        std::vector<Starts> found;
        for (std::size_t variable = 0; variable < stages_.size(); ++variable) {
            const Stage& stage = stages_[variable];
            const std::size_t input = input_of(variable);
            const bool may_shorten = !subject_.is_design(input) && (!stage.source || stage.footprint.has_length);
            const std::vector<Port> fields = subject_.fields(input, stage.source ? &stage.footprint : nullptr);
            for (Sample& sample : simpler(violation.samples[variable], fields, may_shorten)) {
                Starts kept(violation.samples.begin(), violation.samples.end());
                kept[variable] = std::move(sample);
                Starts anew = kept;
                for (std::size_t later = variable + 1; later < stages_.size(); ++later) {
                    if (!stages_[later].source) continue;
                    anew[later].reset();
                    if (is_wholly_named(later)) continue;
                    const std::size_t source = *stages_[later].source;
                    // The bits of ports can be combined like this, and the codes of symbols cannot.
                    kept[later] = subject_.metamodel().has_steps
                                      ? rebased(violation.samples[later], violation.samples[source], kept[source])
                                      : std::nullopt;
                }
                found.push_back(std::move(kept));
                if (variable + 1 < stages_.size()) found.push_back(std::move(anew));
            }
        }
        return found;
    }

    void shrink(Case& violation) {
        const Deadline deadline = settings_.deadline();
        std::vector<Starts> starts = simpler_starts(violation);
        for (std::size_t next = 0; next < starts.size() && !deadline.expired();) {
            const Cost before = cost(violation);
            const std::size_t count = std::min(shrink_batch, starts.size() - next);
            for (Case& each : cases_from(std::span(starts).subspan(next, count))) {
                if (each.holds == violation.holds && cost(each) < cost(violation)) violation = std::move(each);
            }
            next += count;
            if (cost(violation) == before) continue;
            starts = simpler_starts(violation);
            next = 0;
        }
    }

    const Relation& relation_;
    Subject& subject_;
    Runner& runner_;
    const TrialSettings& settings_;
    Random random_;
    std::vector<Stage> stages_;
    std::size_t excluded_ = 0;
    bool was_cut_ = false;
};

}  // namespace

Stimulus Case::stimulus(std::span<const std::size_t> run) const {
    Stimulus chosen;
    for (const std::size_t variable : run) chosen.push_back(samples[variable]);
    return chosen;
}

Outcome try_relation(const Relation& relation, Subject& subject, Runner& runner, const TrialSettings& settings) {
    return Trial(relation, subject, runner, settings).run();
}

}  // namespace hilt::relations
