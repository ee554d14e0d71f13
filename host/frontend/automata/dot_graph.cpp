#include "host/frontend/automata/dot_graph.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>

#include <graphviz/cgraph.h>

#include "hil/core/error.hpp"
#include "host/model/text/lines.hpp"
#include "host/model/text/names.hpp"

namespace hilt::automata {
namespace {

using Graph = std::unique_ptr<Agraph_t, decltype(&agclose)>;

DotGraph::Label attribute(void* object, std::string name) {
    char* value = agget(object, name.data());
    return value == nullptr ? DotGraph::Label{} : DotGraph::Label{value, aghtmlstr(value) != 0};
}

Error syntax_error(const std::string& file) {
    const std::unique_ptr<char, decltype(&std::free)> last(aglasterr(), std::free);
    const std::string message(trimmed(last ? last.get() : ""));
    const std::size_t at = message.find("in line ");
    const std::size_t line = at == std::string::npos ? 0 : std::strtoul(&message[at + 8], nullptr, 10);
    return input_error("bad-dot"_name, {file, line},
                       "Graphviz cannot read this: " + message.substr(0, message.find('\n')),
                       R"(write it like: digraph { __start0 -> a; a -> b [label="x"]; })");
}

/// Reads to the end, since Graphviz keeps what it has not read for the next caller.
Graph only_graph(std::string& text, const std::string& file) {
    text += '\n';
    const auto close = [](FILE* open) { std::fclose(open); };
    const std::unique_ptr<FILE, decltype(close)> stream(fmemopen(text.data(), text.size(), "r"), close);
    if (!stream) throw tool_error("no-memory"_name, "there is no memory to read " + file, "close other programs");
    const agerrlevel_t level = agseterr(AGMAX);
    agreseterrors();
    agreadline(1);
    std::vector<Graph> graphs;
    while (Agraph_t* graph = agread(stream.get(), nullptr)) graphs.emplace_back(graph, agclose);
    agseterr(level);
    if (agreseterrors() >= AGERR) throw syntax_error(file);
    if (graphs.size() != 1 || agisdirected(graphs[0].get()) == 0) {
        throw input_error("not-one-graph"_name, {file}, "this file does not hold exactly one directed graph",
                          "write the automaton as one digraph { ... }");
    }
    if (agisstrict(graphs[0].get()) != 0) {
        throw input_error("strict-graph"_name, {file},
                          "a strict graph drops all but one of the moves between two states",
                          "remove the word 'strict'");
    }
    return std::move(graphs[0]);
}

}  // namespace

DotGraph parse_dot(std::string text, const std::string& file) {
    static std::mutex graphviz;  // Its parser has global state.
    const std::scoped_lock lock(graphviz);
    // Graphviz would take a pasted no-break space for a letter of a name.
    text = with_plain_spaces(std::move(text));
    const Graph graph = only_graph(text, file);
    Agraph_t* root = graph.get();

    DotGraph result{attribute(root, "hilt_kind").text, attribute(root, "hilt_alphabet").text,
                    attribute(root, "hilt_outputs").text};
    std::map<Agnode_t*, std::size_t> numbers;
    std::map<std::size_t, Agedge_t*> edges;
    for (Agnode_t* node = agfstnode(root); node != nullptr; node = agnxtnode(root, node)) {
        numbers[node] = result.nodes.size();
        result.nodes.push_back({agnameof(node), attribute(node, "label"), lower_case(attribute(node, "shape").text),
                                attribute(node, "style").text, attribute(node, "peripheries").text});
        for (Agedge_t* edge = agfstout(root, node); edge != nullptr; edge = agnxtout(root, edge)) {
            edges[AGSEQ(edge)] = edge;
        }
    }
    for (const auto& [sequence, edge] : edges) {
        DotGraph::Label label = attribute(edge, "label");
        if (label.text.empty()) label = attribute(edge, "xlabel");
        result.edges.push_back(
            {numbers.at(agtail(edge)), numbers.at(aghead(edge)), label, attribute(edge, "style").text});
    }
    return result;
}

}  // namespace hilt::automata
