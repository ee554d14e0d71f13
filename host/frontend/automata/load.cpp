#include "host/frontend/automata/load.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/emit.hpp"
#include "host/frontend/automata/interpreter.hpp"
#include "host/frontend/automata/readers.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::automata {
namespace {

using Kind = Automaton::Kind;
using Notes = std::vector<std::string>;

std::string change(const char* step, std::size_t before, const Automaton& after) {
    return fmt::format("{}: {} became {}", step, counted(before, "state"), after.states.size());
}

/// The form in which an automaton is emitted.
Automaton prepared(Automaton automaton, Notes& notes) {
    if (const std::size_t before = automaton.states.size(); !is_deterministic(automaton)) {
        // Past this, a flip-flop for each state of the NFA is the smaller circuit.
        const std::size_t limit =
            std::min(std::max(256UL, 2 * before), max_transitions / std::max(automaton.alphabet.size(), 1UL));
        std::optional<Automaton> dfa = determinised_within(automaton, std::min(limit, max_states - 1));
        if (!dfa) {
            notes.push_back(
                fmt::format("one-hot: determinising gives more than {} states, so each of the {} has a flip-flop",
                            std::min(limit, max_states - 1), before));
            return automaton;
        }
        automaton = *std::move(dfa);
        notes.push_back(change("determinised", before, automaton));
    }
    if (!is_complete(automaton) && automaton.kind == Kind::acceptor) {
        automaton = completed(std::move(automaton));
        notes.emplace_back("completed: missing moves lead to a state that rejects");
    }
    Automaton minimal = minimised(automaton);
    if (minimal.states.size() < automaton.states.size())
        notes.push_back(change("minimised", automaton.states.size(), minimal));
    if (!is_complete(minimal))
        notes.emplace_back("incomplete: nothing is checked from a missing move to the next reset");
    return minimal;
}

Loaded from_automaton(Automaton automaton, bool is_regex) {
    const char* what = is_regex                        ? "a regular expression"
                       : automaton.kind == Kind::mealy ? "a Mealy machine"
                       : automaton.kind == Kind::moore ? "a Moore machine"
                       : is_deterministic(automaton)   ? "a DFA"
                                                       : "an NFA";
    Notes notes{fmt::format("{} with {} and {}", what, counted(automaton.states.size(), "state"),
                            counted(automaton.alphabet.size(), "symbol"))};
    Loaded loaded{.automaton = prepared(automaton, notes)};
    if (is_regex && is_deterministic(loaded.automaton)) {
        // Sets of positions mean nothing to the user.
        for (std::size_t i = 0; Automaton::State& state : loaded.automaton.states) {
            if (state.name != "trap") state.name = fmt::format("q{}", i++);
        }
    }
    loaded.emitted = emit(loaded.automaton);
    loaded.emitted.notes = std::move(notes);
    loaded.emitted.interpreter = interpreter_for(automaton);
    loaded.as_read = std::move(automaton);
    return loaded;
}

Loaded from_draft(const Draft& draft, const std::string& name, const ReadOptions& options) {
    Automaton automaton = draft.finish(options);
    automaton.name = name;
    Loaded loaded = from_automaton(std::move(automaton), false);
    if (draft.kind == Kind::acceptor && std::ranges::none_of(loaded.automaton.states, &Automaton::State::is_final)) {
        loaded.emitted.warnings.push_back(
            warning_of("accepts-nothing"_name, {draft.file}, "this automaton accepts no word",
                       "mark a state that it reaches as final; in DOT, with shape=doublecircle"));
    }
    return loaded;
}

Loaded from_table(StateTable table, const std::string& name) {
    table.name = name;
    Loaded loaded{.as_read = {name, Kind::mealy}, .automaton = {name, Kind::mealy}, .emitted = emit(table)};
    loaded.emitted.notes.push_back(
        fmt::format("a state table with {}, {} and {}, which starts in {}", counted(table.states.size(), "state"),
                    counted(table.input_width, "input"), counted(table.output_width, "output"),
                    excerpt(table.states[table.initial])));
    loaded.table = std::move(table);
    return loaded;
}

Loaded from_file(const fs::path& file, const ReadOptions& options) {
    const std::string extension = lower_case(file.extension().string());
    const std::string name = file.stem().string();
    const std::string text = read_text(file);
    if (extension == ".jff") return from_draft(read_jflap(text, file.string(), options), name, options);
    if (extension.starts_with(".kiss")) {
        std::vector<Diagnostic> warnings;
        Loaded loaded = from_table(read_kiss2(text, file.string(), options, warnings), name);
        loaded.emitted.warnings = std::move(warnings);
        return loaded;
    }
    auto content = read_dot(text, file.string(), options);
    if (const Draft* draft = std::get_if<Draft>(&content)) return from_draft(*draft, name, options);
    return from_table(std::get<StateTable>(std::move(content)), name);
}

}  // namespace

bool is_automaton_file(const fs::path& file) {
    const std::string extension = lower_case(file.extension().string());
    return extension == ".jff" || extension == ".kiss2" || extension == ".kiss" || extension == ".dot" ||
           extension == ".gv";
}

Loaded load(const fs::path& file, const ReadOptions& options) {
    if (file.empty() && options.regex) return from_automaton(read_regex(options), true);
    if (options.regex || !is_automaton_file(file)) {
        throw input_error("not-an-automaton"_name, {file.string()},
                          options.regex ? "there is both a file and --regex" : "this is not an automaton",
                          "give one .jff, .kiss2, .kiss, .dot or .gv file, or else --regex");
    }
    Loaded loaded = from_file(file, options);
    loaded.emitted.source = file;
    return loaded;
}

}  // namespace hilt::automata
