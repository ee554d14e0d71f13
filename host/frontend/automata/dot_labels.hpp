#pragma once

// Text inside DOT labels. A character that would be taken for punctuation is written as an entity, such as `&#47;`,
// which Graphviz shows as that character.

#include <string>
#include <string_view>
#include <vector>

#include "host/frontend/automata/dot_graph.hpp"

namespace hilt::automata {

/// A name or a symbol as a part of a label.
std::string escaped_label(std::string_view text);
/// A part of a label without the spaces around it, and with its entities and backslashes resolved.
std::string plain_label(std::string_view text);
/// The lines of a label that are not blank.
std::vector<std::string> label_lines(const DotGraph::Label& label);

}  // namespace hilt::automata
