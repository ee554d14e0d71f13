#pragma once

// Prints preprocessed source with edits. Comments and directives are gone, so every tool sees the same text.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "hil/core/source_set.hpp"
#include "host/frontend/verilog/elaborate/elaboration.hpp"
#include "host/model/design/decision_table.hpp"

namespace hilt {

/// How a further copy of some source differs from it.
struct Variation {
    std::map<const syntax::SyntaxNode*, std::string> instead;  ///< Of these nodes, with their edits.
    bool is_plain = false;                                     ///< It has none of the outer edits.
};

/// Text, and then a piece of the source with its own edits.
struct Piece {
    std::string text;
    const syntax::SyntaxNode* node = nullptr;
    std::shared_ptr<const Variation> variation;

    bool operator==(const Piece&) const = default;
};

struct Edit {
    std::string before;
    std::optional<std::string> instead;
    std::string after;
    std::vector<Piece> then;  ///< What follows `after`.
    bool is_enclosed = false;
};

struct Edits {
    Edit& operator[](const syntax::SyntaxNode& node) { return nodes[&node]; }
    Edit& operator[](slang::parsing::Token token) { return tokens[token.location()]; }
    /// Puts `opening` and `closing` around the node and around all that was put there before.
    void wrap(const syntax::SyntaxNode& node, const std::string& opening, const std::string& closing);
    /// Puts one `begin` and `end` around an item and all of its edits, however many ask. A second would add a scope.
    void enclose(const syntax::SyntaxNode& item) { nodes[&item].is_enclosed = true; }

    std::unordered_map<const syntax::SyntaxNode*, Edit> nodes;
    std::map<slang::SourceLocation, Edit> tokens;
    /// Functions and tasks that are printed a second time, with these edits.
    std::unordered_set<const syntax::SyntaxNode*> twins;
    /// Functions and tasks that are printed without these edits. It holds the twins too.
    std::unordered_set<const syntax::SyntaxNode*> originals;
    std::string fault_package;  ///< The functions that the hooks for faults call.
};

/// A name as Verilog source: escaped if it is a keyword or holds punctuation.
std::string identifier(std::string_view name);

/// The node's tokens on one line.
std::string print_code(const syntax::SyntaxNode& node, const Edits* edits = nullptr);

/// The whole design. Where both sets edit one place, `outer` goes around `inner`.
SourceFile print_design(const Elaboration& design, const Edits& inner, const Edits& outer);

}  // namespace hilt
