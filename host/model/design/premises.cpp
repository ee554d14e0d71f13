#include "host/model/design/premises.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/design/design.hpp"
#include "host/model/design/objectives.hpp"
#include "host/model/design/promises.hpp"

namespace hilt {

Premises granted_premises(const Design& design) {
    Premises texts;
    for (const Premise& premise : design.premises) {
        if (premise.is_granted) texts.insert(premise.text);
    }
    return texts;
}

Premises all_premises(const Design& design) {
    Premises texts;
    for (const Premise& premise : design.premises) texts.insert(premise.text);
    return texts;
}

Premises implied_premises(const Design& design, const std::vector<std::string>& assumptions) {
    Premises texts = granted_premises(design);
    std::erase_if(texts, [](const std::string& text) { return text.starts_with(assumption_prefix); });
    for (const Premise& premise : design.premises) {
        if (premise.kind == Premise::Kind::promise && premise.index != of_promises) texts.erase(premise.text);
    }
    for (const std::string& text : assumptions) texts.insert(std::string(assumption_prefix) + text);
    return texts;
}

std::set<std::size_t> chosen_premises(const Design& design, const Premises& premises, Premise::Kind kind) {
    std::set<std::size_t> indices;
    for (const Premise& premise : design.premises) {
        if (premise.kind == kind && premises.contains(premise.text)) indices.insert(premise.index);
    }
    return indices;
}

bool rests_on_reset(const Finding& proof) {
    return std::ranges::any_of(proof.premises, [](const std::string& text) { return text.starts_with(reset_prefix); });
}

std::string list_premises(Finding& finding, const Design& design, const Premises& premises) {
    finding.premises.assign(premises.begin(), premises.end());
    finding.assumptions.clear();
    std::vector<std::string> others;
    for (const Premise& premise : design.premises) {
        if (!premises.contains(premise.text)) continue;
        if (premise.kind == Premise::Kind::assumption) {
            finding.assumptions.push_back(design.text_of(design.assumptions[premise.index]));
        } else {
            others.push_back(premise.text);
        }
    }
    if (others.empty()) return "";
    return fmt::format("; premise{}: {}", others.size() == 1 ? "" : "s", fmt::join(others, ", "));
}

}  // namespace hilt
