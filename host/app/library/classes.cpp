#include <fmt/format.h>
#include <hilt/v1/classes.hpp>

#include "host/app/library/states.hpp"
#include "host/generate/classes/class_sequences.hpp"
#include "host/generate/classes/partition.hpp"
#include "host/generate/classes/states.hpp"
#include "host/run/sources/legal_tests.hpp"

namespace hilt::v1 {

struct Classes::State {
    explicit State(const Design& of) : design(of), project(Access::state(of).project), space(Access::state(of).design) {
        std::vector<Diagnostic> warnings;
        const Deadline deadline = search().deadline;
        classes = choose_members(space, enumerate_classes(space, deadline), project.classes, project.seed, deadline,
                                 warnings);
        warn_once(design, warnings);
    }

    [[nodiscard]] SearchSettings search() const {
        return {project.seed, Deadline(Deadline::Seconds(project.timeout)), project.jobs};
    }
    [[nodiscard]] const InputClass& at(std::size_t index) const {
        if (index < classes.size()) return classes[index];
        throw misuse(fmt::format("there is no class {}", index), fmt::format("there are {}, from 0", classes.size()));
    }

    Design design;
    const Project& project;
    InputSpace space;
    std::vector<InputClass> classes;
};

Classes::Classes(const Design& design) : state_(guarded([&] { return std::make_shared<State>(design); })) {}

std::size_t Classes::size() const {
    return state_->classes.size();
}

std::string Classes::truth(std::size_t index) const {
    return state_->at(index).truth;
}

std::vector<PortValue> Classes::representative(std::size_t index) const {
    const Masked inputs = Masked::exactly(state_->at(index).members.front());
    std::vector<PortValue> values;
    for (const hilt::Port& port : interface_of(state_->design).inputs)
        values.push_back({port.name, value_of(port, inputs)});
    return values;
}

void Classes::for_each_sequence(std::size_t length, const std::function<void(const Test&)>& visit,
                                std::size_t strength) const {
    if (length == 0 || length > longest_sequence)
        throw misuse(fmt::format("cannot make sequences of {} classes", length),
                     fmt::format("give 1 to {}", longest_sequence));
    const hilt::Design& design = state_->space.design();
    const ClassSequences sequences(design, state_->classes, guarded([&] { return Schedule(size(), length, strength); }),
                                   state_->project.seed);
    LegalTests(sequences, design).for_each(0, sequences.count(), [&](std::uint64_t, const hilt::Test& test) {
        visit(public_test(state_->design, test));
    });
}

std::vector<Test> Classes::state_tests() const {
    StateTests found = guarded([&] { return apply_in_states(state_->space, state_->classes, state_->search()); });
    const hilt::Design& design = state_->space.design();
    const std::vector<std::size_t> states = states_of(design);
    for (std::size_t row = 0; row < states.size(); ++row) {
        const auto open = std::ranges::find_if(
            found.findings[row], [](const auto& finding) { return finding && finding->proof == ProofMethod::none; });
        if (open == found.findings[row].end()) continue;
        const Predicate& state = design.predicates[states[row]];
        warn_once(
            state_->design,
            {{state.place, fmt::format("some classes have no test in state '{}': {}", state.name, (*open)->reason),
              "'hilt classes' lists them"}});
    }
    return public_tests(state_->design, std::move(found.tests));
}

}  // namespace hilt::v1
