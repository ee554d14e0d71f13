#pragma once

// The totals and words of a section, worked out from its JSON, so that merged shards have those of a single run.
// Only .cpp files include this.

#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/section.hpp"

namespace hilt {

/// Counts the list `mutants` into `json`, and sets the section's first note and its caveat.
void total_mutants(Json& json, Section& section);

/// Sets what the section says to have passed or failed.
void total_relations(const Json& relations, Section& section);

/// Sets what the section says to have passed, failed or stayed unknown.
void total_properties(const Json& properties, Section& section);

/// Sets the note, the failure and the caveat of `--vary-free`. It compares the design with itself, so it passes
/// nothing.
void total_refills(const Json& json, Section& section);

}  // namespace hilt
