#include "tests/differential/reduce.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>

namespace hilt::testing {
namespace {

constexpr std::size_t cuts_in_a_round = 24;

/// Puts a part of a node in its place, or one of these.
struct Cut {
    static constexpr int nothing = -1;
    static constexpr int constant = -2;

    int node = 0;
    int replacement = nothing;

    friend std::strong_ordering operator<=>(const Cut&, const Cut&) = default;
};

bool is_statement(const Node& node) {
    return node.kind >= Node::Kind::statement && node.kind <= Node::Kind::selection;
}

/// The outermost first.
std::vector<Cut> possible_cuts(const Module& module) {
    std::vector<Cut> cuts;
    std::deque<const Node*> pending;
    for (const Node& list : module.items.parts) pending.push_back(&list);
    for (; !pending.empty(); pending.pop_front()) {
        const Node& parent = *pending.front();
        for (std::size_t i = 0; i < parent.parts.size(); ++i) {
            const Node& node = parent.parts[i];
            pending.push_back(&node);
            if (i >= parent.slots()) cuts.push_back({node.id, Cut::nothing});
            if (node.is_expression() && !node.parts.empty()) cuts.push_back({node.id, Cut::constant});
            if (node.text.starts_with("always") || node.text.starts_with("begin\n")) continue;
            for (const Node& part : node.parts) {
                const Node& inner = part.kind == Node::Kind::arm ? part.parts.back() : part;
                if (node.is_expression() || (is_statement(node) && is_statement(inner)))
                    cuts.push_back({node.id, inner.id});
            }
        }
    }
    return cuts;
}

const Node* find(const Node& node, int id) {
    if (node.id == id) return &node;
    for (const Node& part : node.parts) {
        if (const Node* found = find(part, id)) return found;
    }
    return nullptr;
}

void apply(Node& parent, Cut cut) {
    for (Node& part : parent.parts) apply(part, cut);
    const auto node = std::ranges::find(parent.parts, cut.node, &Node::id);
    if (node == parent.parts.end()) return;
    if (cut.replacement == Cut::nothing) {
        parent.parts.erase(node);
    } else if (cut.replacement == Cut::constant) {
        *node = {.text = "2'sd1", .width = 2, .id = cut.node};
    } else if (const Node* inner = find(*node, cut.replacement)) {
        *node = Node(*inner);
    }
}

void add_definitions(const Node& node, std::set<std::string>& names) {
    if (!node.defines.empty()) names.insert(node.defines);
    for (const Node& part : node.parts) add_definitions(part, names);
}

/// Nothing if a name would be left without its definition.
std::optional<Module> after(Module module, Cut cut) {
    std::set<std::string> before;
    std::set<std::string> left;
    add_definitions(module.items, before);
    apply(module.items, cut);
    add_definitions(module.items, left);
    const std::string text = before == left ? "" : print(module).source;
    const auto is_lost = [&](const std::string& name) { return !left.contains(name) && mentions(text, name); };
    return std::ranges::any_of(before, is_lost) ? std::nullopt : std::optional(module);
}

}  // namespace

Module reduce(Module module, const StillFails& still_fails) {
    std::set<Cut> useless;
    for (;;) {
        std::vector<Cut> cuts;
        std::vector<Subject> subjects;
        for (const Cut cut : possible_cuts(module)) {
            if (cuts.size() == cuts_in_a_round) break;
            const std::optional<Module> smaller = useless.contains(cut) ? std::nullopt : after(module, cut);
            if (!smaller) continue;
            cuts.push_back(cut);
            subjects.push_back(print(*smaller));
        }
        if (cuts.empty()) return module;

        // The cuts that kept the fault one by one are then tried together: the first, the first two, and so on.
        const std::vector<bool> failing = still_fails(subjects);
        std::vector<Module> chain{module};
        subjects.clear();
        for (std::size_t i = 0; i < cuts.size(); ++i) {
            if (!failing[i]) useless.insert(cuts[i]);
            if (!failing[i] || find(chain.back().items, cuts[i].node) == nullptr) continue;
            if (std::optional<Module> smaller = after(chain.back(), cuts[i])) {
                subjects.push_back(print(*smaller));
                chain.push_back(std::move(*smaller));
            }
        }
        std::size_t kept = subjects.size();
        const std::vector<bool> together = kept > 1 ? still_fails(subjects) : std::vector<bool>();
        while (kept > 1 && !together[kept - 1]) --kept;
        module = std::move(chain[kept]);
    }
}

}  // namespace hilt::testing
