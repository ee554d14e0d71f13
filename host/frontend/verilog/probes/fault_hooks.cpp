#include "host/frontend/verilog/probes/fault_hooks.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/syntax/SyntaxNode.h>

#include "embedded/faults_sv_in.hpp"
#include "hil/core/template.hpp"

namespace hilt {
namespace {

std::string node_code(Tree::Node node, std::string_view values, std::string_view conditions) {
    using enum Tree::Op;
    if (node.op == condition) return fmt::format("{}[{}]", conditions, node.left);
    if (node.op == constant) return fmt::format("1'b{}", node.left);
    if (node.op == negation) return fmt::format("!{}[{}]", values, node.left);
    const char op = node.op == conjunction ? '&' : node.op == disjunction ? '|' : '^';
    return fmt::format("{0}[{1}] {2} {0}[{3}]", values, node.left, op, node.right);
}

std::size_t conditions_in(const Tree& tree) {
    std::size_t count = 0;
    for (const Tree::Node node : tree.nodes()) {
        if (node.op == Tree::Op::condition) count = std::max<std::size_t>(count, node.left + 1);
    }
    return count;
}

TemplateData shape_data(std::size_t number, const Tree& tree) {
    std::vector<TemplateData> nodes;
    for (const Tree::Node node : tree.nodes()) {
        nodes.push_back({{"good", node_code(node, "good", "c")},
                         {"bad", node_code(node, "bad", "m")},
                         {"swapped", node_code({swapped(node.op), node.left, node.right}, "bad", "m")}});
    }
    return {{"number", number}, {"conditions", conditions_in(tree)}, {"size", nodes.size()}, {"nodes", nodes}};
}

/// Every hook compares its key, so the fewest low bits that tell them all apart save most of the logic.
std::size_t key_width_for(const std::set<std::uint64_t>& keys) {
    for (std::size_t width = std::bit_width(keys.size()) + 1; width < 64; ++width) {
        std::set<std::uint64_t> low;
        for (const std::uint64_t key : keys) low.insert(key << (64 - width));
        if (low.size() == keys.size()) return width;
    }
    return 64;
}

}  // namespace

bool FaultHooks::spares(const syntax::SyntaxNode& node, const Probes::Key& key) {
    if (!faultless_.contains(key.value)) return false;
    for (const syntax::SyntaxNode* around = &node; around != nullptr; around = around->parent) spared_.insert(around);
    return true;
}

bool FaultHooks::has_spared(const syntax::SyntaxNode& node) const {
    return spared_.contains(&node);
}

std::string FaultHooks::flip(const Context& context, const Probes::Key& key, const Tree& tree,
                             const std::vector<std::string>& conditions, const std::vector<std::string>& ties,
                             std::vector<std::string> shifted) {
    std::string shape;
    for (const Tree::Node node : tree.nodes()) shape += node_code(node, "v", "c") + ';';
    const std::size_t number = shapes_.try_emplace(shape, shapes_.size(), tree).first->second.first;
    hooked_[key.value] = std::move(shifted);
    return fmt::format("hilt__faults::flip{}({}, {}, {{{}}}, {{{}}})", number, key.code, context.fault,
                       fmt::join(std::views::reverse(conditions), ", "), fmt::join(std::views::reverse(ties), ", "));
}

std::string FaultHooks::inversion(const Context& context, const std::optional<Probes::Key>& key, AssignmentSite site) {
    if (key) site.site.key = key->value;
    assignments_.push_back(std::move(site));
    return key ? fmt::format("(hilt__faults::kind_at({}, {}) == 3'd7)", key->code, context.fault) : "";
}

void FaultHooks::finish(DecisionTable& table, const std::vector<PointId>& renumbered, Edits& edits) const {
    FaultTable faults{.decisions = std::vector<FaultSite>(table.points.size()), .assignments = assignments_};
    std::set<std::uint64_t> keys;
    for (const auto& [key, point] : table.keys) {
        keys.insert(key);
        if (const auto hook = hooked_.find(key); point && hook != hooked_.end())
            faults.decisions[point->id] = {key, hook->second};
    }
    for (AssignmentSite& assignment : faults.assignments) {
        if (assignment.site.key) keys.insert(*assignment.site.key);
        if (assignment.enclosing) assignment.enclosing->point = renumbered[assignment.enclosing->point];
    }
    std::ranges::stable_sort(faults.assignments, {}, &AssignmentSite::place);

    FaultLayout& layout = faults.layout;
    layout.key_width = key_width_for(keys);
    std::vector<TemplateData> shapes;
    for (const auto& [number, tree] : std::views::values(shapes_)) {
        layout.index_width = std::max<std::size_t>(layout.index_width, std::bit_width(tree.nodes().size()));
        layout.pattern_width = std::max(layout.pattern_width, conditions_in(tree));
        shapes.push_back(shape_data(number, tree));
    }
    edits.fault_package = render_template(embedded::faults_sv_in, {{"width", layout.width()},
                                                                   {"index_width", layout.index_width},
                                                                   {"key_width", layout.key_width},
                                                                   {"shapes", shapes}});
    table.faults = std::move(faults);
}

}  // namespace hilt
