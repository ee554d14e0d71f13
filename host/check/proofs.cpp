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
                admit(entry, what);
            }
        } catch (const Json::exception& error) {
            damaged(error);
        } catch (const std::out_of_range& error) {
            damaged(error);
        }
    }

    /// `is_possible` asks the steps that the claim's own proof and assumptions allow.
    void prove(const Json& entry, const Place& place, const std::string& name,
               const std::function<bool(Steps&, const Assumptions&)>& is_possible) {
        const auto fail = [&](const std::string& why) {
            evidence_.reject(place, fmt::format("{} is called unreachable, but {}", name, why));
        };
        const std::string method = entry.value("proof", "");
        if (method != "combinational" && method != "induction" && method != "pdr") return fail("it names no proof");
        const Assumptions assumptions = entry.value("assumptions", Assumptions());
        for (const std::string& text : assumptions) {
            const auto is_it = [&](const Assumption& assumption) { return design_.text_of(assumption) == text; };
            if (std::ranges::none_of(design_.assumptions, is_it)) return fail(fmt::format("the run did not assume `{}`", text));
        }
        const bool is_direct = method == "combinational";
        std::unique_ptr<Steps>& steps = steps_[{is_direct, assumptions}];
        if (!steps) {
            std::vector<const Invariant*> usable;
            for (const Invariant& invariant : invariants_) {
                if (!is_direct && std::ranges::includes(assumptions, invariant.assumptions())) usable.push_back(&invariant);
            }
            steps = std::make_unique<Steps>(design_, assumptions, usable);
        }
        if (is_possible(*steps, assumptions))
            return fail(is_direct ? "one step alone does not rule it out" : "no invariant in proofs.json rules it out");
        ++(is_direct ? direct : certified);
    }

    std::size_t direct = 0;
    std::size_t certified = 0;

private:
    void reject(std::string message) const { evidence_.reject({evidence_.file("proofs").string()}, std::move(message)); }

    void admit(const Json& entry, const std::string& name) {
        Invariant invariant(entry, design_);
        if (const std::string flaw = invariant.flaw(); !flaw.empty()) {
            reject(fmt::format("{} does not hold: {}", name, flaw));
        } else {
            invariants_.push_back(std::move(invariant));
        }
    }

    Evidence& evidence_;
    const Design& design_;
    std::vector<Invariant> invariants_;
    std::map<std::pair<bool, Assumptions>, std::unique_ptr<Steps>> steps_;
};

}  // namespace

std::string check_proofs(Evidence& evidence) {
    Prover prover(evidence);
    const bool unique_cause = evidence.report.at("criterion") == "unique-cause";
    for (const Objective& objective : evidence.objectives) {
        if (objective.entry->at("status") != "unreachable") continue;
        if (!evidence.design->copies.points[objective.point].blind_spot.empty()) {
            evidence.reject(objective.place, objective.name + " is called unreachable, but not every execution has a probe");
            continue;
        }
        prover.prove(*objective.entry, objective.place, objective.name,
                     [&](Steps& steps, const Assumptions&) { return steps.can_cover(objective, unique_cause); });
    }
    for (const Event& event : evidence.events) {
        if (!event.is_impossible) continue;
        prover.prove(*event.entry, event.place, event.name,
                     [&](Steps& steps, const Assumptions&) { return steps.can_show(event.lits); });
    }
    if (prover.direct + prover.certified == 0) return "";
    return fmt::format("{}: {} in one step, {} from the invariants in proofs.json",
                       counted(prover.direct + prover.certified, "proof holds", "proofs hold"), prover.direct, prover.certified);
}

}  // namespace hilt::check
