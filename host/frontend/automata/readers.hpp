#pragma once

// A reader for each format. They throw input errors, with their places.

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "hil/core/error.hpp"
#include "host/frontend/automata/automaton.hpp"
#include "host/frontend/automata/options.hpp"
#include "host/frontend/automata/state_table.hpp"

namespace hilt::automata {

/// An automaton whose symbols are still text, and which has not been checked.
struct Draft {
    struct State {
        std::string name;
        std::string id;  ///< What the file's transitions call it.
        bool is_initial = false;
        bool is_final = false;
        std::optional<std::string> output;
    };
    struct Move {
        std::size_t from = 0;
        std::optional<std::string> symbol;
        std::size_t to = 0;
        std::optional<std::string> output;
        std::size_t line = 0;
    };

    std::string file;
    Automaton::Kind kind = Automaton::Kind::acceptor;
    std::vector<std::string> alphabet;  ///< Those that the file declares. They come first, in this order.
    std::vector<std::string> outputs;
    std::vector<State> states;
    std::vector<Move> moves;

    /// Adds the moves that a label stands for, which may take new states. `labels` must not be `ask`.
    void add_moves(Move move, std::string_view label, Labels labels);
    /// The error that asks what a label stands for.
    [[nodiscard]] Error ambiguous(std::string_view label, std::size_t line) const;
    /// Numbers the symbols, applies the options, and checks the result.
    [[nodiscard]] Automaton finish(const ReadOptions& options) const;
};

/// Throws an input error if an automaton of this size is past the limits.
void check_size(const Place& place, std::size_t states, std::size_t symbols, std::size_t transitions);

Draft read_jflap(const std::string& text, const std::string& file, const ReadOptions& options);
/// A table is what hilt drew from a KISS2 file.
std::variant<Draft, StateTable> read_dot(const std::string& text, const std::string& file, const ReadOptions& options);
StateTable read_kiss2(const std::string& text, const std::string& file, const ReadOptions& options,
                      std::vector<Diagnostic>& warnings);
/// The position automaton: a state for each place in the expression at which a symbol is read.
Automaton read_regex(const ReadOptions& options);

}  // namespace hilt::automata
