#include "host/frontend/automata/state_table.hpp"

#include <map>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "host/frontend/automata/algorithms.hpp"

namespace hilt::automata {

std::string cube_text(const Masked& cube) {
    std::string text;
    for (std::size_t bit = cube.value.width(); bit-- > 0;) text += !cube.care[bit] ? '-' : cube.value[bit] ? '1' : '0';
    return text;
}

Masked cube_of(std::string_view text) {
    Masked cube = Masked::unchecked(text.size());
    for (std::size_t i = 0; i < text.size(); ++i) {
        cube.value.set(text.size() - 1 - i, text[i] == '1');
        cube.care.set(text.size() - 1 - i, text[i] != '-');
    }
    return cube;
}

Automaton expanded(const StateTable& table) {
    const std::size_t symbols = table.input_width < 32 ? 1UL << table.input_width : max_symbols + 1;
    if (symbols > max_symbols || symbols * table.states.size() > max_transitions) {
        throw input_error("too-many"_name, {},
                          fmt::format("'{}' has {} inputs and {} states, too many to list its moves one by one",
                                      table.name, table.input_width, table.states.size()),
                          fmt::format("the limits are {} input values and {} moves", max_symbols, max_transitions));
    }
    Automaton result{table.name, Automaton::Kind::mealy};
    for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
        result.alphabet.push_back(Bits(table.input_width, symbol).binary());
    }
    for (const std::string& name : table.states) result.states.push_back({name, result.states.size() == table.initial});

    const std::size_t unspecified = table.states.size();
    std::map<std::string, std::size_t> outputs;
    for (std::size_t state = 0; state < table.states.size(); ++state) {
        std::vector<const StateTable::Row*> rows;
        for (const StateTable::Row& row : table.rows) {
            if (row.from.value_or(state) == state) rows.push_back(&row);
        }
        for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
            Automaton::Transition move{state, symbol, unspecified};
            Masked output = Masked::unchecked(table.output_width);
            for (const StateTable::Row* row : rows) {
                if (!row->input.matches(Bits(table.input_width, symbol))) continue;
                move.to = row->to.value_or(move.to);
                output = {output.value | row->output.value, output.care | row->output.care};
            }
            if (output.care.any()) {
                const auto [entry, is_new] = outputs.try_emplace(cube_text(output), outputs.size());
                if (is_new) result.outputs.push_back(entry->first);
                move.output = entry->second;
            }
            if (move.to == unspecified && !move.output) continue;
            if (move.to == result.states.size()) result.states.push_back({"*"});
            result.transitions.push_back(move);
        }
    }
    return result;
}

}  // namespace hilt::automata
