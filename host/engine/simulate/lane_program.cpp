#include "host/engine/simulate/lane_program.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>

namespace hilt {
namespace {

/// The select, and the values for true and for false.
using Choice = std::array<Lit, 3>;

Choice plain_choice(const Aig& aig, Lit gate) {
    const Aig::Node& node = aig.node(gate);
    const Aig::Node& left = aig.node(node.left);
    const Aig::Node& right = aig.node(node.right);
    if (node.left.negated() && node.right.negated() && left.kind == Aig::Kind::gate && right.kind == Aig::Kind::gate) {
        for (const auto& [select, taken] : {std::pair(left.left, left.right), std::pair(left.right, left.left)}) {
            if (right.left == !select) return {select, taken ^ !gate.negated(), right.right ^ !gate.negated()};
            if (right.right == !select) return {select, taken ^ !gate.negated(), right.left ^ !gate.negated()};
        }
    }
    return {node.left, node.right ^ gate.negated(), Lit::constant(gate.negated())};
}

/// Nested `if` statements test again what the enclosing one has settled.
Choice choice_of(const Aig& aig, Lit gate) {
    Choice choice = plain_choice(aig, gate);
    for (const bool value : {false, true}) {
        Lit& taken = choice[value ? 1 : 2];
        while (aig.node(taken).kind == Aig::Kind::gate) {
            const Choice inner = plain_choice(aig, taken);
            if (inner[0].node() != choice[0].node()) break;
            taken = inner[(inner[0] == choice[0]) == value ? 1 : 2];
        }
    }
    return choice;
}

class Compiler {
public:
    Compiler(const Aig& aig, LaneProgram& program)
        : aig_(aig), program_(program), slots_(aig.size(), no_slot), uses_(aig.size()), depths_(aig.size()) {}

    void compile(std::size_t input_width, std::span<const Lit> roots) {
        std::vector<Aig::Latch> latches = count_uses(roots);
        // A deep cone is likely to read other latches, which can be overwritten in place once that is done.
        std::ranges::stable_sort(latches, std::greater{},
                                 [&](const Aig::Latch& latch) { return depths_[latch.next.node()]; });
        slots_[0] = program_.slots++;
        for (const Lit input : std::span(aig_.inputs()).first(input_width)) slots_[input.node()] = program_.slots++;
        program_.first_latch = program_.slots;
        for (const Aig::Latch& latch : latches) {
            slots_[latch.value.node()] = program_.slots++;
            program_.latches.push_back(latch.value);
            program_.initial.push_back(latch.initial);
        }
        program_.first_root = program_.slots;
        program_.slots += static_cast<std::uint32_t>(roots.size());

        for (std::uint32_t i = 0; i < roots.size(); ++i) last_mux(roots[i]).result = program_.first_root + i;
        std::vector<LaneProgram::Mux> loads;
        for (const Aig::Latch& latch : latches) {
            LaneProgram::Mux& mux = last_mux(latch.next);
            mux.result = slots_[latch.value.node()];
            if (uses_[latch.value.node()] == 0) continue;
            loads.push_back({.result = mux.result, .if_false = take_slot()});
            mux.result = loads.back().if_false;
        }
        program_.muxes.insert(program_.muxes.end(), loads.begin(), loads.end());
    }

private:
    static constexpr std::uint32_t no_slot = ~std::uint32_t{0};

    [[nodiscard]] bool is_gate(Lit lit) const { return aig_.node(lit).kind == Aig::Kind::gate; }

    /// Returns the latches that the roots depend on.
    std::vector<Aig::Latch> count_uses(std::span<const Lit> roots) {
        std::vector<Aig::Latch> latches;
        for (std::vector<Lit> open(roots.begin(), roots.end()); !open.empty();) {
            const Lit lit = open.back();
            open.pop_back();
            if (uses_[lit.node()]++ != 0) continue;
            if (is_gate(lit)) std::ranges::copy(choice_of(aig_, lit), std::back_inserter(open));
            if (aig_.node(lit).kind == Aig::Kind::latch)
                open.push_back(latches.emplace_back(aig_.latches()[aig_.node(lit).index]).next);
        }
        for (std::uint32_t i = 1; i < aig_.size(); ++i) {
            const Aig::Node& node = aig_.node(Lit::of(i));
            if (is_gate(Lit::of(i))) depths_[i] = 1 + std::max(depths_[node.left.node()], depths_[node.right.node()]);
        }
        return latches;
    }

    /// Adds what works out a literal. The caller says where the last multiplexer puts it.
    LaneProgram::Mux& last_mux(Lit lit) {
        const bool is_own = is_gate(lit) && slots_[lit.node()] == no_slot && uses_[lit.node()] == 1;
        const Choice choice = is_own ? choice_of(aig_, lit) : Choice{never, never, lit};
        for (const Lit operand : choice) add_cone(operand);
        return add(choice);
    }

    void add_cone(Lit root) {
        for (std::vector<Lit> open{root}; !open.empty();) {
            const Lit lit = Lit::of(open.back().node());
            if (slots_[lit.node()] != no_slot) {
                open.pop_back();
                continue;
            }
            if (!is_gate(lit)) throw std::logic_error("a simulated signal depends on an unknown input");
            const Choice choice = choice_of(aig_, lit);
            const auto* missing = std::ranges::find(choice, no_slot, [&](Lit each) { return slots_[each.node()]; });
            if (missing != choice.end()) {
                open.push_back(*missing);
                continue;
            }
            LaneProgram::Mux& mux = add(choice);
            mux.result = slots_[lit.node()] = take_slot();
        }
    }

    LaneProgram::Mux& add(Choice choice) {
        auto& [select, if_true, if_false] = choice;
        if (select.negated()) std::swap(if_true, if_false);
        for (const Lit operand : choice) {
            if (!operand.is_constant() && --uses_[operand.node()] == 0 && is_gate(operand))
                free_.push_back(slots_[operand.node()]);
        }
        return program_.muxes.emplace_back(LaneProgram::Mux{0, slots_[select.node()], slots_[if_true.node()],
                                                            slots_[if_false.node()], if_true.negated() ? -1 : 0,
                                                            if_false.negated() ? -1 : 0});
    }

    std::uint32_t take_slot() {
        if (free_.empty()) return program_.slots++;
        const std::uint32_t slot = free_.back();
        free_.pop_back();
        return slot;
    }

    const Aig& aig_;
    LaneProgram& program_;
    std::vector<std::uint32_t> slots_;  ///< By node, like the next two.
    std::vector<std::uint32_t> uses_;   ///< That are still to come.
    std::vector<std::uint32_t> depths_;
    std::vector<std::uint32_t> free_;
};

}  // namespace

LaneProgram::LaneProgram(const Aig& aig, std::size_t input_width, std::span<const Lit> roots) {
    Compiler(aig, *this).compile(input_width, roots);
}

}  // namespace hilt
