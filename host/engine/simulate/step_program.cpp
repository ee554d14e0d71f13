#include "host/engine/simulate/step_program.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <ranges>
#include <utility>

#include "host/engine/graph/choice.hpp"

namespace hilt {
namespace {

/// Nested `if` statements test again what the enclosing one has settled.
Choice choice_of(const Aig& aig, Lit gate) {
    Choice choice = choice_at(aig, gate);
    for (const bool value : {false, true}) {
        Lit& taken = choice[value ? 1 : 2];
        while (aig.node(taken).kind == Aig::Kind::gate) {
            const Choice inner = choice_at(aig, taken);
            if (inner[0].node() != choice[0].node()) break;
            taken = inner[(inner[0] == choice[0]) == value ? 1 : 2];
        }
    }
    return choice;
}

/// Most multiplexers would wait for the one before. Those of one level are independent, so the processor overlaps them.
/// Sorting only within windows keeps operands in its cache. `levels` has, by slot, the least for a reader and a writer.
void sort_by_level(std::span<StepProgram::Mux> muxes, std::vector<std::array<std::uint32_t, 2>>& levels,
                   std::uint32_t& highest) {
    std::vector<std::pair<std::uint32_t, StepProgram::Mux>> sorted;
    const std::uint32_t floor = ++highest;
    for (const StepProgram::Mux& mux : muxes) {
        const std::uint32_t level = std::max(
            {floor, levels[mux.select][0], levels[mux.if_true][0], levels[mux.if_false][0], levels[mux.result][1]});
        for (const std::uint32_t slot : {mux.select, mux.if_true, mux.if_false})
            levels[slot][1] = std::max(levels[slot][1], level);
        levels[mux.result] = {level + 1, level};
        highest = std::max(highest, level);
        sorted.emplace_back(level, mux);
    }
    std::ranges::stable_sort(sorted, {}, [](const auto& entry) { return entry.first; });
    std::ranges::transform(sorted, muxes.begin(), [](const auto& entry) { return entry.second; });
}

/// A gate that has one reader is worked out with that, so the graph falls into trees. Only a branch can be skipped.
class Compiler {
public:
    Compiler(const Aig& aig, StepProgram& program) : aig_(aig), program_(program), nodes_(aig.size()) {}

    void compile(std::span<const Lit> roots, std::uint32_t words) {
        std::vector<Aig::Latch> latches;
        latches.reserve(program_.latches.size());
        for (const std::uint32_t index : program_.latches) latches.push_back(aig_.latches()[index]);
        measure(roots, latches);
        runs_ = &program_.settle;
        runs_->emplace_back();
        for (const Lit root : roots) add_shared({root});
        runs_ = &program_.advance;
        runs_->emplace_back();
        // A deep cone is likely to read other latches, which can be overwritten in place once that is done.
        std::ranges::stable_sort(latches, std::greater{}, [&](const Aig::Latch& latch) {
            return std::pair(nodes_[latch.next.node()].depth, enable_of(latch));
        });
        for (auto first = latches.begin(), end = first; first != latches.end(); first = end) {
            const Lit enable = enable_of(*first);
            end = std::find_if(first + 1, latches.end(), [&](const auto& next) { return enable_of(next) != enable; });
            add_register({first, end}, enable);
        }
        runs_->back().muxes.insert(runs_->back().muxes.end(), late_loads_.begin(), late_loads_.end());
        for (auto* runs : {&program_.settle, &program_.advance}) finish(*runs, words);
    }

private:
    struct Node {
        std::uint32_t uses = 0;  ///< That are still to come.
        std::uint32_t depth = 0;
        std::uint32_t branch = 0;  ///< The multiplexers from here to the leaves, or 0 if it is no tree's inner node.
    };
    /// The lanes whose values matter, and the size of the branch that was last guarded.
    struct Need {
        Lit lanes = always;  ///< A place.
        std::uint32_t size = ~std::uint32_t{0};
    };
    /// A guard costs some five multiplexers, and far more if the processor mispredicts it.
    static constexpr std::uint32_t least_branch = 24;
    static constexpr std::uint32_t least_register = 8;
    static constexpr std::uint32_t window = 256;

