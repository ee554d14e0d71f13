// A claim that something is impossible holds if no step under its premises shows it. A combinational proof takes every
// state as possible; any other takes those that meet an invariant of proofs.json, once induction has proved that.

#include <algorithm>

#include <fmt/format.h>

#include "host/check/checker/flips.hpp"
#include "host/check/checker/invariant.hpp"
#include "host/evidence/bundle/earlier_proofs.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::check {
namespace {

/// The evaluations in which a condition has this value, and decides this outcome.
struct Half {
    PointId point = 0;
    std::size_t condition = 0;
    bool value = false;
    bool outcome = false;

    friend std::strong_ordering operator<=>(const Half&, const Half&) = default;
};

/// Two unrelated steps, either of which may stand for any that the hardware takes under the premises.
class Steps {
public:
    Steps(const Design& design, const Premises& premises, const std::vector<const Invariant*>& invariants)
        : paths_{{{formula_, design, premises, Path::Start::any_state},
                  {formula_, design, premises, Path::Start::any_state}}} {
        for (const Probe& probe : design.hardware.probes) probes_.emplace(probe.point, &probe);
        for (Path& path : paths_) {
            formula_.require(path.is_legal(0));
            for (const Invariant* invariant : invariants) invariant->assume(path, 0);
        }
    }

    /// After the opening, or else in it too.
    bool can_show(const std::vector<Lit>& lits, bool in_opening) {
        Path& path = paths_[0];
        Term all = in_opening ? yes : path.is_past_opening();
        for (const Lit lit : lits) all = formula_.both(all, formula_.both(path.at(0, lit), path.is_defined(lit)));
        return formula_.is_possible(all);
    }

    bool can_cover(const Objective& objective, bool unique_cause) {
        const auto [begin, end] = probes_.equal_range(objective.point);
        if (!objective.condition) {
            return std::any_of(begin, end, [&](const auto& entry) {
                return can_show({entry.second->enable, entry.second->outcome.is(objective.outcome)}, true);
            });
        }
        const Point& point = paths_[0].design().table.points[objective.point];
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
                Path& path = paths_.at(half);
                const Probe& probe = *entry->second;
                Term is_executed = path.at(0, probe.enable);
                for (const Lit lit : probe.lits()) is_executed = formula_.both(is_executed, path.is_defined(lit));
                Terms actual;
                for (const Lit lit : probe.conditions) actual.push_back(path.at(0, lit));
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
        const auto damaged = [&](const std::exception& error) {
            reject(fmt::format("{} is damaged: {}", what, error.what()));
        };
        try {
            Json proofs = read_versioned(evidence.file("proofs"), "hilt-proofs");
            if (implies_promises(evidence.manifest, design_)) list_promises(proofs);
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
        const Premises premises = premises_of(*claim.entry, design_);
        if (std::string flaw = flaw_in_premises(*claim.entry, premises); !flaw.empty()) return flaw;
        const bool is_direct = method == "combinational";
        if constexpr (std::is_same_v<Claim, Objective>) {
            const Json& criterion = evidence_.report.at("criterion");
            if (!design_.table.points[claim.point].blind_spot.empty()) return "not every execution has a probe";
            if (criterion == "observable" && claim.condition && is_hidden(claim, premises))
                return proved(false, premises);
            if (!steps(is_direct, premises).can_cover(claim, criterion == "unique-cause"))
                return proved(is_direct, premises);
        } else if (!steps(is_direct, premises).can_show(claim.in_hardware, false)) {
            return proved(is_direct, premises);
        }
        return is_direct ? "one step alone does not rule it out" : "no invariant in proofs.json rules it out";
    }

    std::size_t direct = 0;
    std::size_t certified = 0;
    std::map<std::string, std::size_t> premise_uses;

private:
    void reject(std::string message) const {
        evidence_.reject({evidence_.file("proofs").string()}, std::move(message));
    }

    [[nodiscard]] std::string flaw_in_premises(const Json& entry, const Premises& premises) const {
        constexpr std::string_view assume = "assume ";
        std::set<std::string> assumed;
        for (const std::string& text : premises) {
            const auto known = std::ranges::find(design_.premises, text, &Premise::text);
            if (text.starts_with(assume)) assumed.insert(text.substr(assume.size()));
            if (known != design_.premises.end() && known->is_granted) continue;
            return text.starts_with(assume) ? fmt::format("the run did not assume `{}`", text.substr(assume.size()))
                                            : fmt::format("the run has no premise '{}'", text);
        }
        if (assumed != entry.value("assumptions", std::set<std::string>()))
            return "its assumptions are not those among its premises";
        return !assumed.empty() && design_.may_end_every_test ? "the assumptions may end every test" : "";
    }

    std::string proved(bool is_direct, const Premises& premises) {
        for (const std::string& text : premises) ++premise_uses[text];
        ++(is_direct ? direct : certified);
        return "";
    }

    Steps& steps(bool is_direct, const Premises& premises) {
        std::unique_ptr<Steps>& made = steps_[{is_direct, premises}];
        if (made) return *made;
        std::vector<const Invariant*> usable;
        for (const Invariant& invariant : invariants_) {
            if (!is_direct && std::ranges::includes(premises, invariant.premises())) usable.push_back(&invariant);
        }
        return *(made = std::make_unique<Steps>(design_, premises, usable));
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
        const Half half{evidence_.points.at(flip.at("decision")), flip.at("condition"), flip.at("value"),
                        flip.at("outcome")};
        const Point& point = design_.table.points[half.point];
        if (half.condition >= point.conditions.size()) throw std::out_of_range("its decision has no such condition");
        const Twins twins =
            twins_of(evidence_.with_faults(), half.point, flip.at("registers").get<std::set<std::string>>());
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
        Path path(formula, twins.design, invariant.premises(), Path::Start::any_state);
        formula.require(path.is_legal(0));
        formula.require(path.is_defined(twins.differs));
        formula.require(flips_only_the_half(path, 0));
        invariant.assume(path, 0);
        if (formula.is_possible(path.at(0, twins.differs))) return "it does not keep the flip from the outputs";
        hidden_.emplace(half, invariant.premises());
        return "";
    }

    /// Whichever way the outcomes of a pair go, the flip of one half reaches no output.
    [[nodiscard]] bool is_hidden(const Objective& objective, const Premises& premises) const {
        const auto hides = [&](bool value, bool outcome) {
            const auto [begin, end] = hidden_.equal_range({objective.point, *objective.condition, value, outcome});
            return std::any_of(begin, end,
                               [&](const auto& entry) { return std::ranges::includes(premises, entry.second); });
        };
        return (hides(false, false) || hides(true, true)) && (hides(false, true) || hides(true, false));
    }

    Evidence& evidence_;
    const Design& design_;
    std::vector<Invariant> invariants_;
    std::multimap<Half, Premises> hidden_;
    std::map<std::pair<bool, Premises>, std::unique_ptr<Steps>> steps_;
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
    std::string line = fmt::format("{}: {} in one step, {} from the invariants in proofs.json",
                                   counted(prover.direct + prover.certified, "proof holds", "proofs hold"),
                                   prover.direct, prover.certified);
    for (const auto& [text, uses] : prover.premise_uses)
        line += fmt::format("; {} the premise '{}'", counted(uses, "needs", "need"), printable(text));
    return line;
}

}  // namespace hilt::check
