#include "host/generate/faults/mutants.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "hil/core/parallel.hpp"

namespace hilt {
namespace {

constexpr std::size_t mutants_at_once = 4;
constexpr std::uint64_t most_lead_steps = 200'000;

/// The decision from its tree, with the parentheses that keep its shape.
std::string text_with(const Point& point, const Fault& fault, const std::string& changed) {
    using enum Tree::Op;
    const std::vector<Tree::Node>& nodes = point.tree.nodes();
    std::vector<std::pair<Tree::Op, std::string>> parts;
    for (auto [op, left, right] : nodes) {
        if (fault.kind == Fault::Kind::swapped && fault.index == parts.size()) op = swapped(op);
        const auto operand = [&, outer = op](std::uint32_t index) {
            const auto& [inner, text] = parts[index];
            const bool is_word = text.find_first_of(" =<>&|^?+-") == std::string::npos;
            const bool binds = inner == Tree::Op::condition
                                   ? is_word || (outer != negation && text.find_first_of("?&|^") == std::string::npos)
                                   : inner == outer || inner == negation;
            return binds ? text : "(" + text + ")";
        };
        std::string text = std::to_string(left);
        if (op == Tree::Op::condition) {
            text = fault.kind != Fault::Kind::swapped && fault.index == left ? changed : point.conditions[left].text;
        } else if (op == negation) {
            text = "!" + operand(left);
        } else if (op != constant) {
            text = operand(left) + (op == conjunction ? " && " : op == disjunction ? " || " : " ^ ") + operand(right);
        }
        parts.emplace_back(op, text.substr(0, 1000));
    }
    return parts.back().second;
}

/// Tries the survivors that have no killer on one test.
template <typename OnEffect>
void try_survivors(std::vector<Mutant>& mutants, FaultSimulator& simulator, const Test& test,
                   const OnEffect& on_effect) {
    std::vector<Mutant*> alive;
    std::vector<Injection> injections;
    for (Mutant& mutant : mutants) {
        if (mutant.fate != Mutant::Fate::survived || mutant.killer) continue;
        alive.push_back(&mutant);
        injections.push_back({mutant.fault});
    }
    const std::vector<std::optional<Effect>> effects = simulator.effects(test, injections);
    for (std::size_t i = 0; i < alive.size(); ++i) {
        if (!effects[i]) continue;
        alive[i]->effect = *effects[i];
        on_effect(*alive[i]);
    }
}

}  // namespace

std::vector<Mutant> list_mutants(const FaultyDesign& faulty) {
    using enum Fault::Kind;
    std::vector<Mutant> mutants;
    const std::vector<Point>& points = faulty.design().table.points;
    for (PointId id = 0; id < points.size(); ++id) {
        const Point& point = points[id];
        const FaultSite& site = faulty.table().decisions[id];
        if (!site.key) continue;
        const auto add = [&](Fault::Kind kind, std::uint32_t index, std::string change, const std::string& condition) {
            const Fault fault{kind, *site.key, index};
            mutants.push_back({id, fault, std::move(change), text_with(point, fault, condition)});
        };
        for (std::uint32_t i = 0; i < point.conditions.size(); ++i) {
            const Condition& condition = point.conditions[i];
            if (condition.constant) continue;
            const bool is_word = condition.text.find_first_of(" =<>&|^?+-") == std::string::npos;
            add(stuck_false, i, "stuck at 0", "1'b0");
            add(stuck_true, i, "stuck at 1", "1'b1");
            add(negated, i, "negated", is_word ? "!" + condition.text : "!(" + condition.text + ")");
            if (!site.shifted[i].empty()) add(shifted, i, "comparison swapped", site.shifted[i]);
        }
        for (std::uint32_t i = 0; i < point.tree.nodes().size(); ++i) {
            const Tree::Op op = point.tree.nodes()[i].op;
            if (hilt::swapped(op) != op) add(Fault::Kind::swapped, i, "operator swapped", "");
        }
    }
    return mutants;
}

void score(std::vector<Mutant>& mutants, FaultSimulator& simulator, std::span<const Test> tests) {
    for (std::size_t index = 0; index < tests.size(); ++index) {
        try_survivors(mutants, simulator, tests[index], [&](Mutant& mutant) {
            mutant.fate = Mutant::Fate::killed;
            mutant.test = index;
        });
    }
}

bool hunt_survivors(std::vector<Mutant>& mutants, const FaultyDesign& faulty, FaultSimulator& simulator,
                    std::span<const Test> tests, const GeneratorOptions& options) {
    const SearchSettings& search = options.search;
    std::vector<Lead> leads;
    std::uint64_t steps = 0;
    for (const Test& test : tests) {
        if (steps + test.steps() > most_lead_steps) continue;
        steps += leads.emplace_back(&test).test->steps();
    }
    std::set<const Mutant*> given_up;
    const auto is_open = [&](const Mutant& mutant) {
        return mutant.fate == Mutant::Fate::survived && !mutant.killer && !given_up.contains(&mutant);
    };
    std::size_t killers = 0;
    for (int pass = 0; std::ranges::any_of(mutants, is_open); ++pass) {
        for (auto next = mutants.begin(); next != mutants.end();) {
            if (search.deadline.expired()) return false;
            options.progress(fmt::format("examining the survivors: {} left", std::ranges::count_if(mutants, is_open)));
            std::vector<Mutant*> batch;
            for (; next != mutants.end() && batch.size() < mutants_at_once; ++next) {
                if (is_open(*next)) batch.push_back(&*next);
            }
            std::vector<Exposure> results(batch.size());
            parallel_for(batch.size(), search.jobs, [&](std::size_t i) {
                results[i] = expose(faulty, {batch[i]->fault}, leads, pass_settings(search, pass));
            });
            for (std::size_t i = 0; i < batch.size(); ++i) {
                if (std::optional<Test>& test = results[i].test; test && is_open(*batch[i])) {
                    test->name = fmt::format("kill{}", killers++);
                    try_survivors(mutants, simulator, fully_checked(*test, faulty.design().interface),
                                  [&](Mutant& mutant) { mutant.killer = test; });
                } else if (results[i].finding.proof != ProofMethod::none) {
                    // A call that hilt cannot watch does not get the fault either.
                    if (faulty.is_faithful() && faulty.design().table.points[batch[i]->point].blind_spot.empty())
                        batch[i]->fate = Mutant::Fate::equivalent;
                    batch[i]->finding = results[i].finding;
                    given_up.insert(batch[i]);
                } else if (results[i].needs_unknown) {
                    given_up.insert(batch[i]);
                }
            }
        }
    }
    return true;
}

}  // namespace hilt
