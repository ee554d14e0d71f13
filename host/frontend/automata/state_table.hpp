#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/frontend/automata/automaton.hpp"

namespace hilt::automata {

/// A KISS2 table: a Mealy machine over bit vectors. Rows may overlap where they do not contradict each other.
struct StateTable {
    struct Row {
        Masked input;                     ///< The leftmost character is the most significant bit.
        std::optional<std::size_t> from;  ///< None for every state.
        std::optional<std::size_t> to;    ///< None if it is not specified.
        Masked output;
        std::size_t line = 0;
    };

    std::string name;
    std::size_t input_width = 0;
    std::size_t output_width = 0;
    std::vector<std::string> states;
    std::size_t initial = 0;
    std::vector<Row> rows;
};

/// A cube as KISS2 writes it, such as `01-`.
std::string cube_text(const Masked& cube);
/// The reverse.
Masked cube_of(std::string_view text);

/// The table as a Mealy machine. Symbol N is N in binary. An output is a bit string with `-` for each unspecified bit,
/// or none if all are. An unspecified next state is a new state without moves. Throws an input error past the limits.
Automaton expanded(const StateTable& table);

}  // namespace hilt::automata