    [[nodiscard]] bool is_gate(Lit lit) const { return aig_.node(lit).kind == Aig::Kind::gate; }
    [[nodiscard]] std::uint32_t branch(Lit lit) const { return nodes_[lit.node()].branch; }
    [[nodiscard]] Choice choice_for(Lit lit) const {
        return branch(lit) != 0 ? choice_of(aig_, lit) : Choice{never, never, lit};
    }
    /// What must be true for the latch to change.
    [[nodiscard]] Lit enable_of(const Aig::Latch& latch) const {
        const auto [select, if_true, if_false] = choice_for(latch.next);
        return if_false == latch.value ? select : if_true == latch.value ? !select : always;
    }

    void measure(std::span<const Lit> roots, std::span<const Aig::Latch> latches) {
        // Recursion follows a tree, so none may be too large.
        constexpr std::uint32_t largest = 4096;
        for (const Lit root : roots) nodes_[root.node()].uses += is_gate(root) ? 2 : 0;
        for (const Aig::Latch& latch : latches) ++nodes_[latch.next.node()].uses;
        std::vector<std::pair<std::uint32_t, Choice>> gates;
        for (std::uint32_t i = aig_.size(); i-- > 1;) {
            if (nodes_[i].uses == 0 || !is_gate(Lit::of(i))) continue;
            for (const Lit operand : gates.emplace_back(i, choice_of(aig_, Lit::of(i))).second)
                ++nodes_[operand.node()].uses;
        }
        for (const auto& [i, choice] : gates | std::views::reverse) {
            Node& node = nodes_[i];
            node.branch = 1;
            for (const Lit operand : choice) {
                node.depth = std::max(node.depth, nodes_[operand.node()].depth + 1);
                node.branch += branch(operand);
            }
            if (node.uses != 1 || node.branch > largest) node.branch = 0;
        }
    }

    /// Lists the leaves of a tree that have no slot yet.
    void find_missing(const Choice& choice, std::vector<Lit>& missing) const {
        for (const Lit operand : choice | std::views::reverse) {
            if (branch(operand) != 0) {
                find_missing(choice_of(aig_, operand), missing);
            } else if (is_gate(operand) && program_.slot_of[operand.node()] == 0) {
                missing.push_back(operand);
            }
        }
    }

    /// Adds the trees of these, and those that they read.
    void add_shared(std::vector<Lit> open) {
        while (!open.empty()) {
            const Lit lit = Lit::of(open.back().node());
            if (is_gate(lit) && program_.slot_of[lit.node()] == 0) {
                const std::size_t before = open.size();
                find_missing(choice_of(aig_, lit), open);
                if (open.size() != before) continue;
                add_tree(lit, {});
            }
            open.pop_back();
        }
    }

    void add_tree(Lit gate, Need need) {
        StepProgram::Mux& mux = add_choice(choice_of(aig_, Lit::of(gate.node())), need);
        mux.result = program_.slot_of[gate.node()] = take_slot();
    }

    /// The caller says where the multiplexer puts its result.
    StepProgram::Mux& add_choice(Choice choice, Need need) {
        auto& [select, if_true, if_false] = choice;
        if (if_false.is_constant() && branch(select) > branch(if_true))
            choice = {if_true ^ if_false.negated(), select ^ if_false.negated(), if_false};
        if (branch(select) != 0) add_tree(select, need);
        for (const bool value : {true, false}) {
            const Lit taken = value ? if_true : if_false;
            // In a chain, most links get no guard of their own.
            if (branch(taken) >= least_branch && branch(taken) <= need.size / 4 * 3) {
                guard(select.is(value), need.lanes, [&](Lit lanes) { add_tree(taken, {lanes, branch(taken)}); });
            } else if (branch(taken) != 0) {
                add_tree(taken, need);
            }
        }
        for (const Lit operand : choice) {
            if (--nodes_[operand.node()].uses == 0 && is_gate(operand))
                free_.push_back(program_.slot_of[operand.node()]);
        }
        return emit(program_.place(select), program_.place(if_true), program_.place(if_false));
    }

