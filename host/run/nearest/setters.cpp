#include "host/run/nearest/setters.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/engine/graph/random.hpp"

namespace hilt::nearest {
namespace {

/// In nodes.
constexpr std::uint64_t most_tried = 40'000'000;
/// Of 64. Fewer may be the luck of a branch that loads any data.
constexpr int fewest_loads = 4;

}  // namespace

Setters::Setters(const Activity& activity, std::vector<Turn> turns)
    : activity_(activity),
      aig_(activity.aig()),
      turns_(std::move(turns)),
      values_(aig_.size()),
      is_forced_(aig_.size()) {}

Word Setters::bits_of(Lit lit) const {
    constexpr std::size_t most_conjuncts = 128;
    Word bits = conjuncts_of(aig_, lit, most_conjuncts);
    if (bits.size() + 2 > most_conjuncts) return {};
    std::erase_if(bits, [&](Lit each) { return aig_.node(each).kind == Aig::Kind::gate && !each.negated(); });
    const auto register_of = [&](Lit bit) {
        const Aig::Node& node = aig_.node(bit);
        return node.kind == Aig::Kind::latch ? aig_.latches()[node.index].part_of.id : 0;
    };
    const std::uint32_t id = register_of(bits.front());
    const bool is_one_register = id != 0 && std::ranges::all_of(bits, [&](Lit bit) { return register_of(bit) == id; });
    return is_one_register && bits.size() > 1 ? bits : Word();
}

std::uint64_t Setters::loads(const Word& bits, const Word& forced) {
    const auto value = [&](Lit lit) { return lit.negated() ? ~values_[lit.node()] : values_[lit.node()]; };
    for (const Lit lit : forced) {
        if (lit.is_constant()) continue;
        is_forced_[lit.node()] = true;
        values_[lit.node()] = lit.negated() ? 0 : ~std::uint64_t{0};
    }
    for (const std::uint32_t index : cone_) {
        if (is_forced_[index]) continue;
        const Aig::Node& node = aig_.node(Lit::of(index));
        values_[index] = node.kind == Aig::Kind::gate ? value(node.left) & value(node.right) : scrambled(index);
    }
    for (const Lit lit : forced) is_forced_[lit.node()] = false;
    work_ += cone_.size();
    std::uint64_t now = ~std::uint64_t{0};
    std::uint64_t then = now;
    for (const Lit bit : bits) {
        now &= value(bit);
        then &= value(next(bit));
    }
    return then & ~now;
}

std::vector<Branch> Setters::find(const Word& bits) {
    Word roots = bits;
    for (const Lit bit : bits) roots.push_back(next(bit));
    const std::vector<bool> is_read = aig_.cone(roots, Aig::Reach::one_step);
    cone_.clear();
    for (std::uint32_t index = 1; index < aig_.size(); ++index) {
        if (is_read[index]) cone_.push_back(index);
    }
    work_ += aig_.size() + turns_.size();

    std::vector<Branch> branches;
    const std::uint64_t by_itself = loads(bits, {});
    for (const auto& [branch, enable, outcome] : turns_) {
        const bool is_arm = outcome.is_constant();
        if (work_ > most_tried || enable == never || outcome == never || (!is_arm && !is_read[outcome.node()]))
            continue;
        Word forced = conjuncts_of(aig_, enable);
        work_ += forced.size();
        const auto selects = [&](Lit lit) { return is_read[lit.node()] && activity_.is_missing(lit); };
        if (is_arm && std::ranges::none_of(forced, selects)) continue;
        std::ranges::copy(conjuncts_of(aig_, outcome), std::back_inserter(forced));
        const std::uint64_t if_taken = loads(bits, forced);
        if (std::popcount(if_taken) < fewest_loads) continue;
        forced.push_back(!outcome);
        if (std::popcount(if_taken & ~(is_arm ? by_itself : loads(bits, forced))) >= fewest_loads)
            branches.push_back(branch);
    }
    return branches;
}

const std::vector<Branch>& Setters::of(Lit lit) {
    const auto [entry, is_new] = found_.try_emplace(lit);
    if (!is_new || work_ > most_tried) return entry->second;
    if (const Word bits = bits_of(lit); !bits.empty()) entry->second = find(bits);
    return entry->second;
}

}  // namespace hilt::nearest
