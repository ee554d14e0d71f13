#include "host/frontend/synthesis/controls.hpp"

#include <algorithm>
#include <map>

namespace hilt {
namespace {

/// Logic beyond these is left as it is, which can only make a race seem possible where there is none.
constexpr std::size_t most_controls = 8;
constexpr int deepest_logic = 256;

/// An asynchronous control as a disjunction.
class Alternatives {
public:
    Alternatives(const Wiring& wiring, Aig& aig, Lit load) : wiring_(wiring), aig_(aig) {
        int budget = deepest_logic;
        for (Word pending{load}; !pending.empty() && budget > 0; --budget) {
            const Lit lit = pending.back();
            pending.pop_back();
            const Aig::Node& node = aig.node(lit);
            if (node.kind == Aig::Kind::input && wiring.driver(lit) != unset) {
                pending.push_back(wiring.driver(lit) ^ lit.negated());
            } else if (node.kind == Aig::Kind::gate && lit.negated() && !wiring.bit_of(lit)) {
                pending.insert(pending.end(), {!node.left, !node.right});
            } else if (lit != never && std::ranges::count(terms_, lit) == 0) {
                terms_.push_back(lit);
            }
        }
        if (budget == 0 || terms_.size() > most_controls || std::ranges::count(terms_, always) != 0) terms_ = {load};
        images_.resize(terms_.size());
        for (std::size_t alone = 0; alone < terms_.size(); ++alone) {
            for (std::size_t i = 0; i < terms_.size(); ++i)
                images_[alone][terms_[i].node()] = Lit::constant(i == alone) ^ terms_[i].negated();
        }
    }

    std::vector<Control> controls(Lit loaded) {
        std::vector<Control> result;
        result.reserve(terms_.size());
        for (std::size_t i = 0; i < terms_.size(); ++i) result.push_back({terms_[i], image(images_[i], loaded, 0)});
        return result;
    }

private:
    using Images = std::unordered_map<std::uint32_t, Lit>;

    Lit image(Images& images, Lit lit, int depth) {
        const Lit plain = Lit::of(lit.node());
        const auto [entry, is_new] = images.try_emplace(lit.node(), plain);
        if (!is_new || lit.is_constant() || depth > deepest_logic || wiring_.bit_of(lit))
            return entry->second ^ lit.negated();
        const Aig::Node node = aig_.node(lit);
        Lit result = plain;
        if (node.kind == Aig::Kind::gate) {
            const Lit left = image(images, node.left, depth + 1);
            result = aig_.both(left, image(images, node.right, depth + 1));
        } else if (const Lit driver = wiring_.driver(lit); driver != unset) {
            if (const Lit driven = image(images, driver, depth + 1); driven != driver) result = driven;
        }
        return (images[lit.node()] = result) ^ lit.negated();
    }

    const Wiring& wiring_;
    Aig& aig_;
    Word terms_;
    std::vector<Images> images_;  ///< By term: the logic while it alone stands.
};

}  // namespace

Lit Multiplexers::replaced(Net root, Net leaf, Lit image) {
    if (root == 0 || root == 1) return builder_.net(root);
    for (std::size_t i = 0; i < cells_.cells.size() && !is_indexed_; ++i) {
        const Cell& cell = cells_.cells[i];
        if (cell.type != "$mux" && cell.type != "$bwmux") continue;
        const std::vector<Net>& outputs = cell.pins.at("Y");
        for (std::size_t bit = 0; bit < outputs.size(); ++bit) drivers_[outputs[bit]] = {&cell, bit};
    }
    is_indexed_ = true;
    images_ = std::unordered_map<Net, Lit>{{leaf, image}};
    return replaced(root, 0);
}

Lit Multiplexers::replaced(Net net, int depth) {
    if (const auto done = images_.find(net); done != images_.end()) return done->second;
    const Lit plain = images_[net] = builder_.net(net);
    const auto found = drivers_.find(net);
    if (found == drivers_.end() || depth > deepest_logic) return plain;
    const auto [cell, bit] = found->second;
    const Net first = cell->pins.at("A")[bit];
    const Net second = cell->pins.at("B")[bit];
    const Lit low = replaced(first, depth + 1);
    const Lit high = replaced(second, depth + 1);
    if (low == unset || high == unset) return images_[net] = low == unset ? high : low;
    const auto is_kept = [&](Net arm, Lit image) { return arm == unknown_net || image == builder_.net(arm); };
    if (is_kept(first, low) && is_kept(second, high)) return plain;
    const Lit select = builder_.net(cell->pins.at("S")[cell->type == "$mux" ? 0 : bit]);
    return images_[net] = builder_.aig.choose(select, high, low);
}

void find_controls(Aig& aig, Wiring& wiring) {
    std::map<Lit, Alternatives> loads;
    for (Storage& bit : wiring.storage) {
        if (!bit.can_load() || !bit.trigger) continue;
        bit.controls = bit.loaded.is_constant()
                           ? std::vector<Control>{{bit.load, bit.loaded}}
                           : loads.try_emplace(bit.load, wiring, aig, bit.load).first->second.controls(bit.loaded);
    }
}

}  // namespace hilt
