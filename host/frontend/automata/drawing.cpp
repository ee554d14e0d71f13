#include "host/frontend/automata/drawing.hpp"

#include <map>
#include <utility>

#include "embedded/automaton_dot_in.hpp"
#include "hil/core/process.hpp"
#include "hil/core/template.hpp"
#include "host/frontend/automata/dot_labels.hpp"

namespace hilt::automata {
namespace {

/// The moves between two nodes share an edge, with a line for each.
struct Drawing {
    std::vector<TemplateData> nodes;
    std::vector<TemplateData> starts;
    std::map<std::pair<std::size_t, std::size_t>, std::string> labels;

    void add_node(const std::string& label, bool is_initial, bool is_final) {
        if (is_initial) starts.push_back({{"node", nodes.size()}});
        nodes.push_back({{"label", label}, {"is_final", is_final}});
    }

    void add_move(std::size_t from, std::size_t to, const std::string& line) {
        std::string& label = labels[{from, to}];
        label += (label.empty() ? "" : "\\n") + line;
    }

    /// Graphviz limits the length of a string, unless it is continued on another line.
    static std::string listed(const std::vector<std::string>& symbols) {
        std::string text;
        for (std::size_t i = 0; i < symbols.size(); ++i) {
            text += (i == 0 ? "" : i % 32 == 0 ? "|\\\n" : "|") + escaped_label(symbols[i]);
        }
        return text;
    }

    [[nodiscard]] std::string text(const Automaton& automaton, const char* kind) const {
        std::vector<TemplateData> edges;
        edges.reserve(labels.size());
        for (const auto& [ends, label] : labels) {
            edges.push_back({{"from", ends.first}, {"to", ends.second}, {"label", label}});
        }
        return render_template(embedded::automaton_dot_in, {{"name", escaped_label(automaton.name)},
                                                            {"kind", kind},
                                                            {"alphabet", listed(automaton.alphabet)},
                                                            {"outputs", listed(automaton.outputs)},
                                                            {"nodes", nodes},
                                                            {"starts", starts},
                                                            {"edges", std::move(edges)}});
    }
};

}  // namespace

std::string to_dot(const Automaton& automaton) {
    const auto with_output = [&](const std::string& label, std::optional<std::size_t> output) {
        return output ? label + " / " + escaped_label(automaton.outputs[*output]) : label;
    };
    Drawing drawing;
    for (const Automaton::State& state : automaton.states) {
        drawing.add_node(with_output(escaped_label(state.name), state.output), state.is_initial, state.is_final);
    }
    for (const Automaton::Transition& move : automaton.transitions) {
        const std::string symbol = move.symbol ? escaped_label(automaton.alphabet[*move.symbol]) : "ε";
        drawing.add_move(move.from, move.to, with_output(symbol, move.output));
    }
    using enum Automaton::Kind;
    return drawing.text(automaton, automaton.kind == acceptor ? "acceptor"
                                   : automaton.kind == mealy  ? "mealy"
                                                              : "moore");
}

std::string to_dot(const Loaded& loaded) {
    if (!loaded.table) return to_dot(loaded.automaton);
    const StateTable& table = *loaded.table;
    const std::size_t any = table.states.size();
    Drawing drawing;
    for (std::size_t state = 0; state < any; ++state) {
        drawing.add_node(escaped_label(table.states[state]), state == table.initial, false);
    }
    for (const StateTable::Row& row : table.rows) {
        if ((!row.from || !row.to) && drawing.nodes.size() == any) drawing.add_node("*", false, false);
        drawing.add_move(row.from.value_or(any), row.to.value_or(any),
                         cube_text(row.input) + " / " + cube_text(row.output));
    }
    return drawing.text(loaded.automaton, "table");
}

std::string to_svg(const std::string& dot) {
    const ScratchFolder folder;
    write_file(folder.path() / "drawing.dot", dot);
    const Command command{{"/usr/bin/env", "dot", "-Tsvg", "-odrawing.svg", "drawing.dot"}, folder.path()};
    const ProcessResult result = run_process(command, Deadline(Deadline::Seconds(60)));
    if (result.expired) {
        throw tool_error("timed-out"_name, "Graphviz did not lay out the automaton in a minute",
                         "write a .dot file, and try sfdp on it");
    }
    if (!result.ok()) {
        throw tool_error("tool-failed"_name, "Graphviz's dot could not draw the automaton",
                         "install the package graphviz, or write a .dot file", result.output);
    }
    return read_file(folder.path() / "drawing.svg");
}

}  // namespace hilt::automata
