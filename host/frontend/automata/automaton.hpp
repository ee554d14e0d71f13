#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hilt::automata {

/// Indices into an alphabet.
using Word = std::vector<std::size_t>;

/// A finite automaton over named symbols. It may be non-deterministic and incomplete.
struct Automaton {
    enum class Kind : std::uint8_t { acceptor, mealy, moore };
    struct State {
        std::string name;
        bool is_initial = false;
        bool is_final = false;              ///< For an acceptor.
        std::optional<std::size_t> output;  ///< For a Moore machine. None if it is not specified.
    };
    struct Transition {
        std::size_t from = 0;
        std::optional<std::size_t> symbol;  ///< None for an empty move.
        std::size_t to = 0;
        std::optional<std::size_t> output;  ///< For a Mealy machine. None if it is not specified.
    };

    std::string name;
    Kind kind = Kind::acceptor;
    std::vector<std::string> alphabet;
    std::vector<std::string> outputs;
    std::vector<State> states;
    std::vector<Transition> transitions;
};

}  // namespace hilt::automata
