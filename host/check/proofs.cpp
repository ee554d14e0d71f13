// A claim that something is impossible holds if no step that counts can show it. A combinational proof takes every state
// as possible; any other takes those that meet an invariant of proofs.json, once induction has proved that.

#include <algorithm>

#include <fmt/format.h>

#include "host/check/flips.hpp"
#include "host/check/invariant.hpp"
#include "host/evidence/terminal.hpp"

namespace hilt::check {
namespace {

using Assumptions = std::set<std::string>;

/// The evaluations in which a condition has this value, and decides this outcome.
struct Half {
    PointId point = 0;
    std::size_t condition = 0;
    bool value = false;
    bool outcome = false;

    friend std::strong_ordering operator<=>(const Half&, const Half&) = default;
};

/// Two unrelated steps that count, either of which may stand for any in any test.
class Steps {
public:
    Steps(const Design& design, const Assumptions& assumptions, const std::vector<const Invariant*>& invariants)
        : paths_{{{formula_, design, Path::Start::any_state}, {formula_, design, Path::Start::any_state}}} {
        for (const Probe& probe : design.netlist.probes) probes_.emplace(probe.point, &probe);
        for (Path& path : paths_) {
            formula_.require(path.after(0, design.interface.opening_steps()));
            formula_.require(path.is_legal(0, assumptions));
            for (const Invariant* invariant : invariants) invariant->assume(path, 0);
        }
    }

    bool can_show(const std::vector<Lit>& lits) {
        Term all = yes;
        for (const Lit lit : lits) all = formula_.both(all, paths_[0].at(0, lit));
        return formula_.is_possible(all);
    }

    bool can_cover(const Objective& objective, bool unique_cause) {
        const auto [begin, end] = probes_.equal_range(objective.point);
        if (!objective.condition) {
            return std::any_of(begin, end, [&](const auto& entry) {
                return can_show({entry.second->enable, entry.second->outcome.is(objective.outcome)});
            });
        }
        const Point& point = paths_[0].design().copies.points[objective.point];
        std::array<Terms, 2> halves;
        Term both_occur = yes;
        for (std::size_t half = 0; half < 2; ++half) {
            // The conditions of whichever execution the solver picks.
            Terms& conditions = halves.at(half);
            conditions.resize(point.conditions.size());
            std::ranges::generate(conditions, [&] { return formula_.variable(); });
            conditions[*objective.condition] = is(yes, half == 1);
            Term occurs = no;
            for (auto entry = begin; entry != end; ++entry) {
                Terms actual;
                for (const Lit lit : entry->second->conditions) actual.push_back(paths_.at(half).at(0, lit));
                const Term is_executed = paths_.at(half).at(0, entry->second->enable);
                occurs = formula_.either(occurs, formula_.both(is_executed, formula_.equal(conditions, actual)));
            }
            both_occur = formula_.both(both_occur, occurs);
        }
        return formula_.is_possible(formula_.both(
            both_occur, is_pair(formula_, point.tree, halves[0], halves[1], *objective.condition, unique_cause)));
    }

private:
    Formula formula_;
    std::array<Path, 2> paths_;
    std::multimap<PointId, const Probe*> probes_;
};

class Prover {
public:
    explicit Prover(Evidence& evidence) : evidence_(evidence), design_(*evidence.design) {
        if (!evidence.bundle.find("proofs")) return;
        std::string what = "this file";
        const auto damaged = [&](const std::exception& error) { reject(fmt::format("{} is damaged: {}", what, error.what())); };
        try {
            const Json proofs = read_versioned(evidence.file("proofs"), "hilt-proofs");
            for (std::size_t number = 1; const Json& entry : proofs.at("invariants")) {
                what = fmt::format("invariant {}", number++);
                const std::string flaw = entry.contains("flip") ? admit_flip(entry) : admit(entry);
                if (!flaw.empty()) reject(fmt::format("{} does not hold: {}", what, flaw));
            }
        } catch (const Json::exception& error) {
            damaged(error);
        } catch (const std::out_of_range& error) {
            damaged(error);
        }
    }

    /// Returns why the claim is not proved, or nothing. It is about an Objective or an Event.
    template <typename Claim>
    std::string flaw_of(const Claim& claim) {
        const std::string method = claim.entry->value("proof", "");
        if (method != "combinational" && method != "induction" && method != "pdr") return "it names no proof";
        const Assumptions assumptions = claim.entry->value("assumptions", Assumptions());
        for (const std::string& text : assumptions) {
            const auto is_it = [&](const Assumption& assumption) { return design_.text_of(assumption) == text; };
            if (std::ranges::none_of(design_.assumptions, is_it)) return fmt::format("the run did not assume `{}`", text);
        }
        const bool is_direct = method == "combinational";
        if constexpr (std::is_same_v<Claim, Objective>) {
            const Json& criterion = evidence_.report.at("criterion");
            if (!design_.copies.points[claim.point].blind_spot.empty()) return "not every execution has a probe";
            if (criterion == "observable" && claim.condition && is_hidden(claim, assumptions)) return proved(false);
            if (!steps(is_direct, assumptions).can_cover(claim, criterion == "unique-cause")) return proved(is_direct);
        } else if (!steps(is_direct, assumptions).can_show(claim.lits)) {
            return proved(is_direct);
        }
        return is_direct ? "one step alone does not rule it out" : "no invariant in proofs.json rules it out";
    }

