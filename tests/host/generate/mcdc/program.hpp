#pragma once

// A small design as a syntax tree, for tests that judge hilt by brute force. It shares no code with hilt.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace hilt::testing {

struct Expr {
    enum class Kind : std::uint8_t {
        name,     ///< `text` is a variable or a parameter.
        number,   ///< `value`, spelled `text`.
        select,   ///< A bit of a vector; the operands are the vector and the index.
        compare,  ///< `text` is `==`, `!=` or `<`.
        add,
        call,    ///< Of the program's function.
        choose,  ///< `?:`
        logic,   ///< `text` is an operator of a decision's tree.
    };
    Kind kind = Kind::name;
    std::string text;
    std::vector<Expr> operands;
    unsigned value = 0;
    std::size_t line = 0;  ///< Set if it is a decision. No two decisions or arms start on one line.
};

struct Statement {
    enum class Kind : std::uint8_t { assign, assign_at_edge, branch, choice, arm, loop, leave_loop, give };
    Kind kind = Kind::assign;
    std::string target;
    Expr value;
    std::vector<Statement> body;  ///< For a choice, its arms.
    std::vector<Statement> otherwise;
    std::vector<unsigned> labels;  ///< An arm with none is the default.
    std::size_t line = 0;          ///< Of an arm, or of a choice, where its implied default counts.
};

using Values = std::map<std::string, unsigned>;

enum class Timing : std::uint8_t { combinational, synchronous_reset, asynchronous_reset, no_reset };

/// Inputs `a`, `b`, `c` and `v[1:0]`; outputs `y` and `z`; and if clocked, registers `p`, `q` and `n[2:0]`.
struct Program {
    Timing timing = Timing::combinational;
    bool reset_level = true;  ///< The value of `rst` that resets.
    bool parameter = false;   ///< `K`
    Values power_up;
    Values reset_values;              ///< A register that is left out keeps its value in reset.
    std::vector<Statement> function;  ///< `f(x, w)`; empty if nothing calls it.
    std::vector<Statement> settle;
    std::vector<Statement> edge;

    std::string source;
    std::map<std::size_t, Expr> decisions;  ///< By line.
    std::vector<std::size_t> arms;          ///< Their lines.

    [[nodiscard]] bool has_reset() const {
        return timing == Timing::synchronous_reset || timing == Timing::asynchronous_reset;
    }
};

/// The same seed gives the same program everywhere.
Program random_program(std::uint64_t seed);

/// Fills in the source, and finds the decisions and arms in it.
void print(Program& program);

}  // namespace hilt::testing
