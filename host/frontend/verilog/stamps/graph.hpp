#pragma once

// A graph of pieces of logic, in which each node gets a hash of all that it depends on. Registers make cycles, and the
// order in which nodes were added has no say.
//
// Users store these hashes, so a change to any number or label here makes all their waivers stale.

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace hilt {

/// A hash of two hashes in this order.
std::uint64_t chained(std::uint64_t first, std::uint64_t second);

class StampGraph {
public:
    using Id = std::uint32_t;

    /// The hash of a text, for a label.
    std::uint64_t word(const std::string& text);

    /// A node whose parts are in this order.
    Id add(std::uint64_t label, std::vector<Id> parts = {});
    Id add(const std::string& label, std::vector<Id> parts = {}) { return add(word(label), std::move(parts)); }
    /// A node whose parts have no order.
    Id add_set(const std::string& label, std::vector<Id> parts);
    /// A node that gets its parts later, in any order, as a signal gets its drivers. Each cycle goes through one.
    Id add_hub(std::uint64_t label);
    void join(Id hub, Id part) { nodes_[hub].parts.push_back(part); }

    /// A hash of the node that stops at the labels of hubs.
    [[nodiscard]] std::uint64_t outline(Id node) const { return nodes_[node].outline; }
    /// For each root, a hash of all that it reaches. The time is linear in the size of the graph.
    [[nodiscard]] std::vector<std::uint64_t> fingerprints(const std::vector<Id>& roots) const;

private:
    struct Node {
        std::uint64_t label = 0;
        std::uint64_t outline = 0;
        std::vector<Id> parts;
        bool is_hub = false;
    };

    /// Gives hashes to nodes that all reach each other, once all else that they reach has one.
    void settle(std::vector<Id>& cycle, std::vector<std::uint64_t>& hashes) const;
    [[nodiscard]] std::uint64_t hash_of(Id node, const std::vector<std::uint64_t>& hashes) const;

    std::vector<Node> nodes_;
    std::unordered_map<std::string, std::uint64_t> words_;
};

}  // namespace hilt
