// What a DOT graph means as an automaton, in the conventions of LearnLib, AALpy and textbooks.

#include <algorithm>

#include <fmt/format.h>

#include "host/frontend/automata/dot_labels.hpp"
#include "host/frontend/automata/readers.hpp"
#include "host/frontend/automata/symbols.hpp"
#include "host/model/text/names.hpp"

namespace hilt::automata {
namespace {

using Kind = Automaton::Kind;
using Parts = std::vector<std::string>;

/// A node's name, and its output if it has one.
Parts node_parts(const DotGraph::Node& node) {
    const Parts lines = label_lines(node.label);
    std::string text;
    for (const std::string& line : lines) text += (text.empty() ? "" : " ") + line;
    std::string_view label = trimmed(text);
    if (label.empty() || label == "\\N") return {escaped_label(node.id)};
    if (node.shape.ends_with("record") && label.starts_with('{') && label.ends_with('}')) {
        label = label.substr(1, label.size() - 2);
    }
    for (const char separator : {'|', '/'}) {
        if (Parts parts = split_outside_brackets(label, separator); parts.size() == 2) return parts;
    }
    return {std::string(label)};
}

/// A line for each move. LearnLib's HTML labels have inputs such as `a | b` above their output.
Parts edge_lines(const DotGraph::Edge& edge) {
    Parts lines = label_lines(edge.label);
    if (!edge.label.is_html || lines.size() != 2 || split_outside_brackets(lines[0], '/').size() > 1) return lines;
    Parts moves = split_outside_brackets(lines[0], '|');
    for (std::string& move : moves) move += "/" + escaped_label(plain_label(lines[1]));
    return moves;
}

bool has_output(const std::string& line) {
    return trimmed(line) != "/" && split_outside_brackets(line, '/').size() > 1;
}

bool is_final(const DotGraph::Node& node) {
    return node.shape.starts_with("double") || node.peripheries == "2";
}

Parts declared(std::string_view list) {
    Parts symbols;
    for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
        end = std::min(list.find('|', start), list.size());
        symbols.push_back(plain_label(list.substr(start, end - start)));
    }
    return symbols;
}

class DotReader {
public:
    DotReader(const std::string& text, const std::string& file)
        : text_(text), graph_(parse_dot(text, file)), draft_{file}, numbers_(graph_.nodes.size()) {
        std::erase_if(graph_.edges, [](const auto& edge) { return edge.style == "invis" && edge.label.text.empty(); });
    }

    [[nodiscard]] bool is_table() const { return graph_.kind == "table"; }

    Draft read(Labels labels) {
        find_states();
        draft_.kind = kind();
        draft_.alphabet = declared(graph_.alphabet);
        draft_.outputs = declared(graph_.outputs);
        for (std::size_t i = 0; i < graph_.nodes.size(); ++i) {
            if (numbers_[i]) name_state(draft_.states[*numbers_[i]], graph_.nodes[i]);
        }
        for (const DotGraph::Edge& edge : graph_.edges) {
            if (numbers_[edge.from]) {
                add_edge(edge, labels);
            } else {
                draft_.states[numbers_[edge.to].value()].is_initial = true;
            }
        }
        return draft_;
    }

    /// The KISS2 text of a table that hilt drew.
    std::string table_text() {
        find_states();
        const auto name = [&](std::size_t node) { return plain_label(node_parts(graph_.nodes[node])[0]); };
        std::string table;
        for (const DotGraph::Edge& edge : graph_.edges) {
            if (!numbers_[edge.from]) table += fmt::format(".r {}\n", name(edge.to));
            for (const std::string& line : label_lines(edge.label)) {
                const Parts parts = split_outside_brackets(line, '/');
                table += fmt::format("{} {} {} {}\n", parts.front(), name(edge.from), name(edge.to), parts.back());
            }
        }
        return table;
    }

private:
    /// Every node is a state, but for the markers that point at the initial ones.
    void find_states() {
        std::vector<bool> has_moves(graph_.nodes.size());
        std::vector<bool> is_entered(graph_.nodes.size());
        for (const DotGraph::Edge& edge : graph_.edges) {
            is_entered[edge.to] = true;
            const std::string label = lower_case(trimmed(edge.label.text));
            if (!label.empty() && label != "start") has_moves[edge.from] = true;
        }
        for (std::size_t i = 0; i < graph_.nodes.size(); ++i) {
            const DotGraph::Node& node = graph_.nodes[i];
            const bool is_unseen = node.shape == "point" || node.shape == "none" || node.shape.starts_with("plain") ||
                                   node.style.starts_with("invis") || node.id.empty();
            if (!is_entered[i] && (node.id.starts_with("__start") || (is_unseen && !has_moves[i]))) continue;
            numbers_[i] = draft_.states.size();
            draft_.states.push_back({.id = node.id, .is_final = is_final(node)});
        }
        check_size({draft_.file}, draft_.states.size(), 0, graph_.edges.size());
    }

