#include "host/engine/search/fuzz/obstacles.hpp"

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

constexpr double stuck_runs = 6;

/// The conjunction of two signals, which need not be a gate yet.
struct Pairing {
    Lit left;
    Lit right = always;

    /// That of its first slope.
    [[nodiscard]] std::uint64_t name() const { return scrambled((std::uint64_t{left.code()} << 32U) | right.code()); }
    friend std::strong_ordering operator<=>(const Pairing&, const Pairing&) = default;
};

class Tracer {
public:
    Tracer(const Aig& aig, const Census& census, const History& history, Random& random)
        : aig_(aig), census_(census), history_(history), random_(random), visited_(2 * std::size_t{aig.size()}) {}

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
                if (open.size() == first && !is_impossible({lit})) return lit;
            } else if (node.kind == Aig::Kind::gate) {
                open.insert(open.end(), {!node.left, !node.right});
            }
            if (open.size() > first) std::swap(open.back(), open[first + random_.below(open.size() - first)]);
        }
        return unset;
    }

    /// The parts of one comparison stay together. Those that are seldom true are followed, after all others, by the
    /// parts of one way to make them so: for a latch, in the step before.
    Slope slope_to(Pairing obstacle) {
        const std::uint32_t pass = ++pass_;
        const std::uint64_t order = random_.below(4);
        const std::size_t most_opened = random_.one_in(4) ? 0 : random_.any_scale(16);
        Word parts;
        if (random_.one_in(4) != (census_.count(obstacle.right) < census_.count(obstacle.left)))
            std::swap(obstacle.left, obstacle.right);
        for (const Lit side : {obstacle.left, obstacle.right}) add_parts(side, order, pass, parts);
        const std::size_t own = parts.size();
        Word rare;
        for (std::size_t listed = 0, opened = 0; opened < most_opened && parts.size() < most_parts; ++opened) {
            for (; listed < parts.size(); ++listed) {
                if (census_.count(parts[listed]) < census_.count(!parts[listed])) rare.push_back(parts[listed]);
            }
            if (rare.empty()) break;
            std::ranges::stable_sort(rare, std::greater{}, [&](Lit lit) { return census_.count(lit); });
            const auto chosen =
                rare.end() - static_cast<std::ptrdiff_t>(random_.one_in(2) ? 1 : random_.any_scale(rare.size()));
            const Lit way = way_to(*chosen);
            rare.erase(chosen);
            add_parts(way, order == 0 ? 0 : 1, pass, parts);
        }
        return {.lits = std::move(parts), .parts = own};
    }

    /// The pairs of values that the operands of gates behind a signal have never had, nearest first.
    std::vector<Pairing> unseen_behind(Lit signal) {
        const std::uint32_t pass = ++pass_;
        const std::size_t most_visits = 64 * random_.any_scale(32);
        std::vector<Pairing> unseen;
        Word open{signal};
        for (std::size_t i = 0; i < std::min(open.size(), most_visits); ++i) {
            const Lit gate = Lit::of(open[i].node());
            const Aig::Node& node = aig_.node(gate);
            if (std::exchange(visited_[gate.code()], pass) == pass) continue;
            if (node.kind == Aig::Kind::latch && aig_.latches()[node.index].part_of.id != 0)
                open.push_back(aig_.latches()[node.index].next);
            if (node.kind != Aig::Kind::gate) continue;
            open.insert(open.end(), {node.left, node.right});
            const auto add = [&](Pairing pairing, std::uint32_t count) {
                const bool has_seen_each = census_.has_seen(pairing.left) && census_.has_seen(pairing.right);
                if (count == 0 && has_seen_each && !is_impossible(pairing)) unseen.push_back(pairing);
            };
            add({node.left, node.right}, census_.count(gate));
            add({node.left, !node.right}, census_.count(node.left) - census_.count(gate));
            add({!node.left, node.right}, census_.count(node.right) - census_.count(gate));
        }
        return unseen;
    }

