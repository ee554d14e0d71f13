#include "host/frontend/verilog/probes/probes.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/syntax/AllSyntax.h>

#include "hil/core/cache.hpp"
#include "host/engine/graph/random.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

std::uint64_t key_of(const Region& region, std::uint64_t salt) {
    return region.instance_key ^ region.loop_key ^ salt;
}

void apply(Edits& edits, Anchor anchor, const std::string& code) {
    const syntax::SyntaxNode& node = *anchor.node;
    switch (anchor.kind) {
        case Anchor::Kind::before_statement:
            edits.wrap(node, "begin " + code, "end");
            break;
        case Anchor::Kind::after_declaration:
            edits[node].after += code;
            break;
        case Anchor::Kind::beside_item:
            edits[node].after += "`HILT__AT_SAMPLE " + code;
            if (needs_block(node)) edits.enclose(node);
            break;
        case Anchor::Kind::as_default_arm:
            edits[node.as<syntax::CaseStatementSyntax>().endcase].before += "default: " + code;
            break;
    }
}

}  // namespace

std::string probe_statement(const Elaboration& design, std::string_view scope, std::string_view constant,
                            std::size_t conditions, std::string_view bits) {
    const std::size_t words = words_for(conditions + 1);
    // Stored certificates count unknown bits in the order of Yosys's cells.
    if (design.has_first_rules())
        return fmt::format("hilt__probes::probe{}({} ^ {}, {{{}}});", words, scope, constant, bits);
    return fmt::format("`HILT__PROBE(probe{})(`HILT__KEY({}, {}), {{{}}});", words, scope, constant, bits);
}

std::uint64_t Probes::salt(const syntax::SyntaxNode& node, const std::string& variant) {
    return salts_.try_emplace({&node, variant}, scrambled((salts_.size() + 1) * 0x9e37'79b9'7f4a'7c15)).first->second;
}

Probes::Key Probes::key(const Context& context, const syntax::SyntaxNode& node, const std::string& variant) {
    const Region& region = *context.region;
    const std::uint64_t own_salt = salt(node, variant);
    return {key_of(region, own_salt),
            fmt::format("{}{} ^ 64'h{:016x}", region.in_module ? "hilt__scope ^ " : "", region.loop_code, own_salt)};
}

Probes::Added Probes::add(const Context& context, const syntax::SyntaxNode& node, Point point,
                          const std::string& bits) {
    const Region& region = *context.region;
    const std::uint64_t own_salt = salt(node, bits);
    sites_[context.construct].salts.insert(own_salt);
    const std::string code =
        probe_statement(design_, region.in_module ? "hilt__scope" : "64'd0",
                        fmt::format("{} ^ 64'h{:016x}", region.loop_code, own_salt), point.conditions.size(), bits);

    const auto [entry, is_new] = known_.try_emplace({&region, own_salt}, static_cast<PointId>(points_.size()));
    if (is_new) {
        point.place = design_.place(node);
        point.source_line = design_.line_at(node.getFirstToken().location());
        point.instance = region.instance;
        point.scope = region.scope;
        point.enclosing = context.enclosing;
        std::string signature = point.text;
        std::erase(signature, ' ');
        signatures_.push_back(fmt::format("{}\n{}\n{}", point.instance, static_cast<int>(point.kind), signature));
        points_.push_back(std::move(point));
    }
    return {entry->second, code};
}

void Probes::place(const Context& context, Anchor anchor, const std::string& code) {
    sites_[context.construct].regions.insert(context.region);
    if (code.empty()) return;
    Placed& placed = placed_[anchor];
    placed.armed = context.armed;
    if (std::ranges::find(placed.variants, code) == placed.variants.end()) placed.variants.push_back(code);
}

void Probes::skip(const Context& context, const syntax::SyntaxNode& node, const std::string& reason) {
    if (!already_skipped_.emplace(context.region, &node).second) return;
    // The predicate of an `if` and the expression in it are two nodes for one piece of source.
    if (!skipped_.empty() && skipped_.back().place == design_.place(node) &&
        skipped_.back().instance == context.region->instance && skipped_.back().text == design_.text(node))
        return;
    skipped_.push_back({design_.place(node), context.region->instance, design_.text(node), reason});
}

bool Probes::skip_debug(const Context& context, const syntax::SyntaxNode* node) {
    if (node == nullptr || !design_.is_debug(*node)) return false;
    skip(context, *node, "only a simulator can run it, and no output depends on it");
    return true;
}

std::vector<PointId> Probes::finish(DecisionTable& table, Edits& edits) {
    for (const auto& [anchor, placed] : placed_) {
        apply(edits, anchor,
              fmt::format("begin if ({}) begin {} end end", placed.armed, fmt::join(placed.variants, " ")));
    }

    std::vector<PointId> order(points_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](PointId id) { return std::tie(points_[id].place); });
    std::vector<PointId> renumbered(points_.size());
    for (PointId id = 0; id < order.size(); ++id) renumbered[order[id]] = id;

    std::map<std::string, int> occurrences;
    for (const PointId id : order) {
        Point& point = table.points.emplace_back(std::move(points_[id]));
        point.id = sha256(fmt::format("{}\n{}", signatures_[id], occurrences[signatures_[id]]++)).substr(0, 16);
        if (point.enclosing) point.enclosing->point = renumbered[point.enclosing->point];
    }

    for (const auto& [construct, site] : sites_) {
        for (const Region* region : site.regions) {
            for (const std::uint64_t own_salt : site.salts) {
                const auto found = known_.find({region, own_salt});
                std::optional<ProbedPoint> point;
                if (found != known_.end()) {
                    const PointId id = renumbered[found->second];
                    point = {id, table.points[id].conditions.size()};
                }
                if (!table.keys.emplace(key_of(*region, own_salt), point).second) {
                    throw std::logic_error("two probes have the same key");
                }
            }
        }
    }
    std::ranges::stable_sort(skipped_, {}, &Skipped::place);
    table.skipped = std::move(skipped_);
    return renumbered;
}

}  // namespace hilt
