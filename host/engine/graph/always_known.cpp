#include "host/engine/graph/always_known.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "host/engine/graph/choice.hpp"

namespace hilt {
namespace {

/// When a node may be unknown.
struct Doubt {
    bool is_lasting = false;  ///< At any time.
    /// Otherwise only while all the literals of one of these are true. They are of nodes that are always known.
    std::vector<std::vector<Lit>> cases;

    [[nodiscard]] bool is_known() const { return !is_lasting && cases.empty(); }

    /// Adds those of an operand that matters only under `condition`.
    void add(const Doubt& operand, Lit condition = always) {
        constexpr std::size_t most_cases = 32;
        constexpr std::size_t most_literals = 12;
        for (std::vector<Lit> own : operand.cases) {
            if (std::ranges::find(own, !condition) != own.end()) continue;
            if (own.size() < most_literals && std::ranges::find(own, condition) == own.end()) own.push_back(condition);
            if (std::ranges::find(cases, own) == cases.end()) cases.push_back(std::move(own));
        }
        is_lasting = is_lasting || operand.is_lasting || cases.size() > most_cases;
        if (is_lasting) cases.clear();
    }
};

Doubt doubt_of(const Aig& aig, Lit gate, const std::vector<Doubt>& doubts) {
    Doubt doubt;
    const auto [select, if_true, if_false] = choice_at(aig, gate);
    const Aig::Node& node = aig.node(gate);
    if (doubts[select.node()].is_known()) {
        doubt.add(doubts[if_true.node()], select);
        doubt.add(doubts[if_false.node()], !select);
    } else {
        doubt.add(doubts[node.left.node()], doubts[node.right.node()].is_known() ? node.right : always);
        doubt.add(doubts[node.right.node()]);
    }
    return doubt;
}

/// Takes every latch for known until its next value shows otherwise.
std::vector<Doubt> find_doubts(const Aig& aig, std::size_t known_inputs, std::span<const Lit> unknown_at_first) {
    std::vector<Doubt> doubts(aig.size());
    for (const Lit input : std::span(aig.inputs()).subspan(known_inputs)) doubts[input.node()].cases = {{always}};
    for (const Lit latch : unknown_at_first) doubts[latch.node()].is_lasting = true;
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (std::uint32_t i = 1; i < aig.size(); ++i) {
            if (aig.node(Lit::of(i)).kind == Aig::Kind::gate && !doubts[i].is_lasting)
                doubts[i] = doubt_of(aig, Lit::of(i), doubts);
        }
        for (const Aig::Latch& latch : aig.latches()) {
            if (doubts[latch.next.node()].is_known()) continue;
            has_changed = !std::exchange(doubts[latch.value.node()].is_lasting, true) || has_changed;
        }
    }
    return doubts;
}

}  // namespace

// What is known keeps its value whatever stands in for an unknown input, at each place. So a multiplexer that has one
// on one side can be its other side.
std::vector<Lit> always_known(Aig& aig, std::size_t known_inputs, std::span<const Lit> unknown_at_first) {
    const std::vector<Doubt> doubts = find_doubts(aig, known_inputs, unknown_at_first);
    std::vector<Lit> images(doubts.size(), unset);
    const auto is_free = [&](Lit lit) { return images[lit.node()] == unset; };
    const auto image = [&](Lit lit) { return is_free(lit) ? never : images[lit.node()] ^ lit.negated(); };
    for (std::uint32_t i = 0; i < doubts.size(); ++i) {
        if (aig.node(Lit::of(i)).kind != Aig::Kind::gate) {
            if (doubts[i].is_known()) images[i] = Lit::of(i);
        } else if (!doubts[i].is_lasting) {
            const auto [select, if_true, if_false] = choice_at(aig, Lit::of(i));
            images[i] = is_free(if_true) || is_free(if_false)
                            ? image(is_free(if_true) ? if_false : if_true)
                            : aig.choose(image(select), image(if_true), image(if_false));
        }
    }
    for (std::size_t i = 0; i < doubts.size(); ++i) {
        if (!doubts[i].is_known()) images[i] = unset;
    }
    return images;
}

}  // namespace hilt
