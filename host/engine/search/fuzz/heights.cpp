#include "host/engine/search/fuzz/heights.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace hilt::fuzz {
namespace {

/// The registers nearest to the literals, within a step or two. `register_of` has them by node, from 1.
std::vector<std::size_t> registers_near(const Aig& aig, Word open, const std::vector<std::uint32_t>& register_of) {
    constexpr std::size_t most_visits = 1500;
    std::set<std::uint32_t> visited;
    std::vector<std::size_t> near;
    for (std::size_t i = 0; i < open.size() && visited.size() < most_visits && near.size() < 8; ++i) {
        const Lit lit = open[i];
        if (!visited.insert(lit.node()).second) continue;
        const Aig::Node& node = aig.node(lit);
        if (const std::uint32_t number = register_of[lit.node()]; number != 0) {
            if (std::ranges::count(near, number - 1) == 0) near.push_back(number - 1);
        } else if (node.kind == Aig::Kind::latch) {
            open.push_back(aig.latches()[node.index].next);
        } else if (node.kind == Aig::Kind::gate) {
            open.insert(open.end(), {node.left, node.right});
        }
    }
    return near;
}

Slope slope_up(Word context, const Word& value, std::uint64_t name, double weight) {
    context.insert(context.end(), value.rbegin(), value.rend());
    return {std::move(context), unset, 0, weight, scrambled(name)};
}

}  // namespace

std::vector<Slope> slopes_of_registers(Aig& aig, std::span<const Word> registers, std::span<const Slope> obstacles,
                                       const Census& census, Random& random) {
    constexpr std::size_t narrowest = 3;
    constexpr std::size_t most_looks = 96;
    std::vector<std::uint32_t> register_of(aig.size());
    std::vector<std::size_t> wide;
    for (std::uint32_t i = 0; i < registers.size(); ++i) {
        if (registers[i].size() < narrowest) continue;
        wide.push_back(i);
        for (const Lit latch : registers[i]) register_of[latch.node()] = i + 1;
    }
    std::map<std::uint64_t, Slope> slopes;
    const auto add = [&](Slope slope) {
        const auto [entry, is_new] = slopes.try_emplace(slope.name, slope);
        if (!is_new) entry->second.weight += slope.weight;
    };
    const auto add_both_ways = [&](const Word& context, const Word& value, double weight) {
        const std::uint64_t name = (context.empty() ? 0 : scrambled(context.front().code())) + value.front().code();
        add(slope_up(context, value, name, weight));
        add(slope_up(context, inverted(value), ~name, weight));
    };
    for (std::size_t look = 0; look < std::min(most_looks, 2 * obstacles.size()); ++look) {
        const Slope& obstacle = random.pick(obstacles);
        const std::vector<std::size_t> near = registers_near(aig, obstacle.lits, register_of);
        if (near.empty()) continue;
        const Word& one = registers[random.pick(near)];
        const Word& other = registers[random.pick(near)];
        add_both_ways({}, one, obstacle.weight);
        if (&one != &other && one.size() == other.size()) {
            const std::uint64_t name = scrambled(one.front().code()) ^ (std::uint64_t{other.front().code()} << 32U);
            add(slope_up({}, difference(aig, one, other), name, obstacle.weight));
        }
        const Lit rarest = std::ranges::min(obstacle.lits, {}, [&](Lit lit) { return census.count(lit); });
        if (register_of[rarest.node()] == 0) add_both_ways({rarest}, other, obstacle.weight / 2);
    }
    for (std::size_t look = 0; look < std::min(most_looks, 2 * wide.size()); ++look)
        add_both_ways({}, registers[random.pick(wide)], 0.25);
    std::vector<Slope> all;
    all.reserve(slopes.size());
    for (auto& [name, slope] : slopes) all.push_back(std::move(slope));
    return all;
}

}  // namespace hilt::fuzz
