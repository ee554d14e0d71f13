#include "host/classes/states.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "host/classes/partition.hpp"
#include "host/design/assumptions.hpp"
#include "host/design/test_graph.hpp"
#include "host/engine/shorten.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t shortening_budget = 200'000'000;

/// A state, and a class in it or none.
struct Aim {
    std::size_t state = 0;
    std::optional<std::size_t> in_class;
};

std::string member_name(std::size_t of_class, std::size_t member) {
    return class_name(of_class) + (member == 0 ? "" : fmt::format(".{}", member));
}

/// Whether the goal is true in the last step.
bool ends_in(Simulator& simulator, const Sequence& sequence, Lit goal) {
    simulator.restart();
    bool holds = false;
    for (Player player(simulator, std::span(&sequence, 1)); player.next() != 0;) holds = simulator.in_lane(0, goal);
    return holds;
}

class StateSearch {
public:
    StateSearch(const Design& design, const InputSpace& space, const std::vector<InputClass>& classes,
                const SearchSettings& settings)
        : space_(space),
          classes_(classes),
          settings_(settings),
          states_(states_of(design)),
          graph_(design, roots(design, space)),
          random_(settings.seed) {}

    [[nodiscard]] TestGraph& graph() { return graph_; }
    [[nodiscard]] bool was_cut() const { return cut_; }

    Goal goal(Aim aim) {
        Goal goal = graph_.both(graph_.counts(), graph_.goal(graph_.design().netlist.predicates[states_[aim.state]]));
        if (!aim.in_class) return goal;
        for (const Lit lit : space_.literals(classes_[*aim.in_class].truth)) goal = graph_.both(goal, graph_.goal(lit));
        for (const Lit lit : space_.released()) goal = graph_.both(goal, graph_.goal(lit));
        return goal;
    }

    struct Outcome {
        std::optional<Sequence> way;
        Finding finding;  ///< If there is none.
    };

    std::vector<Outcome> settle(const std::vector<Aim>& aims) {
        std::vector<Goal> goals;
        goals.reserve(aims.size());
        for (const Aim aim : aims) goals.push_back(goal(aim));
        std::vector<Outcome> outcomes(aims.size());
        Search search(graph_.aig(), graph_.shape(), graph_.landmarks(), settings_);
        std::vector<std::pair<std::size_t, GoalId>> searched;
        for (std::size_t i = 0; i < aims.size(); ++i) {
            if (!aims[i].in_class) outcomes[i].way = way_of_representatives(goals[i].surely);
            if (!outcomes[i].way) searched.emplace_back(i, search.add(goals[i]));
        }
        search.run([](std::string_view) {});
        cut_ = cut_ || search.was_cut();
        for (const auto& [i, id] : searched) {
            if (search.status(id) == GoalStatus::reached) outcomes[i].way = search.witness(id);
            Finding& finding = outcomes[i].finding = {proof_of(search.status(id))};
            finding.reason = finding.proof != ProofMethod::none
                                 ? (aims[i].in_class ? "no member of the class can come in this state"
                                                     : "the state is never reached")
                             : search.seen_possible(id) ? "it was reached only with unknown (x) bits"
                                                        : "no test and no proof within the time-out";
        }
        for (std::size_t i = 0; i < aims.size(); ++i) {
            if (std::optional<Sequence>& way = outcomes[i].way) {
                way = shorten(graph_.aig(), *way, std::span(&goals[i].surely, 1), shortening_budget / aims.size(),
                              random_, settings_.deadline);
            }
        }
        return outcomes;
    }

private:
    static Word roots(const Design& design, const InputSpace& space) {
        Word lits = design.netlist.predicates;
        for (const Proposition& proposition : space.propositions()) lits.push_back(proposition.holds);
        lits.insert(lits.end(), space.released().begin(), space.released().end());
        return lits;
    }

    /// Such a way leaves behind the very values that the classes then meet.
    std::optional<Sequence> way_of_representatives(Lit goal) {
        const Sequence opening = graph_.quiet_start(0);
        Simulator simulator(graph_.aig(), std::span(&goal, 1));
        for (std::uint64_t steps = 4; steps <= 256; steps *= 2) {
            std::vector<Sequence> candidates(lane_count, opening);
            for (Sequence& candidate : candidates) {
                for (std::uint64_t step = 0; step < steps; ++step)
                    candidate.append(random_.pick(classes_).members.front());
            }
            simulator.restart();
            if (auto found = first_to_finish(simulator, candidates, std::span(&goal, 1))) return found;
        }
        return std::nullopt;
    }

