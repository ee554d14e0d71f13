#pragma once

// Relations on an automaton with the interpreter in place of a target, which makes tests of the language quick.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/frontend/automata/automaton.hpp"
#include "host/generate/relations/trial.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::relations {

using Catch::Matchers::ContainsSubstring;

/// A DFA over a, b and c that accepts the words in which the number of a's is a multiple of 4.
class Counting {
public:
    Counting() {
        automata::Automaton automaton{.alphabet = {"a", "b", "c"}};
        for (std::size_t state = 0; state < 4; ++state) {
            automaton.states.push_back({"q" + std::to_string(state), state == 0, state == 0});
            for (std::size_t symbol = 0; symbol < 3; ++symbol)
                automaton.transitions.push_back({state, symbol, symbol == 0 ? (state + 1) % 4 : state});
        }
        subject_ = automaton_subject(interface_, automaton);
    }

    /// Reads and checks a whole file.
    void read(const std::string& text) {
        program_ = read_program(text, "r.mrdsl");
        check_program(program_, subject_->metamodel());
    }

    /// The outcome of one relation, which may use the features below.
    Outcome outcome_of(const std::string& relation) {
        read(R"(input Features {
                  context Words def: W: List = symbol
                  context Words def: Counted: List = symbol->select(s | s = 'a')
                  context Automaton def: Final: Set = states->select(isFinal)->collect(name)->asSet()
                  context Automaton def: Other: Set = self.states->reject(s : State | s.isFinal).name
                }
                output Features { R : Boolean }
                MetamorphicRelations { [ )" +
             relation + " ] }");
        Runner runner(*subject_, {all_rows, respond});
        return try_relation(program_.relations.front(), *subject_, runner, {20, 1, [] { return Deadline(); }});
    }

    /// A variable of a case, in the words of the report.
    [[nodiscard]] std::string text_of(const Case& one, const std::string& name) const {
        const std::vector<Variable>& variables = program_.relations.front().variables;
        const auto found = std::ranges::find(variables, name, &Variable::name);
        return subject_->text_of(found->input, one.samples.at(static_cast<std::size_t>(found - variables.begin())));
    }

private:
    static std::vector<std::size_t> all_rows(std::span<const Test> tests) {
        std::vector<std::size_t> rows;
        for (const Test& test : tests) rows.push_back(test.rows.size());
        return rows;
    }

    static std::vector<MaskedTrace> respond(std::span<const Test> tests) {
        std::vector<MaskedTrace> responses;
        for (const Test& test : tests) {
            MaskedTrace& response = responses.emplace_back(Trace(1), Trace(1));
            std::size_t state = 0;
            for (const Row& row : test.rows) {
                response.value.push_back(row.inputs.slice(4 + state, 1));
                response.care.push_back(Bits(1, 1));
                if (row.inputs[1] && !row.inputs.slice(2, 2).any()) state = (state + 1) % 4;
            }
        }
        return responses;
    }

    Interface interface_{.inputs = {{"rst", 1, 0}, {"valid", 1, 1}, {"symbol", 2, 2}, {"finals", 4, 4}},
                         .outputs = {{"accept"}},
                         .resets = {{"rst"}}};
    std::unique_ptr<Subject> subject_;
    Program program_;
};

}  // namespace hilt::relations
