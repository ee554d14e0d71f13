#include "host/generate/classes/states.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "host/engine/search/shorten.hpp"
#include "host/generate/classes/partition.hpp"
#include "host/generate/reach/reach.hpp"
#include "host/model/design/test_graph.hpp"
#include "host/model/vectors/cycle.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t shortening_budget = 50'000'000;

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

/// A test that holds the last inputs of the sequence until they have met each edge of every clock.
Test with_last_held(const TestGraph& graph, std::string name, Sequence sequence) {
    const Bits last = sequence.holds().back().inputs;
    const std::uint64_t steps = steps_to_meet_every_edge(graph.design().interface);
    if (steps > 1) sequence.append(last, steps - 1);
    return graph.to_test(std::move(name), sequence);
}

/// Such a way leaves behind the very values that the classes then meet.
std::optional<Sequence> way_of_representatives(TestGraph& graph, Lit goal, const std::vector<InputClass>& classes,
                                               const SearchSettings& settings) {
    Random random(settings.seed);
    const Sequence opening = graph.quiet_start(0);
    const std::span goals(&goal, 1);
    const std::uint64_t held = steps_to_meet_every_edge(graph.design().interface);
    Simulator simulator(graph.aig(), goals);
    for (std::uint64_t steps = 4; steps <= 256; steps *= 2) {
        std::vector<Sequence> candidates(lane_count, opening);
        for (Sequence& candidate : candidates) {
            for (std::uint64_t step = 0; step < steps; ++step)
                candidate.append(random.pick(classes).members.front(), held);
        }
        simulator.restart();
        if (const auto found = first_to_finish(simulator, candidates, goals))
            return shorten(graph.aig(), *found, goals, shortening_budget, random, settings.deadline);
    }
    return std::nullopt;
}

}  // namespace

std::vector<std::size_t> states_of(const Design& design) {
    std::vector<std::size_t> states;
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        if (design.predicates[i].role == Predicate::Role::state) states.push_back(i);
    }
    return states;
}

Word class_in_state(const InputSpace& space, const Truth& truth, std::size_t state) {
    Word lits = space.literals(truth);
    lits.insert(lits.end(), space.released().begin(), space.released().end());
    for (Lit& lit : lits) lit = space.design().in_hardware(lit);
    lits.push_back(space.design().hardware.predicates[state]);
    return lits;
}

StateTests apply_in_states(const InputSpace& space, const std::vector<InputClass>& classes,
                           const SearchSettings& settings) {
    const Design& design = space.design();
    const std::vector<std::size_t> states = states_of(design);
    StateTests result{.findings = {states.size(), std::vector<std::optional<Finding>>(classes.size())}};
    if (states.empty()) return result;
    TestGraph graph(design, design.hardware.predicates);
    const auto add_test = [&](std::size_t state, const std::string& member, const Sequence& sequence) {
        result.tests.push_back(
            with_last_held(graph, fmt::format("{}.{}", design.predicates[states[state]].name, member), sequence));
    };

    Word goals;
    std::vector<Reached> entries;
    std::vector<Word> aims;
    for (const std::size_t state : states) {
        goals.push_back(graph.both(graph.counts(), graph.goal(design.hardware.predicates[state])).surely);
        entries.push_back({way_of_representatives(graph, goals.back(), classes, settings)});
        if (!entries.back().way) aims.push_back({design.hardware.predicates[state]});
    }
    const std::vector<Reached> searched =
        reach(design, std::exchange(aims, {}), "the state is never reached", settings);
    auto next = searched.begin();

    std::vector<std::pair<std::size_t, std::size_t>> left;
    for (std::size_t state = 0; state < states.size(); ++state) {
        const Reached& entry = entries[state].way ? entries[state] : *next++;
        result.was_cut = result.was_cut || entry.was_cut;
        if (!entry.way) {
            std::ranges::fill(result.findings[state], entry.finding);
            continue;
        }
        Simulator simulator(graph.aig(), std::span(&goals[state], 1));
        for (std::size_t index = 0; index < classes.size(); ++index) {
            const std::size_t tests_before = result.tests.size();
            for (std::size_t member = 0; member < classes[index].members.size(); ++member) {
                Sequence sequence = entry.way->slice(0, entry.way->steps() - 1);
                sequence.append(classes[index].members[member]);
                if (ends_in(simulator, sequence, goals[state])) add_test(state, member_name(index, member), sequence);
            }
            if (result.tests.size() > tests_before) continue;
            left.emplace_back(state, index);
            aims.push_back(class_in_state(space, classes[index].truth, states[state]));
        }
    }

    const std::vector<Reached> cells = reach(design, aims, "no member of the class can come in this state", settings);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto [state, index] = left[i];
        result.was_cut = result.was_cut || cells[i].was_cut;
        if (cells[i].way) {
            add_test(state, class_name(index), *cells[i].way);
        } else {
            result.findings[state][index] = cells[i].finding;
        }
    }
    return result;
}

std::vector<Test> apply_members(const Design& design, const std::vector<InputClass>& classes,
                                std::vector<Diagnostic>& warnings) {
    const TestGraph graph(design, {});
    std::vector<Test> tests;
    std::vector<std::string> left_out;
    for (std::size_t index = 0; index < classes.size(); ++index) {
        for (std::size_t member = 1; member < classes[index].members.size(); ++member) {
            const std::string name = member_name(index, member);
            if (const std::optional<Sequence> start = graph.start_with(classes[index].members[member])) {
                tests.push_back(with_last_held(graph, name, *start));
            } else {
                left_out.push_back(name);
            }
        }
    }
    if (!left_out.empty()) {
        warnings.push_back(
            warning_of("members-left-out"_name, {},
                       fmt::format("an assumption keeps {} of the further members from following the reset, first {}",
                                   left_out.size(), left_out.front()),
                       "they are applied only in those states and sequences that allow them"));
    }
    return tests;
}

}  // namespace hilt
