#pragma once

#include <optional>

#include "hil/core/files.hpp"
#include "host/frontend/automata/automaton.hpp"
#include "host/frontend/automata/options.hpp"
#include "host/frontend/automata/state_table.hpp"
#include "host/model/design/emitted.hpp"

namespace hilt::automata {

/// An automaton from a file or a regular expression.
struct Loaded {
    Automaton as_read;
    /// What is emitted, with the same alphabet and outputs. An acceptor is a minimal complete DFA, unless that would
    /// be too large. A Mealy or Moore machine is minimal, and may be incomplete.
    Automaton automaton;
    /// A KISS2 table. The two automata then have only a name and a kind: see `expanded`.
    std::optional<StateTable> table;
    Emitted emitted;  ///< Its interpreter works on what was read.
};

/// Whether the name ends in .jff, .kiss2, .kiss, .dot or .gv.
bool is_automaton_file(const fs::path& file);

/// Reads the file, or `options.regex` if the file is empty. Throws an input error, with its place.
Loaded load(const fs::path& file, const ReadOptions& options);

}  // namespace hilt::automata
