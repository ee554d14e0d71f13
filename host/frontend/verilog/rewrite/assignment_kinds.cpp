#include "host/frontend/verilog/rewrite/assignment_kinds.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

using Symbols = std::set<const ast::Symbol*>;

/// Those that an assignment to `target` writes, each with the place where it is named.
void find_written(const ast::Expression& target, std::map<const ast::Expression*, const ast::Symbol*>& names) {
    for (const ast::Expression* part : parts_of(target)) {
        if (const auto* name = root_of(*part).as_if<ast::NamedValueExpression>()) names.emplace(name, &name->symbol);
    }
}

/// Follows each path through a block, and finds the variables for which the kind of an assignment may matter.
class Flow : public Visitor<Flow> {
public:
    struct Write {
        const syntax::BinaryExpressionSyntax* written;
        Symbols variables;
    };

    /// It asks about the assignments of one kind.
    explicit Flow(bool of_non_blocking) : of_non_blocking_(of_non_blocking) {}

    void handle(const ast::ConditionalStatement& statement) {
        for (const auto& condition : statement.conditions) condition.expr->visit(*this);
        take_one_of({&statement.ifTrue, statement.ifFalse});
    }

    void handle(const ast::CaseStatement& statement) {
        statement.expr.visit(*this);
        std::vector<const ast::Statement*> arms{statement.defaultCase};
        for (const auto& item : statement.items) {
            for (const ast::Expression* label : item.expressions) label->visit(*this);
            arms.push_back(item.stmt);
        }
        take_one_of(arms);
    }

    void handle(const LoopNode auto& loop) {
        visitDefault(loop);
        visitDefault(loop);
    }

    void handle(const ast::AssignmentExpression& assignment) {
        std::map<const ast::Expression*, const ast::Symbol*> names;
        find_written(assignment.left(), names);
        Write write{assignment.syntax == nullptr ? nullptr
                                                 : assignment.syntax->as_if<syntax::BinaryExpressionSyntax>()};
        for (const auto& [name, variable] : names) {
            targets_.insert(name);
            write.variables.insert(variable);
        }
        visitDefault(assignment);
        const bool is_plain =
            !assignment.isCompound() && assignment.timingControl == nullptr && !assignment.isLValueArg();
        for (const ast::Symbol* variable : write.variables) {
            // A scheduled value wins over a later blocking one.
            if (!is_plain || (assignment.isBlocking() && scheduled_.contains(variable))) sensitive.insert(variable);
            if (assignment.isNonBlocking()) scheduled_.insert(variable);
            if (assignment.isNonBlocking()) non_blocking.insert(variable);
            if (assignment.isNonBlocking() == of_non_blocking_) pending_.insert(variable);
        }
        if (assignment.isNonBlocking() == of_non_blocking_) writes.push_back(std::move(write));
    }

    void handle(const ast::UnaryExpression& operation) {
        std::map<const ast::Expression*, const ast::Symbol*> names;
        if (ast::OpInfo::isLValue(operation.op)) find_written(operation.operand(), names);
        for (const auto& entry : names) sensitive.insert(entry.second);
        visitDefault(operation);
    }

    void handle(const ast::ValueExpressionBase& name) {
        if (!targets_.contains(&name) && pending_.contains(&name.symbol)) sensitive.insert(&name.symbol);
    }

    void handle(const ast::VariableDeclStatement& declaration) {
        if (const ast::Expression* value = declaration.symbol.getInitializer()) value->visit(*this);
    }

    /// A function may read anything, and a task may write anything too.
    void handle(const ast::CallExpression& call) {
        if (!call.isSystemCall()) sensitive.insert(pending_.begin(), pending_.end());
        calls_task = calls_task || (!call.isSystemCall() && call.type->isVoid());
        visitDefault(call);
    }

