#pragma once

// The order in which a relation's variables get their values, and what may change in each.

#include <set>

#include "host/generate/relations/program.hpp"

namespace hilt::relations {

/// What the features that a precondition applies to a variable read of it.
struct Footprint {
    std::set<const Property*> named;
    std::set<const Property*> everywhere;  ///< Those that are read in every item of a list, and not just in one.
    bool has_length = false;               ///< Whether a list is read as a whole.
};

/// One variable's turn.
struct Stage {
    std::optional<std::size_t> source;          ///< The variable that it follows up, if any.
    std::vector<const Expression*> conditions;  ///< The precondition's conjuncts that can first be evaluated now.
    Footprint footprint;
};

/// A stage for each variable of a checked relation, which must outlive them.
std::vector<Stage> plan(const Relation& relation);

/// What the expectation of a checked relation reads.
Footprint judged_by(const Relation& relation);

}  // namespace hilt::relations
