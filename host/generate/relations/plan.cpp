#include "host/generate/relations/plan.hpp"

#include <algorithm>
#include <bit>

namespace hilt::relations {
namespace {

void split(const Expression& expression, std::vector<const Expression*>& conjuncts) {
    if (expression.op != Op::conjunction) {
        conjuncts.push_back(&expression);
        return;
    }
    for (const Expression& operand : expression.operands) split(operand, conjuncts);
}

void add_all(const Type& type, bool in_every_item, Footprint& footprint) {
    if (type.is_collection()) {
        footprint.has_length = true;
        add_all(*type.item, true, footprint);
    }
    if (type.of == nullptr) return;
    for (const Property& property : type.of->properties) {
        footprint.named.insert(&property);
        if (in_every_item) footprint.everywhere.insert(&property);
        add_all(property.type, in_every_item, footprint);
    }
}

/// Adds what `expression` reads of the `slots`.
void trace(const Expression& expression, Slots slots, bool in_every_item, Footprint& footprint) {
    if ((expression.reads & slots) == 0) return;
    const Op op = expression.op;
    if (op == Op::call) trace(*expression.definition, slot_bit(0), in_every_item, footprint);
    if (op == Op::property) {
        const Property* property = &expression.operands[0].type.of->properties[expression.index];
        footprint.named.insert(property);
        if (in_every_item) footprint.everywhere.insert(property);
    }
    for (const Expression& operand : expression.operands) {
        const bool is_first = &operand == expression.operands.data();
        const bool is_body = iterates(op) && !is_first;
        const bool of_items = is_body && (expression.operands[0].reads & slots) != 0;
        trace(operand, of_items ? slots | slot_bit(expression.index) : slots, in_every_item || of_items, footprint);
        if ((operand.reads & slots) == 0) continue;
        const bool picks_one = op == Op::first || op == Op::last || op == Op::get;
        if (operand.type.is_collection() && !picks_one) footprint.has_length = true;
        if (op == Op::equals || op == Op::differs || (op >= Op::count && op <= Op::excludes_all))
            add_all(operand.type, in_every_item, footprint);
    }
}

}  // namespace

Footprint judged_by(const Relation& relation) {
    Footprint footprint;
    trace(relation.expectation, ~Slots{0}, false, footprint);
    return footprint;
}

std::vector<Stage> plan(const Relation& relation) {
    const std::vector<Variable>& variables = relation.variables;
    std::vector<Stage> stages(variables.size());
    std::vector<Slots> linked(variables.size());
    std::vector<const Expression*> conjuncts;
    split(relation.precondition, conjuncts);
    for (const Expression* conjunct : conjuncts) {
        Slots reads = conjunct->reads & (slot_bit(variables.size()) - 1);
        std::size_t turn = reads == 0 ? 0 : static_cast<std::size_t>(std::bit_width(reads)) - 1;
        for (std::size_t run = 0; run < relation.runs.size(); ++run) {
            if ((conjunct->reads & slot_bit(variables.size() + run)) == 0) continue;
            turn = std::max(turn, std::ranges::max(relation.runs[run]) + 1);
            for (const std::size_t variable : relation.runs[run]) reads |= slot_bit(variable);
        }
        if (turn == stages.size()) continue;
        stages[turn].conditions.push_back(conjunct);
        if ((reads & slot_bit(turn)) != 0) linked[turn] |= reads;
    }
    for (std::size_t turn = 0; turn < stages.size(); ++turn) {
        Stage& stage = stages[turn];
        trace(relation.precondition, slot_bit(turn), false, stage.footprint);
        if (stage.footprint.named.empty()) continue;
        // The first variable of its class that a condition ties it to, or else the first of all.
        for (const Slots among : {linked[turn], ~Slots{0}}) {
            for (std::size_t earlier = 0; earlier < turn && !stage.source; ++earlier) {
                if (variables[earlier].input == variables[turn].input && (among & slot_bit(earlier)) != 0)
                    stage.source = earlier;
            }
        }
    }
    return stages;
}

}  // namespace hilt::relations
