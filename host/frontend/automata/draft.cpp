#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/readers.hpp"
#include "host/frontend/automata/symbols.hpp"
#include "host/frontend/automata/words.hpp"
#include "host/model/text/names.hpp"

namespace hilt::automata {
namespace {

using Numbers = std::map<std::string, std::size_t>;

/// Puts the declared symbols into `symbols`, and then the others in order.
Numbers number(std::vector<std::string>& symbols, const std::vector<std::string>& declared,
               std::vector<std::string> others) {
    sort_symbols(others);
    others.insert(others.begin(), declared.begin(), declared.end());
    Numbers numbers;
    for (const std::string& symbol : others) {
        if (numbers.try_emplace(symbol, symbols.size()).second) symbols.push_back(symbol);
    }
    return numbers;
}

std::optional<std::size_t> look_up(const Numbers& numbers, const std::optional<std::string>& symbol) {
    return symbol ? std::optional(numbers.at(*symbol)) : std::nullopt;
}

void choose_initial(Automaton& automaton, const Draft& draft, const std::string& wanted) {
    std::vector<std::string> names;
    names.reserve(draft.states.size());
    for (const Draft::State& state : draft.states) names.push_back(state.name);
    const std::string example = "for example --initial " + excerpt(names.front());
    if (!wanted.empty()) {
        const auto key = std::ranges::count(names, wanted) == 1 ? &Draft::State::name : &Draft::State::id;
        if (std::ranges::count(draft.states, wanted, key) != 1) {
            throw input_error("unknown-state"_name, {draft.file}, "there is no one state named " + excerpt(wanted),
                              did_you_mean(wanted, names, "name one of the file's states, " + example));
        }
        for (std::size_t i = 0; i < names.size(); ++i) automaton.states[i].is_initial = draft.states[i].*key == wanted;
    }
    const auto count = std::ranges::count_if(automaton.states, &Automaton::State::is_initial);
    if (count == 0 || (count > 1 && automaton.kind != Automaton::Kind::acceptor)) {
        throw input_error("initial-state"_name, {draft.file},
                          count == 0 ? "there is no initial state" : "there are several initial states",
                          "say which it is with --initial STATE, " + example);
    }
}

void require_deterministic(const Draft& draft) {
    std::map<std::pair<std::size_t, std::string>, const Draft::Move*> seen;
    for (const Draft::Move& move : draft.moves) {
        const std::string state = excerpt(draft.states[move.from].name);
        if (!move.symbol) {
            throw input_error("empty-move"_name, {draft.file, move.line},
                              fmt::format("state {} has an empty move", state),
                              "a Mealy or Moore machine must be deterministic: give the move a symbol");
        }
        const Draft::Move& first = *seen.try_emplace({move.from, *move.symbol}, &move).first->second;
        if (first.to == move.to && first.output == move.output) continue;
        throw input_error("nondeterministic"_name, {draft.file, move.line},
                          fmt::format("state {} has two different moves for {}", state, excerpt(*move.symbol)),
                          "a Mealy or Moore machine must be deterministic: keep one of them");
    }
}

}  // namespace

void check_size(const Place& place, std::size_t states, std::size_t symbols, std::size_t transitions) {
    const auto check = [&](std::size_t count, std::size_t limit, const char* what) {
        if (count <= limit) return;
        throw input_error("too-many"_name, place,
                          fmt::format("this automaton has more than {} {}, which is the limit", limit, what),
                          "use a smaller one");
    };
    check(states, max_states, "states");
    check(symbols, max_symbols, "symbols");
    check(transitions, max_transitions, "transitions");
    check(states * symbols, max_transitions, "pairs of a state and a symbol");
}

Error Draft::ambiguous(std::string_view label, std::size_t line) const {
    return input_error("ambiguous-label"_name, {file, line},
                       fmt::format("the label {} can be read in several ways", excerpt(label)),
                       "say what labels are: --labels list (symbols between commas), --labels sequence (one "
                       "character after another, as JFLAP reads them) or --labels name (one symbol)");
}

void Draft::add_moves(Move move, std::string_view label, Labels labels) {
    const auto add = [&](std::string_view symbol) {
        move.symbol = symbol.empty() || is_empty_mark(symbol) ? std::nullopt : std::optional<std::string>(symbol);
        moves.push_back(move);
        check_size({file, move.line}, states.size(), 0, moves.size());
    };
    const std::vector<std::string> characters = characters_of(label);
    if (characters.size() <= 1) {
        add(label);
    } else if (labels == Labels::name) {
        add(trimmed(label));
    } else if (labels == Labels::list) {
        for (const std::string& part : split_outside_brackets(label, ',')) {
            if (trimmed(part).empty()) {
                throw input_error("bad-label"_name, {file, move.line},
                                  fmt::format("the list {} has an empty item", excerpt(label)),
                                  "write an empty move as ε, and give a comma a transition of its own");
            }
            add(trimmed(part));
        }
    } else if (kind != Automaton::Kind::acceptor) {
        throw input_error("bad-label"_name, {file, move.line},
                          fmt::format("{} is several symbols in one move", excerpt(label)),
                          "a Mealy or Moore machine takes one symbol a step: use --labels list or --labels name");
    } else {
        const std::size_t target = move.to;
        const std::string name = states[move.from].name + "_";
        std::string read;
        for (std::size_t i = 0; i < characters.size(); ++i) {
            read += characters[i];
            move.to = i + 1 == characters.size() ? target : states.size();
            if (move.to == states.size()) states.push_back({name + read});
            add(characters[i]);
            move.from = move.to;
        }
    }
}

Automaton Draft::finish(const ReadOptions& options) const {
    if (states.empty())
        throw input_error("no-states"_name, {file}, "this automaton has no states", "draw its states and transitions");
    std::vector<std::string> used_symbols = parse_alphabet(options.alphabet);
    std::vector<std::string> used_outputs;
    for (const Move& move : moves) {
        if (move.symbol) used_symbols.push_back(*move.symbol);
        if (move.output) used_outputs.push_back(*move.output);
    }
    for (const State& state : states) {
        if (state.output) used_outputs.push_back(*state.output);
    }
    Automaton automaton{.kind = kind};
    const Numbers symbol_numbers = number(automaton.alphabet, alphabet, std::move(used_symbols));
    const Numbers output_numbers = number(automaton.outputs, outputs, std::move(used_outputs));
    check_size({file}, states.size(), automaton.alphabet.size(), moves.size());

    const bool is_acceptor = kind == Automaton::Kind::acceptor;
    for (const State& state : states) {
        automaton.states.push_back(
            {state.name, state.is_initial, is_acceptor && state.is_final, look_up(output_numbers, state.output)});
    }
    choose_initial(automaton, *this, options.initial);
    if (!is_acceptor) require_deterministic(*this);
    std::set<std::tuple<std::size_t, std::optional<std::string>, std::size_t>> seen;
    for (const Move& move : moves) {
        if (!seen.emplace(move.from, move.symbol, move.to).second) continue;
        automaton.transitions.push_back(
            {move.from, look_up(symbol_numbers, move.symbol), move.to, look_up(output_numbers, move.output)});
    }
    return automaton;
}

}  // namespace hilt::automata