    std::size_t direct = 0;
    std::size_t certified = 0;

private:
    void reject(std::string message) const { evidence_.reject({evidence_.file("proofs").string()}, std::move(message)); }

    std::string proved(bool is_direct) {
        ++(is_direct ? direct : certified);
        return "";
    }

    Steps& steps(bool is_direct, const Assumptions& assumptions) {
        std::unique_ptr<Steps>& made = steps_[{is_direct, assumptions}];
        if (made) return *made;
        std::vector<const Invariant*> usable;
        for (const Invariant& invariant : invariants_) {
            if (!is_direct && std::ranges::includes(assumptions, invariant.assumptions())) usable.push_back(&invariant);
        }
        return *(made = std::make_unique<Steps>(design_, assumptions, usable));
    }

    std::string admit(const Json& entry) {
        Invariant invariant(entry, design_);
        std::string flaw = invariant.flaw();
        if (flaw.empty()) invariants_.push_back(std::move(invariant));
        return flaw;
    }

    /// Such an entry is about the design beside a copy with one flip, and must show that their outputs never differ.
    std::string admit_flip(const Json& entry) {
        const Json& flip = entry["flip"];
        const Half half{evidence_.points.at(flip.at("decision")), flip.at("condition"), flip.at("value"), flip.at("outcome")};
        const Point& point = design_.copies.points[half.point];
        if (half.condition >= point.conditions.size()) throw std::out_of_range("its decision has no such condition");
        const Twins twins = twins_of(evidence_.with_faults(), half.point, flip.at("registers").get<std::set<std::string>>());
        const auto flips_only_the_half = [&](Path& path, std::size_t step) {
            Formula& formula = path.formula();
            Terms conditions;
            for (const Lit lit : twins.probe.conditions) conditions.push_back(path.at(step, lit));
            Term is_half = is(outcome_of(formula, point.tree, conditions), half.outcome);
            is_half = formula.both(is_half, is(conditions[half.condition], half.value));
            is_half = formula.both(is_half, decides(formula, point.tree, conditions, half.condition));
            return formula.either(is_half, -path.at(step, twins.probe.enable));
        };
        const Invariant invariant(entry, twins.design);
        if (std::string flaw = invariant.flaw(flips_only_the_half); !flaw.empty()) return flaw;
        Formula formula;
        Path path(formula, twins.design, Path::Start::any_state);
        formula.require(path.after(0, twins.design.interface.opening_steps()));
        formula.require(path.is_legal(0, invariant.assumptions()));
        formula.require(flips_only_the_half(path, 0));
        invariant.assume(path, 0);
        if (formula.is_possible(path.at(0, twins.differs))) return "it does not keep the flip from the outputs";
        hidden_.emplace(half, invariant.assumptions());
        return "";
    }

    /// Whichever way the outcomes of a pair go, the flip of one half reaches no output.
    [[nodiscard]] bool is_hidden(const Objective& objective, const Assumptions& assumptions) const {
        const auto hides = [&](bool value, bool outcome) {
            const auto [begin, end] = hidden_.equal_range({objective.point, *objective.condition, value, outcome});
            return std::any_of(begin, end, [&](const auto& entry) { return std::ranges::includes(assumptions, entry.second); });
        };
        return (hides(false, false) || hides(true, true)) && (hides(false, true) || hides(true, false));
    }

    Evidence& evidence_;
    const Design& design_;
    std::vector<Invariant> invariants_;
    std::multimap<Half, Assumptions> hidden_;
    std::map<std::pair<bool, Assumptions>, std::unique_ptr<Steps>> steps_;
};

}  // namespace

std::string check_proofs(Evidence& evidence) {
    Prover prover(evidence);
    const auto prove = [&](const auto& claim) {
        if (const std::string flaw = prover.flaw_of(claim); !flaw.empty())
            evidence.reject(claim.place, fmt::format("{} is called unreachable, but {}", claim.name, flaw));
    };
    for (const Objective& objective : evidence.objectives) {
        if (objective.entry->at("status") == "unreachable") prove(objective);
    }
    for (const Event& event : evidence.events) {
        if (event.is_impossible) prove(event);
    }
    if (prover.direct + prover.certified == 0) return "";
    return fmt::format("{}: {} in one step, {} from the invariants in proofs.json",
                       counted(prover.direct + prover.certified, "proof holds", "proofs hold"), prover.direct, prover.certified);
}

}  // namespace hilt::check
