#pragma once

// Two copies of a design may share its unknown bits. But the free inputs of a large memory stand for a word that it
// holds, and the copies may have written other words, or be reading at other addresses.

#include <vector>

#include "host/engine/graph/copier.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

/// Gives `second` new inputs of `to` for each read, which it uses wherever it may read another word than `first` does.
/// `own_latches` says which latches it does not share. Call it once all else is bound, and before it copies any logic.
void separate_large_reads(const Netlist& from, Copier& first, Copier& second, const std::vector<bool>& own_latches,
                          Aig& to);

/// For a copy that only shows what can reach what: has the word of each read depend on its index.
void tie_large_reads(const Netlist& from, Copier& copy, Aig& to);

}  // namespace hilt
