#include "host/frontend/verilog/stamps/graph.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "hil/core/cache.hpp"
#include "host/engine/graph/random.hpp"

namespace hilt {

std::uint64_t chained(std::uint64_t first, std::uint64_t second) {
    return scrambled(scrambled(first + 0x9e37'79b9'7f4a'7c15) + second);
}

std::uint64_t StampGraph::word(const std::string& text) {
    const auto [entry, is_new] = words_.try_emplace(text);
    if (is_new) entry->second = std::stoull(sha256(text).substr(0, 16), nullptr, 16);
    return entry->second;
}

StampGraph::Id StampGraph::add(std::uint64_t label, std::vector<Id> parts) {
    std::uint64_t hash = label;
    for (const Id part : parts) hash = chained(hash, outline(part));
    nodes_.push_back({label, hash, std::move(parts)});
    return static_cast<Id>(nodes_.size() - 1);
}

StampGraph::Id StampGraph::add_set(const std::string& label, std::vector<Id> parts) {
    std::ranges::stable_sort(parts, {}, [&](Id part) { return outline(part); });
    return add(label, std::move(parts));
}

StampGraph::Id StampGraph::add_hub(std::uint64_t label) {
    const Id hub = add(label);
    nodes_[hub].is_hub = true;
    return hub;
}

std::uint64_t StampGraph::hash_of(Id node, const std::vector<std::uint64_t>& hashes) const {
    const Node& own = nodes_[node];
    std::uint64_t hash = own.label;
    for (const Id part : own.parts)
        hash = own.is_hub ? hash + chained(own.label, hashes[part]) : chained(hash, hashes[part]);
    return hash;
}

void StampGraph::settle(std::vector<Id>& cycle, std::vector<std::uint64_t>& hashes) const {
    if (cycle.size() == 1) {
        hashes[cycle.front()] = hash_of(cycle.front(), hashes);
        return;
    }
    // Hubs are told apart by their labels, so one round would do. The others are for local variables with one name.
    constexpr int rounds = 4;
    std::ranges::sort(cycle);
    std::uint64_t whole = 0;
    for (int round = 0; round < rounds; ++round) {
        std::vector<std::pair<Id, std::uint64_t>> hubs;
        for (const Id node : cycle) {
            if (!nodes_[node].is_hub) hashes[node] = hash_of(node, hashes);
        }
        for (const Id node : cycle) {
            if (nodes_[node].is_hub) hubs.emplace_back(node, hash_of(node, hashes));
        }
        for (const auto& [node, hash] : hubs) whole += scrambled(hashes[node] = hash);
    }
    for (const Id node : cycle) hashes[node] = chained(hashes[node], whole);
}

// Tarjan's algorithm, with a stack of its own since a pipeline can be deep.
std::vector<std::uint64_t> StampGraph::fingerprints(const std::vector<Id>& roots) const {
    constexpr std::size_t settled = std::numeric_limits<std::size_t>::max();
    struct Visit {
        Id node = 0;
        std::size_t height = 0;  ///< Of `open`, with the node on it.
        std::size_t next = 0;
    };
    std::vector<std::uint64_t> hashes(nodes_.size());
    std::vector<std::size_t> lowest(nodes_.size());
    std::vector<Id> open;
    std::vector<Visit> path;
    const auto enter = [&](Id node) {
        hashes[node] = nodes_[node].label;
        open.push_back(node);
        path.push_back({node, lowest[node] = open.size()});
    };
    std::vector<std::uint64_t> results;
    for (const Id root : roots) {
        if (lowest[root] == 0) enter(root);
        while (!path.empty()) {
            const auto [node, height, next] = path.back();
            if (const std::vector<Id>& parts = nodes_[node].parts; next < parts.size()) {
                if (lowest[parts[next]] == 0) {
                    enter(parts[next]);
                } else {
                    lowest[node] = std::min(lowest[node], lowest[parts[path.back().next++]]);
                }
                continue;
            }
            path.pop_back();
            if (lowest[node] != height) continue;
            std::vector<Id> cycle(open.begin() + static_cast<std::ptrdiff_t>(height) - 1, open.end());
            open.resize(height - 1);
            for (const Id member : cycle) lowest[member] = settled;
            settle(cycle, hashes);
        }
        results.push_back(hashes[root]);
    }
    return results;
}

}  // namespace hilt