    /// What `add` adds is skipped unless `condition` is true in one of the lanes.
    template <typename Add>
    void guard(Lit condition, Lit lanes, const Add& add) {
        const bool needs_slot = lanes != always || condition.negated();
        const std::uint32_t slot = needs_slot ? take_slot() : program_.slot_of[condition.node()];
        if (needs_slot) emit(program_.place(condition), lanes, never).result = slot;
        const std::size_t before = runs_->size() - 1;
        runs_->emplace_back();
        add(Lit::of(slot));
        (*runs_)[before].guard = slot;
        (*runs_)[before].skips = static_cast<std::uint32_t>(runs_->size() - 1 - before);
        runs_->emplace_back();
        if (needs_slot) free_.push_back(slot);
    }

    /// Latches with one enable.
    void add_register(std::span<const Aig::Latch> latches, Lit enable) {
        std::vector<const Aig::Latch*> in_place;
        std::uint32_t size = 0;
        for (const Aig::Latch& latch : latches) {
            std::vector<Lit> missing;
            find_missing(choice_for(latch.next), missing);
            add_shared(std::move(missing));
            if (enable.is_constant() || branch(enable) != 0 || nodes_[latch.value.node()].uses != 1) {
                add_load(latch);
            } else {
                in_place.push_back(&latch);
                size += branch(latch.next);
            }
        }
        const auto add_all = [&](Lit /*lanes*/) {
            for (const Aig::Latch* latch : in_place) add_load(*latch);
        };
        size >= least_register ? guard(enable, always, add_all) : add_all(always);
    }

    void add_load(const Aig::Latch& latch) {
        StepProgram::Mux& mux = add_choice(choice_for(latch.next), {});
        mux.result = program_.slot_of[latch.value.node()];
        if (nodes_[latch.value.node()].uses == 0) return;
        late_loads_.push_back({.result = mux.result, .if_false = take_slot()});
        mux.result = late_loads_.back().if_false;
    }

    /// Takes places.
    StepProgram::Mux& emit(Lit select, Lit if_true, Lit if_false) {
        if (select.negated()) std::swap(if_true, if_false);
        return runs_->back().muxes.emplace_back(StepProgram::Mux{0, select.node(), if_true.node(), if_false.node(),
                                                                 if_true.negated() ? -1 : 0,
                                                                 if_false.negated() ? -1 : 0});
    }

    /// A slot rests for a while, so that its last reader does not hold up its next writer.
    std::uint32_t take_slot() {
        if (free_.size() < window / 4) return program_.slots++;
        const std::uint32_t slot = free_.front();
        free_.pop_front();
        return slot;
    }

    void finish(std::vector<StepProgram::Run>& runs, std::uint32_t words) {
        std::vector<std::array<std::uint32_t, 2>> levels(program_.slots);
        std::uint32_t highest = 0;
        for (auto& [muxes, guard, skips] : runs) {
            program_.muxes += muxes.size();
            for (std::size_t first = 0; first < muxes.size(); first += window)
                sort_by_level(std::span(muxes).subspan(first, std::min<std::size_t>(window, muxes.size() - first)),
                              levels, highest);
            for (StepProgram::Mux& mux : muxes) {
                for (std::uint32_t* slot : {&mux.result, &mux.select, &mux.if_true, &mux.if_false}) *slot *= words;
            }
            guard *= words;
        }
    }

    const Aig& aig_;
    StepProgram& program_;
    std::vector<Node> nodes_;
    std::vector<StepProgram::Run>* runs_ = nullptr;
    std::vector<StepProgram::Mux> late_loads_;  ///< Of the latches that had readers left.
    std::deque<std::uint32_t> free_;
};

}  // namespace

StepProgram::StepProgram(const Aig& aig, std::span<const Lit> roots, std::uint32_t words)
    : cone(aig.cone(roots)), slot_of(aig.size()), slots(1) {
    for (const Lit input : aig.inputs()) slot_of[input.node()] = slots++;
    first_latch = slots;
    for (const Aig::Latch& latch : aig.latches()) {
        if (!cone[latch.value.node()]) continue;
        slot_of[latch.value.node()] = slots++;
        latches.push_back(aig.node(latch.value).index);
    }
    Compiler(aig, *this).compile(roots, words);
}

}  // namespace hilt
