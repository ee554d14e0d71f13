#include "host/engine/search/fuzz/slopes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace hilt::fuzz {
namespace {

constexpr std::size_t most_walks = 1024;
constexpr std::size_t most_obstacles = 384;
constexpr std::size_t most_parts = 320;

class Obstacles {
public:
    Obstacles(const Aig& aig, const Census& census, Random& random)
        : aig_(aig), census_(census), random_(random), visited_(2 * std::size_t{aig.size()}) {}

    /// Follows signals that were never true from one such, in random order. Returns `unset` if that finds none soon.
    Lit before(Lit goal) {
        constexpr std::size_t most_visits = 2000;
        const std::uint32_t walk = ++pass_;
        Word open{goal};
        for (std::size_t visits = 0; !open.empty() && visits < most_visits; ++visits) {
            const Lit lit = open.back();
            open.pop_back();
            if (std::exchange(walked_[lit.code()], walk) == walk || census_.has_seen(lit)) continue;
            const Aig::Node& node = aig_.node(lit);
            const std::size_t first = open.size();
            if (node.kind == Aig::Kind::latch) {
                open.push_back(aig_.latches()[node.index].next ^ lit.negated());
            } else if (is_conjunction(lit)) {
                add_unseen_parts(lit, open);
                if (open.size() == first) return lit;
            } else if (node.kind == Aig::Kind::gate) {
                open.insert(open.end(), {!node.left, !node.right});
            }
            if (open.size() > first) std::swap(open.back(), open[first + random_.below(open.size() - first)]);
        }
        return unset;
    }

    /// Rare parts mostly come first, and the parts of one comparison stay together. An alternative that is hard to
    /// meet may be followed by the parts of one way to meet it.
    Word parts_of(Lit obstacle) {
        const std::uint32_t pass = ++pass_;
        const bool is_by_rarity = !random_.one_in(4);
        const bool opens_alternatives = random_.one_in(2);
        Word parts;
        Word open{obstacle};
        while (!open.empty() && parts.size() < most_parts) {
            const Lit lit = open.back();
            open.pop_back();
            if (std::exchange(visited_[lit.code()], pass) == pass) continue;
            const Aig::Node& node = aig_.node(lit);
            if (is_conjunction(lit)) {
                const bool is_left_first = is_by_rarity && !random_.one_in(8)
                                               ? census_.count(node.left) < census_.count(node.right)
                                               : random_.one_in(2);
                open.insert(open.end(),
                            {is_left_first ? node.right : node.left, is_left_first ? node.left : node.right});
                continue;
            }
            parts.push_back(lit);
            if (opens_alternatives && node.kind == Aig::Kind::gate && census_.count(lit) < census_.count(!lit) / 4)
                open.push_back(random_.one_in(2) ? !node.left : !node.right);
        }
        return parts;
    }

private:
    [[nodiscard]] bool is_conjunction(Lit lit) const {
        return !lit.negated() && aig_.node(lit).kind == Aig::Kind::gate;
    }

    void add_unseen_parts(Lit conjunction, Word& unseen) {
        const std::uint32_t pass = ++pass_;
        for (Word open{conjunction}; !open.empty();) {
            const Lit lit = open.back();
            open.pop_back();
            if (census_.has_seen(lit) || std::exchange(visited_[lit.code()], pass) == pass) continue;
            if (is_conjunction(lit)) {
                open.insert(open.end(), {aig_.node(lit).left, aig_.node(lit).right});
            } else {
                unseen.push_back(lit);
            }
        }
    }

    const Aig& aig_;
    const Census& census_;
    Random& random_;
    std::vector<std::uint32_t> visited_;            ///< By literal: the last pass over a conjunction that met it.
    std::vector<std::uint32_t> walked_ = visited_;  ///< The same for walks.
    std::uint32_t pass_ = 0;
};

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
    return {std::move(context), unset, weight, scrambled(name)};
}

}  // namespace

std::vector<Slope> slopes_to_obstacles(const Aig& aig, const Census& census, std::span<const Lit> goals,
                                       Random& random) {
    Obstacles obstacles(aig, census, random);
    std::map<Lit, double> weights;
    const std::size_t walks = std::min(most_walks, 4 * goals.size());
    for (std::size_t walk = 0, first = random.below(goals.size()); walk < walks; ++walk) {
        const Lit obstacle = obstacles.before(goals[(first + (walk * goals.size() / walks)) % goals.size()]);
        if (obstacle != unset && (weights.size() < most_obstacles || weights.contains(obstacle))) ++weights[obstacle];
    }
    std::vector<Slope> slopes;
    for (const auto& [obstacle, weight] : weights) {
        const double orders = std::floor(std::sqrt(weight));
        for (std::size_t i = 0; i < static_cast<std::size_t>(orders); ++i)
            slopes.push_back({obstacles.parts_of(obstacle), obstacle, weight / orders, obstacle.code()});
    }
    return slopes;
}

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
