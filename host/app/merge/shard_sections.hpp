#pragma once

// The section of a whole job, from those of its shards. Only .cpp files include this.

#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/section.hpp"

namespace hilt::merge {

/// A section with its JSON read.
struct ReadSection {
    Section section;
    Json json;
};

/// Adds the lines, notes and clauses of `other` that `section` lacks.
void add_words(Section& section, const Section& other);

/// Adds a clause to a list of them, unless it is there.
void add_clause(std::string& text, const std::string& clause);

/// Adds a further shard of the same job, and works out the totals again.
void add_shard(ReadSection& whole, const ReadSection& shard);

}  // namespace hilt::merge
