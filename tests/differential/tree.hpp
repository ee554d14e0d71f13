#pragma once

// A module as a tree of text. It knows what docs/reference/coverage.md calls a decision, and shares no code with hilt.

#include <cstdint>
#include <string>
#include <vector>

#include "tests/differential/subject.hpp"

namespace hilt::testing {

struct Node {
    enum class Kind : std::uint8_t {
        value,       ///< Any expression but the following.
        logical,     ///< `&&` `||` `!` `->` `<->`
        bitwise,     ///< `&` `|` `^` `~` `~^`
        choice,      ///< `?:`
        target,      ///< What an assignment writes. The kinds from here on are not expressions.
        statement,   ///< Any statement but the following.
        compound,    ///< `&=` `|=` `^=`
        branch,      ///< `if`
        selection,   ///< `case`
        arm,         ///< Its last part is its statement.
        continuous,  ///< A blocking assignment that stands for an `assign`.
        process,     ///< A statement that stands for an `always_comb`.
        subroutine,
    };
    /// How an expression's own width follows from those of its parts.
    enum class Sizing : std::uint8_t { fixed, first, widest, sum };

    Kind kind = Kind::value;
    /// `@0` to `@9` stand for parts, `@*` for all those that have no such slot, and `@f` ends a subroutine's name.
    std::string text;
    std::vector<Node> parts;
    int width = 1;  ///< For a sum, a factor.
    Sizing sizing = Sizing::fixed;
    std::string reference;         ///< The text for Icarus, if that lacks this construct.
    std::string defines;           ///< A name that has no meaning, or no value, without this node.
    bool needs_own_width = false;  ///< Its lowest bit depends on how far it is widened, as for `>>`.
    int id = 0;

    [[nodiscard]] bool is_expression() const { return kind < Kind::target; }
    /// How many of the parts have a slot of their own.
    [[nodiscard]] std::size_t slots() const;
};

struct Declaration {
    std::string name;
    std::string text;
    std::string bits;  ///< An expression for all its bits, or empty if it is to be no part of the output.
    int width = 0;
};

struct Module {
    std::string title;
    /// Those that nothing mentions are not printed.
    std::vector<Declaration> declarations;
    /// Its parts hold the subroutines, the combinational logic in the order of its data, and the clocked blocks.
    Node items;
    /// Unknown bits may reach arithmetic, indices and `case`, where a four-state simulator does not model hardware.
    bool is_wild = false;
};

int own_width(const Node& node);

Subject print(const Module& module);

}  // namespace hilt::testing