    const InputSpace& space_;
    const std::vector<InputClass>& classes_;
    SearchSettings settings_;
    std::vector<std::size_t> states_;
    TestGraph graph_;
    Random random_;
    bool cut_ = false;
};

/// Settles the aims, and tries each proof again with fewer assumptions, to say which it rests on.
std::vector<StateSearch::Outcome> settle(StateSearch& search, const std::vector<Aim>& aims, const InputSpace& space,
                                         const std::vector<InputClass>& classes, SearchSettings settings) {
    std::vector<StateSearch::Outcome> outcomes = search.settle(aims);
    std::vector<std::size_t> proved;
    for (std::size_t i = 0; i < aims.size(); ++i) {
        if (outcomes[i].finding.proof != ProofMethod::none) proved.push_back(i);
    }
    if (proved.empty() || space.design().assumptions.empty()) return outcomes;
    settings.most_effort = 1;
    for (const Design& weaker : with_fewer_assumptions(space.design())) {
        const bool has_all = weaker.assumptions.size() == space.design().assumptions.size();
        std::vector<Aim> left(proved.size());
        std::ranges::transform(proved, left.begin(), [&](std::size_t i) { return aims[i]; });
        const auto again = has_all ? outcomes : StateSearch(weaker, space, classes, settings).settle(left);
        std::size_t next = 0;
        for (const std::size_t i : std::exchange(proved, {})) {
            const Finding& finding = again[has_all ? i : next++].finding;
            if (finding.proof == ProofMethod::none) {
                proved.push_back(i);
            } else {
                outcomes[i].finding = resting_on(finding, weaker);
            }
        }
    }
    return outcomes;
}

}  // namespace

std::vector<std::size_t> states_of(const Design& design) {
    std::vector<std::size_t> states;
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        if (design.predicates[i].role == Predicate::Role::state) states.push_back(i);
    }
    return states;
}

StateTests apply_in_states(const InputSpace& space, const std::vector<InputClass>& classes,
                           const SearchSettings& settings) {
    const Design& design = space.design();
    const std::vector<std::size_t> states = states_of(design);
    StateTests result{.findings = {states.size(), std::vector<std::optional<Finding>>(classes.size())}};
    if (states.empty()) return result;
    StateSearch search(design, space, classes, settings);
    const auto add_test = [&](std::size_t state, const std::string& member, const Sequence& sequence) {
        result.tests.push_back(
            search.graph().to_test(fmt::format("{}.{}", design.predicates[states[state]].name, member), sequence));
    };

    std::vector<Aim> aims;
    while (aims.size() < states.size()) aims.push_back({aims.size()});
    const auto entries = settle(search, std::exchange(aims, {}), space, classes, settings);
    for (std::size_t state = 0; state < states.size(); ++state) {
        const std::optional<Sequence>& way = entries[state].way;
        if (!way) {
            std::ranges::fill(result.findings[state], entries[state].finding);
            continue;
        }
        const Lit goal = search.goal({state}).surely;
        Simulator simulator(search.graph().aig(), std::span(&goal, 1));
        for (std::size_t index = 0; index < classes.size(); ++index) {
            const std::size_t tests_before = result.tests.size();
            for (std::size_t member = 0; member < classes[index].members.size(); ++member) {
                Sequence sequence = way->slice(0, way->steps() - 1);
                sequence.append(classes[index].members[member]);
                if (ends_in(simulator, sequence, goal)) add_test(state, member_name(index, member), sequence);
            }
            if (result.tests.size() == tests_before) aims.push_back({state, index});
        }
    }

    const auto cells = settle(search, aims, space, classes, settings);
    for (std::size_t i = 0; i < aims.size(); ++i) {
        if (cells[i].way) {
            add_test(aims[i].state, class_name(*aims[i].in_class), *cells[i].way);
        } else {
            result.findings[aims[i].state][*aims[i].in_class] = cells[i].finding;
        }
    }
    result.was_cut = search.was_cut();
    return result;
}

std::vector<Test> apply_members(const Design& design, const std::vector<InputClass>& classes) {
    TestGraph graph(design, {});
    const Sequence opening = graph.quiet_start(0);
    const Lit legal = graph.legal().surely;
    Simulator simulator(graph.aig(), std::span(&legal, 1));
    std::vector<Test> tests;
    for (std::size_t index = 0; index < classes.size(); ++index) {
        for (std::size_t member = 1; member < classes[index].members.size(); ++member) {
            Sequence sequence = opening;
            sequence.append(classes[index].members[member]);
            if (ends_in(simulator, sequence, legal))
                tests.push_back(graph.to_test(member_name(index, member), sequence));
        }
    }
    return tests;
}

}  // namespace hilt
