#pragma once

// Before the third rules, every proof took the promises of the source for kept, and none said so. The checker and a
// merge read such a proof as one that lists that premise. They have different types for JSON.

#include <algorithm>
#include <string>

#include "host/model/design/design.hpp"
#include "host/model/design/promises.hpp"

namespace hilt {

template <typename Document>
bool has_earlier_rules(const Document& manifest) {
    return manifest.at("design").value("rules", 1) < 3;
}

/// Whether the proofs of the bundle with this manifest may rest on promises of the design that they do not list.
template <typename Document>
bool implies_promises(const Document& manifest, const Design& design) {
    return has_earlier_rules(manifest) && std::ranges::count(design.premises, promise_premise, &Premise::text) != 0;
}

/// Adds that premise to each proof or invariant in a report or in proofs.json. The depth is that of hilt's own files.
template <typename Document>
void list_promises(Document& json, int depth = 8) {
    if (!json.is_structured() || depth == 0) return;
    for (Document& inner : json) list_promises(inner, depth - 1);
    if (!json.is_object() || !json.contains("premises")) return;
    const Document premise = std::string(promise_premise);
    if (std::count(json["premises"].begin(), json["premises"].end(), premise) != 0) return;
    json["premises"].push_back(premise);
    if (json.contains("reason") && json["reason"].is_string())
        json["reason"] = json["reason"].template get<std::string>() + "; premise: " + std::string(promise_premise);
}

}  // namespace hilt
