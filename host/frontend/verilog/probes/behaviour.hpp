#pragma once

// Finds the decisions and case arms in expressions, statements and subroutines, and probes them.

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <slang/ast/Expression.h>
#include <slang/ast/Statement.h>

#include "host/frontend/verilog/elaborate/asynchronous.hpp"
#include "host/frontend/verilog/probes/fault_hooks.hpp"
#include "host/frontend/verilog/stamps/stamps.hpp"

namespace slang::ast {
class CaseStatement;
class ConditionalExpression;
class ConditionalStatement;
}  // namespace slang::ast

namespace hilt {

/// The declarations of the subroutines that hardware calls with arguments that vary. A subroutine that only ever gets
/// constants belongs to elaboration, like a parameter's value.
using LiveSubroutines = std::set<const syntax::SyntaxNode*>;

class Behaviour {
public:
    Behaviour(const Elaboration& design, Probes& probes, Edits& edits, LiveSubroutines& live)
        : design_(design), probes_(probes), edits_(edits), live_(live), asynchronous_(asynchronous_blocks(design)) {}

    /// From now on, decisions get hooks for faults, and with `assignments` those do too.
    void hook_with(FaultHooks& hooks, bool assignments) {
        hooks_ = &hooks;
        hooks_assignments_ = assignments;
    }
    /// What Context::fault is in a module.
    [[nodiscard]] std::string fault_input() const { return hooks_ != nullptr ? fault_in_module : ""; }

    // fault_sites.cpp
    /// `target` is Verilog for what `value` is assigned to.
    void hook_assignment(const syntax::SyntaxNode& whole, const std::string& target, const ast::Expression& value,
                         const ast::Type& type, const Context& context);

    /// Says which region a scope is. Subroutines take theirs from the scope that declares them.
    void enter(const ast::Scope& scope, const Region& region) { regions_[&scope] = &region; }

    /// By the ids that Probes::add() gave.
    [[nodiscard]] const std::map<PointId, PointOrigin>& origins() const { return origins_; }

    // statements.cpp
    void process(const ast::ProceduralBlockSymbol& block, const Region& region);

    // expressions.cpp
    /// Probe statements for an expression that is evaluated as a whole, such as an assignment or a port connection.
    std::string root(const ast::Expression& expression, Context context);
    /// Lists the logic in an expression as skipped.
    void skip(const ast::Expression& expression, const Context& context, const std::string& reason);

    // subroutines.cpp
    /// Completes the points in subroutines, and adds the probed twins of those that need one.
    void finish();

private:
    struct Subroutine {
        std::vector<PointId> points;
        std::set<const ast::SubroutineSymbol*> callees;
        std::set<std::optional<Branch>> call_sites;  ///< The branch that encloses each.
        Edits renames;
        bool has_probes = false;
        bool twin_is_called = false;
        std::string blind_spot;
    };

    /// A decision as it stands in the source.
    struct Written {
        const syntax::SyntaxNode* whole = nullptr;
        bool is_compound = false;  ///< It is all of an assignment such as `x |= y`.
        std::vector<const syntax::SyntaxNode*> conditions;
        std::vector<std::string> truths;  ///< One bit of Verilog for each.
    };

    // fault_sites.cpp
    void hook_decision(const Written& decision, const Point& point, const Probes::Key& key, const Context& context);
    void hook_reset(const syntax::SyntaxNode& test, const std::function<std::string()>& flip, const Context& context);

    // statements.cpp
    void statement(const ast::Statement& node, Context context);
    void with_controls(const ast::Statement& node, Context context);
    void conditional(const ast::ConditionalStatement& node, const Context& context);
    [[nodiscard]] Context in_arm(Context context, const syntax::SyntaxNode& predicate, bool outcome) const;
    void selection(const ast::CaseStatement& node, const Context& context);
    void loop(const ast::Statement& node, const Context& context);
    void declaration(const ast::Statement& node, Context context);

    // expressions.cpp
    std::string expression(const ast::Expression& node, const Context& context);
    std::string choice(const ast::ConditionalExpression& node, const Context& context);
    std::string vector_logic(const ast::Expression& node, const Context& context);
    /// Nothing if the decision had to be skipped.
    std::optional<Probes::Added> decision(const ast::Expression& node, PointKind kind, const Context& context);
    std::string inside_conditions(const ast::Expression& node, const Context& context);
    Probes::Added add(const Context& context, const syntax::SyntaxNode& node, Point point, const std::string& bits);

    // subroutines.cpp
    /// With `in_place` the call itself is sent to the probed twin. Otherwise the returned statements call the twin.
    std::string call(const ast::CallExpression& node, const Context& context, bool in_place);
    void unwatched_call(const ast::CallExpression& node, const Context& context, const std::string& reason);
    Subroutine* callee(const ast::CallExpression& node, const Context& context);
    void find_calls_without_faults(const syntax::SyntaxNode& node, std::string_view inside);
    void spread_blind_spot(const Subroutine& subroutine);

    const Elaboration& design_;
    Probes& probes_;
    Edits& edits_;
    LiveSubroutines& live_;
    AsynchronousBlocks asynchronous_;
    FaultHooks* hooks_ = nullptr;
    bool hooks_assignments_ = false;
    const ast::ProceduralBlockSymbol* block_ = nullptr;  ///< The one that is being walked.
    int reset_wires_ = 0;
    std::map<PointId, PointOrigin> origins_;
    std::map<const ast::Scope*, const Region*> regions_;
    std::map<const ast::SubroutineSymbol*, Subroutine> subroutines_;
    std::vector<const ast::SubroutineSymbol*> call_order_;
};

}  // namespace hilt
