#include "host/run/nearest/activity.hpp"

#include <algorithm>
#include <array>

#include "host/engine/graph/copier.hpp"

namespace hilt::nearest {

Activity::Activity(const Design& design, std::span<const Probe> probes) {
    const Netlist& netlist = design.netlist;
    Copier copy(netlist.aig, aig_);
    if (netlist.first_step != never) copy.bind(netlist.first_step, never);
    for (const Reset& reset : design.interface.resets)
        copy.bind(netlist.aig.inputs()[reset.offset], Lit::constant(!reset.active_high));
    for (const Probe& probe : probes)
        probes_.push_back({probe.point, copy(probe.enable), copy(probe.outcome), copy(probe.conditions)});
    copy.finish();
    Word all = netlist.aig.inputs();
    for (const Aig::Latch& latch : netlist.aig.latches()) all.push_back(latch.value);
    for (const Lit leaf : all) {
        if (copy.image(leaf) == unset || copy.image(leaf).is_constant()) continue;
        sources_.push_back(leaf);
        leaves_.push_back(copy.image(leaf));
    }
    surely_.resize(2 * std::size_t{aig_.size()});
    seen_ = surely_;
    seen_[always.code()] = 1;
}

void Activity::spread(std::span<const std::uint64_t> column, std::size_t first, std::vector<Wide>& rows) const {
    const std::size_t words = words_for(sources_.size());
    rows.resize(64 * words);
    for (std::size_t word = 0; word < words; ++word) {
        std::array<Wide, 64> square{};
        for (std::size_t lane = 0; lane < Wide::lanes && (first + lane) * words < column.size(); ++lane)
            square[lane % 64].words[lane / 64] = column[((first + lane) * words) + word];
        transpose(square);
        std::ranges::copy(square, &rows[64 * word]);
    }
}

void Activity::evaluate(std::size_t word, std::uint64_t counted) {
    for (std::size_t i = 0; i < leaves_.size(); ++i) {
        surely_[leaves_[i].code()] = counted & ones_[i].words[word];
        surely_[(!leaves_[i]).code()] = counted & ~(ones_[i].words[word] | unknown_[i].words[word]);
    }
    for (std::uint32_t i = 1; i < aig_.size(); ++i) {
        const Lit lit = Lit::of(i);
        if (const Aig::Node& node = aig_.node(lit); node.kind == Aig::Kind::gate) {
            surely_[lit.code()] = surely_[node.left.code()] & surely_[node.right.code()];
            surely_[(!lit).code()] = surely_[(!node.left).code()] | surely_[(!node.right).code()];
        }
        seen_[lit.code()] |= surely_[lit.code()];
        seen_[(!lit).code()] |= surely_[(!lit).code()];
    }
}

void Activity::take(const Prediction& prediction, const std::vector<bool>& counts) {
    for (std::size_t first = 0; first < counts.size(); first += Wide::lanes) {
        spread(prediction.outputs, first, ones_);
        spread(prediction.unknown_outputs, first, unknown_);
        Wide counted;
        for (std::size_t lane = 0; lane < std::min(Wide::lanes, counts.size() - first); ++lane)
            counted.set(lane, counts[first + lane]);
        for (std::size_t word = 0; word < counted.words.size(); ++word) {
            if (counted.words[word] != 0) evaluate(word, counted.words[word]);
        }
    }
}

Word conjuncts_of(const Aig& aig, Lit lit, std::size_t most) {
    Word all{lit};
    for (std::size_t i = 0; i < all.size() && all.size() + 2 <= most; ++i) {
        const Aig::Node& node = aig.node(all[i]);
        if (node.kind == Aig::Kind::gate && !all[i].negated()) all.insert(all.end(), {node.left, node.right});
    }
    return all;
}

}  // namespace hilt::nearest