    std::vector<Write> writes;  ///< Of the kind.
    Symbols sensitive;
    Symbols non_blocking;
    bool calls_task = false;

private:
    void take_one_of(const std::vector<const ast::Statement*>& arms) {
        const Symbols pending_before = pending_;
        const Symbols scheduled_before = scheduled_;
        for (const ast::Statement* arm : arms) {
            Symbols pending = std::exchange(pending_, pending_before);
            Symbols scheduled = std::exchange(scheduled_, scheduled_before);
            if (arm != nullptr) arm->visit(*this);
            pending_.merge(pending);
            scheduled_.merge(scheduled);
        }
    }

    bool of_non_blocking_;
    std::set<const ast::Expression*> targets_;
    Symbols pending_;    ///< On some path to here, an assignment of the kind has written them.
    Symbols scheduled_;  ///< The same for a non-blocking one.
};

/// What a block reads or writes at once, itself or through calls.
struct Touched : Visitor<Touched> {
    void handle(const ast::AssignmentExpression& assignment) {
        if (assignment.isNonBlocking()) find_written(assignment.left(), scheduled);
        visitDefault(assignment);
    }

    void handle(const ast::ValueExpressionBase& name) {
        if (!scheduled.contains(&name)) variables.insert(signal_behind(name.symbol));
    }

    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        if (!call.isSystemCall() && entered.insert(std::get<0>(call.subroutine)).second)
            std::get<0>(call.subroutine)->visit(*this);
    }

    Symbols variables;
    std::map<const ast::Expression*, const ast::Symbol*> scheduled;
    std::set<const ast::Symbol*> entered;
};

bool is_initial_block(const ast::ProceduralBlockSymbol& block) {
    return block.procedureKind == ast::ProceduralBlockKind::Initial;
}

class Blocks {
public:
    Blocks(const Elaboration& design, Edits& edits) : edits_(edits) {
        const auto add = [&](const ast::Symbol& symbol) {
            const auto* block = symbol.as_if<ast::ProceduralBlockSymbol>();
            if (block == nullptr || block->isFromAssertion || design.is_debug(*block->getSyntax())) return;
            blocks_.push_back(block);
            Touched touched;
            if (is_initial_block(*block)) block->getBody().visit(touched);
            for (const ast::Symbol* variable : touched.variables) at_start_[variable].insert(block);
        };
        for_each_member(design.top().body, add);
        for (const ast::InstanceSymbol* interface : design.interfaces()) for_each_member(interface->body, add);
    }

    void unify() {
        for (const ast::ProceduralBlockSymbol* block : blocks_) unify(*block);
    }

private:
    void unify(const ast::ProceduralBlockSymbol& block) {
        const bool is_initial = is_initial_block(block);
        Flow flow(is_initial);
        block.getBody().visit(flow);
        // A scheduled value comes after all that the other initial blocks do.
        for (const ast::Symbol* variable : flow.non_blocking) {
            const auto& others = at_start_[variable];
            if (is_initial && others.size() > others.count(&block)) flow.sensitive.insert(variable);
        }
        if (flow.calls_task) return;
        const auto can_change = [&](const ast::Symbol* variable) {
            return flow.non_blocking.contains(variable) && !flow.sensitive.contains(variable);
        };
        // All writes of a variable change, or none.
        const auto stays = [&](const Flow::Write& write) {
            if (write.written != nullptr && !write.variables.empty() &&
                std::ranges::all_of(write.variables, can_change))
                return false;
            flow.sensitive.insert(write.variables.begin(), write.variables.end());
            return true;
        };
        while (std::erase_if(flow.writes, stays) != 0) {
        }
        for (const Flow::Write& write : flow.writes)
            edits_[write.written->operatorToken].instead = is_initial ? "=" : "<=";
    }

    Edits& edits_;
    std::vector<const ast::ProceduralBlockSymbol*> blocks_;
    std::map<const ast::Symbol*, std::set<const ast::Symbol*>> at_start_;  ///< The initial blocks that touch each.
};

}  // namespace

void unify_assignments(const Elaboration& design, Edits& edits) {
    Blocks(design, edits).unify();
}

}  // namespace hilt
