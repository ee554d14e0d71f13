#include "host/frontend/automata/emit.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "embedded/automaton_v_in.hpp"
#include "embedded/state_table_v_in.hpp"
#include "hil/core/template.hpp"
#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/interpreter.hpp"
#include "host/frontend/automata/moves.hpp"
#include "host/model/text/identifiers.hpp"

namespace hilt::automata {
namespace {

using List = std::vector<TemplateData>;

/// The name's letters and digits, with one underscore for whatever lies between them.
std::string stem_of(std::string_view name) {
    constexpr std::size_t longest = 48;
    std::string stem;
    for (const char letter : name.substr(0, longest)) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
            stem += letter;
        } else if (!stem.empty() && stem.back() != '_') {
            stem += '_';
        }
    }
    if (stem.ends_with('_')) stem.pop_back();
    return stem;
}

/// Verilog constants for the user's names. The prefix keeps them clear of keywords and of the other kinds.
class Constants {
public:
    Constants(const std::string& prefix, const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            const std::string stem = stem_of(name);
            ids_.push_back(stem.empty() ? fmt::format("{}code{}", prefix, ids_.size()) : prefix + stem);
        }
        ids_ = plain_identifiers(ids_);
        for (std::size_t i = 0; i < names.size(); ++i) {
            const std::string comment = ids_[i] == prefix + names[i] ? "" : "  // " + quoted_for_comment(names[i]);
            declarations.push_back({{"id", ids_[i]}, {"comment", comment}});
        }
    }

    /// Empty for none.
    [[nodiscard]] std::string id(std::optional<std::size_t> index) const { return index ? ids_[*index] : ""; }

    [[nodiscard]] List list(const StateSet& indices) const {
        List items;
        for (const std::size_t index : indices) items.push_back({{"id", ids_[index]}});
        return items;
    }

    List declarations;

private:
    std::vector<std::string> ids_;
};

Emitted rendered(std::string_view text, const std::string& name, TemplateData data) {
    std::string top = stem_of(name);
    if (top.empty() || std::isdigit(static_cast<unsigned char>(top[0])) != 0) {
        top = "fsm_" + top;
    } else {
        top += "_fsm";
    }
    data.emplace_back("top", top);
    data.emplace_back("name", quoted_for_comment(name));
    return {.design = {.texts = {{top + ".v", render_template(text, data)}},
                       .top = top,
                       .clocks = {{"clk"}},
                       .resets_high = {"rst"}}};
}

/// The symbols that do the same in a state.
struct Arm {
    StateSet targets;
    std::optional<std::size_t> output;
    std::vector<std::size_t> symbols;
};

std::vector<Arm> arms_of(const Moves& moves, std::size_t state, std::size_t symbols) {
    std::vector<Arm> arms;
    std::map<std::pair<StateSet, std::optional<std::size_t>>, std::size_t> numbers;
    for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
        if (moves.on(state, symbol).empty()) continue;
        const std::pair effect{moves.after({state}, symbol), moves.on(state, symbol).front()->output};
        const auto [entry, is_new] = numbers.try_emplace(effect, arms.size());
        if (is_new) arms.push_back({effect.first, effect.second});
        arms[entry->second].symbols.push_back(symbol);
    }
    return arms;
}

/// The labels of a case item, in lines of a readable length.
std::string case_labels(const Constants& constants, const std::vector<std::size_t>& indices) {
    constexpr std::size_t line_length = 72;
    std::string text;
    std::size_t line_start = 0;
    for (const std::size_t index : indices) {
        if (text.size() - line_start > line_length) {
            text += ",\n            ";
            line_start = text.size();
        } else if (!text.empty()) {
            text += ", ";
        }
        text += constants.id(index);
    }
    return text;
}

std::string taken_condition(const Constants& symbols, std::size_t count) {
    if (count == 0) return "valid && 1'b0";
    return count == 1UL << code_width(count) ? "valid" : "valid && symbol <= " + symbols.id(count - 1);
}

TemplateData row_data(const StateTable::Row& row, const Constants& states) {
    const auto literal = [](const Bits& bits) { return fmt::format("{}'b{}", bits.width(), bits.binary()); };
    std::string guard;
    if (row.input.care.any()) {
        const std::string tested = row.input.care.all() ? "in" : fmt::format("(in & {})", literal(row.input.care));
        guard = fmt::format("if ({} == {}) ", tested, literal(row.input.value));
    }
    std::string actions;
    if (row.to) actions += fmt::format("next_state = {}; ", states.id(row.to));
    if (row.output.value.any()) actions += fmt::format("out = out | {}; ", literal(row.output.value));
    return {{"guard", guard}, {"actions", actions}, {"cubes", cube_text(row.input) + " / " + cube_text(row.output)}};
}

}  // namespace

