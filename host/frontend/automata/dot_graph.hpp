#pragma once

// The nodes and edges of a DOT file, as Graphviz reads them.

#include <cstddef>
#include <string>
#include <vector>

namespace hilt::automata {

struct DotGraph {
    struct Label {
        std::string text;
        bool is_html = false;
    };
    struct Node {
        std::string id;
        Label label;
        std::string shape;
        std::string style;
        std::string peripheries;
    };
    struct Edge {
        std::size_t from = 0;
        std::size_t to = 0;
        Label label;
        std::string style;
    };

    std::string kind;  ///< This and the next two are attributes that hilt's own drawings have.
    std::string alphabet;
    std::string outputs;
    std::vector<Node> nodes;  ///< In the order of the file, as are the edges.
    std::vector<Edge> edges;
};

/// Throws an input error unless the text is one directed graph.
DotGraph parse_dot(std::string text, const std::string& file);

}  // namespace hilt::automata