    [[nodiscard]] Kind kind() const {
        if (graph_.kind == "acceptor") return Kind::acceptor;
        if (graph_.kind == "mealy") return Kind::mealy;
        if (graph_.kind == "moore") return Kind::moore;
        const bool any_final = std::ranges::any_of(draft_.states, &Draft::State::is_final);
        const auto is_mealy = [](const DotGraph::Edge& edge) {
            return std::ranges::any_of(edge_lines(edge), has_output);
        };
        if (const auto edge = std::ranges::find_if(graph_.edges, is_mealy); edge != graph_.edges.end()) {
            if (!any_final) return Kind::mealy;
            throw input_error(
                "mixed-kinds"_name, {draft_.file, line_of(*edge)},
                fmt::format("the label {} has an output, but there are final states too", excerpt(edge->label.text)),
                "say which it is inside the graph: hilt_kind=mealy or hilt_kind=acceptor");
        }
        const auto is_moore = [](const DotGraph::Node& node) { return node_parts(node).size() == 2; };
        return !any_final && std::ranges::any_of(graph_.nodes, is_moore) ? Kind::moore : Kind::acceptor;
    }

    void name_state(Draft::State& state, const DotGraph::Node& node) const {
        const Parts parts = node_parts(node);
        state.name = plain_label(parts[0]);
        if (draft_.kind == Kind::moore && parts.size() == 2 && !trimmed(parts[1]).empty()) {
            state.output = plain_label(parts[1]);
        }
    }

    /// Graphviz keeps no places, so this is the first line with an arrow, the edge's ends and its label; else 0.
    [[nodiscard]] std::size_t line_of(const DotGraph::Edge& edge) const {
        std::size_t number = 1;
        for (std::size_t start = 0, end = 0; start < text_.size(); start = end + 1, ++number) {
            end = std::min(text_.find('\n', start), text_.size());
            const std::string_view line = std::string_view(text_).substr(start, end - start);
            const std::size_t arrow = line.find("->");
            if (arrow == std::string_view::npos) continue;
            const std::size_t head = line.find(graph_.nodes[edge.to].id, arrow);
            if (line.find(graph_.nodes[edge.from].id) < line.rfind("->") &&
                line.find(edge.label.text, head) != std::string::npos) {
                return number;
            }
        }
        return 0;
    }

    void add_edge(const DotGraph::Edge& edge, Labels labels) {
        const auto fail = [&](const std::string& problem, const std::string& hint) {
            return input_error("bad-label"_name, {draft_.file, line_of(edge)},
                               fmt::format("the edge from {} to {} {}", excerpt(graph_.nodes[edge.from].id),
                                           excerpt(graph_.nodes[edge.to].id), problem),
                               hint);
        };
        // Looking for every edge's line takes quadratic time.
        constexpr std::size_t most_located = 2000;
        Draft::Move move{.from = *numbers_[edge.from],
                         .to = numbers_[edge.to].value(),
                         .line = graph_.edges.size() <= most_located ? line_of(edge) : 0};
        const Parts lines = edge_lines(edge);
        if (lines.empty()) throw fail("has no label", "give it a symbol, or ε; the start is an edge from __start0");
        for (const std::string& line : lines) {
            const Parts parts = draft_.kind == Kind::mealy ? split_outside_brackets(line, '/') : Parts{line};
            if (draft_.kind == Kind::mealy && (parts.size() > 2 || (parts.size() == 1 && graph_.kind.empty()))) {
                throw fail(fmt::format("has the label {}, which is not input/output", excerpt(line)),
                           "write one move on each line of a label, and a slash inside a symbol as &#47;");
            }
            const bool specified = parts.size() == 2 && !trimmed(parts[1]).empty();
            move.output = specified ? std::optional(plain_label(parts[1])) : std::nullopt;
            const std::string_view input = trimmed(parts[0]);
            const bool is_list = input != "," && split_outside_brackets(input, ',').size() > 1;
            if (is_list && labels == Labels::ask) throw draft_.ambiguous(input, line_of(edge));
            if (!graph_.kind.empty() && input.starts_with("&#") && !is_list) {
                move.symbol = plain_label(input);
                draft_.moves.push_back(move);
            } else if (is_list && labels == Labels::list) {
                for (const std::string& item : split_outside_brackets(input, ',')) {
                    if (trimmed(item).empty()) throw fail("has a list with an empty item", "remove the extra comma");
                    draft_.add_moves(move, plain_label(item), Labels::name);
                }
            } else {
                draft_.add_moves(move, plain_label(input), labels == Labels::sequence ? labels : Labels::name);
            }
        }
    }

    const std::string& text_;
    DotGraph graph_;
    Draft draft_;
    std::vector<std::optional<std::size_t>> numbers_;  ///< Each node's state. None for a marker.
};

}  // namespace

std::variant<Draft, StateTable> read_dot(const std::string& text, const std::string& file, const ReadOptions& options) {
    DotReader reader(text, file);
    if (!reader.is_table()) return reader.read(options.labels);
    std::vector<Diagnostic> none;  // Only counts are warned about, and this text has none.
    return read_kiss2(reader.table_text(), file + " (as a table)", options, none);
}

}  // namespace hilt::automata