private:
    [[nodiscard]] bool is_impossible(Pairing obstacle) const {
        const auto tries = history_.find(obstacle.name());
        return tries != history_.end() && tries->second.is_impossible;
    }

    [[nodiscard]] bool is_conjunction(Lit lit) const {
        return !lit.negated() && aig_.node(lit).kind == Aig::Kind::gate;
    }

    /// In random order for an `order` of 0, rare ones last for 2, and else rare ones mostly first.
    void add_parts(Lit conjunction, std::uint64_t order, std::uint32_t pass, Word& parts) {
        for (Word open{conjunction}; !open.empty() && parts.size() < most_parts;) {
            const Lit lit = open.back();
            open.pop_back();
            if (lit.is_constant() || std::exchange(visited_[lit.code()], pass) == pass) continue;
            if (!is_conjunction(lit)) {
                parts.push_back(lit);
                continue;
            }
            auto [first, second] = std::pair(aig_.node(lit).left, aig_.node(lit).right);
            const bool is_second_rarer = rarest_part(second) < rarest_part(first);
            if (order == 0 || random_.one_in(8) ? random_.one_in(2) : is_second_rarer != (order == 2))
                std::swap(first, second);
            open.insert(open.end(), {second, first});
        }
    }

    /// Follows the rarer operand down a conjunction.
    [[nodiscard]] std::uint32_t rarest_part(Lit lit) const {
        while (is_conjunction(lit) && !census_.has_seen(lit))
            lit = std::ranges::min({aig_.node(lit).left, aig_.node(lit).right}, {},
                                   [&](Lit part) { return census_.count(part); });
        return census_.count(lit);
    }

    /// Of two alternatives that have been true, the rarer one mostly sets a register, and the other holds it.
    Lit way_to(Lit lit) {
        const Lit part = lit;
        if (aig_.node(lit).kind == Aig::Kind::latch) lit = aig_.latches()[aig_.node(lit).index].next ^ lit.negated();
        while (lit.negated() && aig_.node(lit).kind == Aig::Kind::gate) {
            auto [rarer, other] = std::pair(!aig_.node(lit).left, !aig_.node(lit).right);
            if (census_.count(other) < census_.count(rarer)) std::swap(rarer, other);
            const bool takes_rarer = rarer != part && random_.one_in(4) != census_.has_seen(rarer);
            lit = takes_rarer || other == part ? rarer : other;
        }
        return lit;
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
    const History& history_;
    Random& random_;
    std::vector<std::uint32_t> visited_;            ///< By literal: the last pass over a conjunction that met it.
    std::vector<std::uint32_t> walked_ = visited_;  ///< The same for walks.
    std::uint32_t pass_ = 0;
};

}  // namespace

Obstacles obstacles_before(std::span<const Lit> goals, Aig& aig, const Census& census, const History& history,
                           Random& random) {
    Tracer tracer(aig, census, history, random);
    std::map<Pairing, double> weights;
    const std::size_t walks = std::min(most_walks, 4 * goals.size());
    for (std::size_t walk = 0, first = random.below(goals.size()); walk < walks; ++walk) {
        const Pairing found{tracer.before(goals[(first + (walk * goals.size() / walks)) % goals.size()])};
        if (found.left != unset && (weights.size() < most_obstacles || weights.contains(found))) ++weights[found];
    }
    const auto orders_of = [](double weight) { return static_cast<std::uint64_t>(std::sqrt(std::max(weight, 1.0))); };

    std::map<Pairing, double> behind;
    std::set<Pairing> others;
    for (const auto& [obstacle, weight] : weights) {
        for (std::uint64_t order = 0; order < orders_of(weight); ++order) {
            const auto tries = history.find(obstacle.name() + order);
            if (tries == history.end() || tries->second.runs < stuck_runs || tries->second.missing == unset) continue;
            const std::vector<Pairing> near = tracer.unseen_behind(tries->second.missing);
            for (std::size_t i = 0; i < 3 && !near.empty() && behind.size() < most_obstacles; ++i)
                behind[near[random.any_scale(near.size()) - 1]] += std::sqrt(weight) / 3;
            if (others.size() < 4 * most_obstacles) others.insert(near.begin(), near.end());
        }
    }
    weights.merge(behind);

    Obstacles obstacles;
    for (const auto& [obstacle, weight] : weights) {
        for (std::uint64_t order = 0, orders = orders_of(weight); order < orders; ++order) {
            Slope& slope = obstacles.slopes.emplace_back(tracer.slope_to(obstacle));
            slope.obstacle = aig.both(obstacle.left, obstacle.right);
            slope.weight = weight / static_cast<double>(orders);
            slope.name = obstacle.name() + order;
        }
    }
    for (const auto [left, right] : others) obstacles.others.push_back(aig.both(left, right));
    return obstacles;
}

}  // namespace hilt::fuzz