std::size_t code_width(std::size_t count) {
    return count <= 2 ? 1 : std::bit_width(count - 1);
}

Emitted emit(const Automaton& automaton, EmitOptions options) {
    const bool acceptor = automaton.kind == Automaton::Kind::acceptor;
    const bool mealy = automaton.kind == Automaton::Kind::mealy;
    const bool deterministic = is_deterministic(automaton);
    if (automaton.states.empty() || (!acceptor && !deterministic)) {
        throw input_error("nondeterministic"_name, {},
                          fmt::format("'{}' has no states, or outputs that are not determined", automaton.name),
                          "give it one initial state, and one move for each state and symbol");
    }
    const bool one_hot = acceptor && !(deterministic && is_complete(automaton));
    std::vector<std::string> names;
    names.reserve(automaton.states.size());
    for (const Automaton::State& state : automaton.states) names.push_back(state.name);
    const Constants states("S_", names);
    const Constants symbols("SYM_", automaton.alphabet);
    const Constants outputs("OUT_", automaton.outputs);

    const Moves moves(automaton);
    List state_list = states.declarations;
    std::size_t targets = 0;
    for (std::size_t state = 0; state < names.size(); ++state) {
        List arms;
        for (const Arm& arm : arms_of(moves, state, automaton.alphabet.size())) {
            targets += arm.targets.size();
            arms.push_back({{"symbols", case_labels(symbols, arm.symbols)},
                            {"targets", states.list(arm.targets)},
                            {"output", outputs.id(mealy ? arm.output : std::nullopt)}});
        }
        if (targets > max_transitions + max_symbols) {
            throw input_error(
                "too-many"_name, {},
                fmt::format("'{}' has more than {} moves without its empty ones", automaton.name, max_transitions),
                "use a smaller automaton");
        }
        state_list[state].emplace_back("moves", std::move(arms));
        state_list[state].emplace_back("is_final", acceptor && automaton.states[state].is_final);
        state_list[state].emplace_back("output", outputs.id(acceptor ? std::nullopt : automaton.states[state].output));
    }
    const char* what = one_hot    ? "a one-hot acceptor"
                       : acceptor ? "a DFA"
                       : mealy    ? "a Mealy machine"
                                  : "a Moore machine";
    Emitted emitted = rendered(embedded::automaton_v_in, automaton.name,
                               {{"what", what},
                                {"acceptor", acceptor},
                                {"mealy", mealy},
                                {"one_hot", one_hot},
                                {"any_final", std::ranges::any_of(automaton.states, &Automaton::State::is_final)},
                                {"finals_as_input", acceptor && options.final_states_as_input},
                                {"symbol_unused", one_hot && targets == 0},
                                {"symbol_width", code_width(automaton.alphabet.size())},
                                {"out_width", code_width(automaton.outputs.size())},
                                {"state_width", one_hot ? names.size() : code_width(names.size())},
                                {"taken", taken_condition(symbols, automaton.alphabet.size())},
                                {"symbols", symbols.declarations},
                                {"outputs", outputs.declarations},
                                {"states", std::move(state_list)},
                                {"start", states.list(moves.start())}});
    emitted.interpreter = interpreter_for(automaton);
    return emitted;
}

Emitted emit(const StateTable& table) {
    const Constants states("S_", table.states);
    std::vector<List> rows(table.states.size());
    List common_rows;
    bool in_unused = true;
    for (const StateTable::Row& row : table.rows) {
        (row.from ? rows[*row.from] : common_rows).push_back(row_data(row, states));
        if (row.input.care.any() && (row.to || row.output.value.any())) in_unused = false;
    }
    List state_list = states.declarations;
    for (std::size_t state = 0; state < rows.size(); ++state) {
        state_list[state].emplace_back("rows", std::move(rows[state]));
    }
    Emitted emitted = rendered(embedded::state_table_v_in, table.name,
                               {{"in_width", table.input_width},
                                {"out_width", table.output_width},
                                {"state_width", code_width(table.states.size())},
                                {"in_unused", in_unused},
                                {"initial", states.id(table.initial)},
                                {"states", std::move(state_list)},
                                {"common_rows", std::move(common_rows)}});
    emitted.interpreter = interpreter_for(table);
    return emitted;
}

}  // namespace hilt::automata
