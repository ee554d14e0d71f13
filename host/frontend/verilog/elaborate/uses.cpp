#include "host/frontend/verilog/elaborate/uses.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>
#include <slang/ast/EvalContext.h>
#include <slang/ast/ValuePath.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

using ast::SymbolKind;

bool needs_simulator(std::string_view name) {
    constexpr std::array<std::string_view, 17> beginnings{
        "$time",   "$stime",  "$realtime", "$random", "$urandom", "$dist_",     "$f",        "$sformat", "$swrite",
        "$sscanf", "$ungetc", "$rewind",   "$test$",  "$value$",  "$isunknown", "$writemem", "$system"};
    return name != "$floor" && name != "$fell" && name != "$sformatf" &&
           std::ranges::any_of(beginnings, [&](std::string_view beginning) { return name.starts_with(beginning); });
}

bool lets_time_pass(const ast::Statement& statement, bool in_initial) {
    using enum ast::StatementKind;
    if (const auto* timed = statement.as_if<ast::TimedStatement>())
        return timed->timing.kind != ast::TimingControlKind::Delay;
    if (const auto* block = statement.as_if<ast::BlockStatement>())
        return block->blockKind != ast::StatementBlockKind::Sequential;
    return statement.kind == Wait || statement.kind == WaitFork || (in_initial && statement.kind == ForeverLoop);
}

class UseWalk : public Visitor<UseWalk> {
public:
    explicit UseWalk(const Elaboration& design) : design_(design) {}

    void scope(const ast::Scope& members) {
        for_each_member(members, [this](const ast::Symbol& symbol) { member(symbol); });
    }

    void note_write(const ast::Expression& target) {
        for (const ast::ValueSymbol* signal : signals_in(target)) write(signal);
    }

    template <std::derived_from<ast::Statement> Node>
    void handle(const Node& statement) {
        if (statement.syntax != nullptr && is_simulation_only(*statement.syntax)) return;
        if (!is_dead_ && lets_time_pass(statement, in_initial_)) uses[open_.front()].waits = true;
        if constexpr (std::is_same_v<Node, ast::VariableDeclStatement>) {
            const syntax::SyntaxNode* written = statement.symbol.getSyntax();
            within(Use::Kind::part, written != nullptr ? written->parent.get() : nullptr, [&] {
                write(&statement.symbol);
                if (const ast::Expression* value = statement.symbol.getInitializer()) value->visit(*this);
            });
        } else {
            within(Use::Kind::part, statement.syntax, [&] {
                const bool is_own_loop = LoopNode<Node> && calls_.empty();
                if (is_own_loop) loops_.push_back(open_.size() - 1);
                inside_of(statement);
                if (is_own_loop) loops_.pop_back();
            });
        }
    }

    void handle(const ast::DelayControl& delay) {
        within(Use::Kind::part, delay.syntax, [&] { visitDefault(delay); });
    }

    void handle(const ast::ValueExpressionBase& value) {
        const ast::ValueSymbol* signal = signal_behind(value.symbol);
        if (signal == nullptr || is_local(*signal)) return;
        if (!is_dead_ || !is_hardware_type(signal->getType())) uses[open_.back()].read.insert(signal);
    }

    void handle(const ast::AssignmentExpression& assignment) {
        uses[open_.back()].targets.push_back(&assignment.left());
        visitDefault(assignment);
    }

    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        const std::string_view name = call.getSubroutineName();
        const auto* subroutine = call.isSystemCall() ? nullptr : std::get<0>(call.subroutine);
        const bool is_source = subroutine == nullptr ? needs_simulator(name) && !constant_value(design_, call)
                                                     : subroutine->flags.has(ast::MethodFlags::DPIImport);
        if (is_source && !is_dead_) uses[open_.back()].source = {call.sourceRange.start(), fmt::format("'{}'", name)};
        if (name.starts_with("$readmem") && !is_dead_) uses[open_.back()].loads_image = true;
        if (subroutine == nullptr) return;
        for (const ast::Expression* argument : references_in(call)) note_write(*argument);
        if (call.thisClass() == nullptr) enter(*subroutine);
    }

    std::vector<Use> finish() {
        for (const auto& [use, left] : jumps_)
            uses[use].written_within.insert(uses[left].written_within.begin(), uses[left].written_within.end());
        return std::move(uses);
    }

    std::vector<Use> uses;

private:
    void inside_of(const auto& statement) { visitDefault(statement); }
    void inside_of(const ast::BreakStatement& /*unused*/) { jump_out_of(loops_.empty() ? 0 : loops_.back()); }
    void inside_of(const ast::ContinueStatement& /*unused*/) { jump_out_of(loops_.empty() ? 0 : loops_.back()); }
    void inside_of(const ast::DisableStatement& /*unused*/) { jump_out_of(0); }

    /// The statements that hold a jump have a say in all that is written by the open use at that depth.
    void jump_out_of(std::size_t depth) {
        if (is_dead_ || !calls_.empty()) return;
        for (const std::size_t use : std::span(open_).subspan(depth + 1)) jumps_.emplace_back(use, open_[depth]);
    }

    void inside_of(const ast::ConditionalStatement& statement) {
        const std::optional<bool> taken = statement.conditions.size() == 1
                                              ? constant_truth(design_, *statement.conditions.front().expr)
                                              : std::nullopt;
        for (const auto& condition : statement.conditions) walk(*condition.expr, taken.has_value());
        walk(statement.ifTrue, taken == false);
        if (statement.ifFalse != nullptr) walk(*statement.ifFalse, taken == true);
    }

    void inside_of(const ast::CaseStatement& statement) {
        ast::EvalContext context(design_.top().body);
        const auto [taken, is_known] = statement.getKnownBranch(context);
        statement.visitExprs(*this);
        for (const auto& item : statement.items) walk(*item.stmt, is_known && item.stmt != taken);
        if (statement.defaultCase != nullptr) walk(*statement.defaultCase, is_known && statement.defaultCase != taken);
    }

    void walk(const auto& node, bool is_dead) {
        const bool was_dead = std::exchange(is_dead_, is_dead_ || is_dead);
        node.visit(*this);
        is_dead_ = was_dead;
    }

    void write(const ast::ValueSymbol* signal) {
        if (is_local(*signal) || (is_dead_ && !is_hardware_type(signal->getType()))) return;
        uses[open_.back()].written.insert(signal);
        for (const std::size_t use : open_) uses[use].written_within.insert(signal);
    }

    /// Whether it belongs to a subroutine that is being walked.
    [[nodiscard]] bool is_local(const ast::Symbol& signal) const {
        return !calls_.empty() && subroutine_around(signal) != nullptr;
    }

    void enter(const ast::SubroutineSymbol& subroutine) {
        if (!entered_.emplace(open_.back(), &subroutine, is_dead_).second) return;
        calls_.push_back(&subroutine);
        subroutine.getBody().visit(*this);
        calls_.pop_back();
    }

    void within(Use::Kind kind, const syntax::SyntaxNode* node, const std::function<void()>& inside) {
        if (node != nullptr && design_.is_debug(*node)) return;
        const bool is_own = open_.empty() || (node != nullptr && calls_.empty());
        if (is_own) {
            open_.push_back(uses.size());
            uses.push_back({kind, node, member_});
        }
        inside();
        if (is_own) open_.pop_back();
    }

    void member(const ast::Symbol& symbol) {
        member_ = &symbol;
        if (const auto* instance = symbol.as_if<ast::InstanceSymbol>()) {
            connect(*instance);
        } else if (const auto* block = symbol.as_if<ast::ProceduralBlockSymbol>()) {
            process(*block);
        } else if (const auto* subroutine = symbol.as_if<ast::SubroutineSymbol>()) {
            within(Use::Kind::subroutine, symbol.getSyntax(), [&] { enter(*subroutine); });
        } else if (symbol.kind == SymbolKind::ContinuousAssign) {
            within(Use::Kind::part, symbol.getSyntax()->parent, [&] { symbol.visit(*this); });
        } else if (symbol.kind == SymbolKind::PrimitiveInstance) {
            within(Use::Kind::connection, symbol.getSyntax(), [&] { symbol.visit(*this); });
        } else if (symbol.kind == SymbolKind::Net || symbol.kind == SymbolKind::Variable) {
            declaration(symbol.as<ast::ValueSymbol>());
        }
    }

    void declaration(const ast::ValueSymbol& signal) {
        const auto* declarator =
            signal.getSyntax() != nullptr ? signal.getSyntax()->as_if<syntax::DeclaratorSyntax>() : nullptr;
        if (declarator == nullptr) return;
        if (!is_hardware_type(signal.getType()))
            within(Use::Kind::part, declarator->parent, [&] { uses.back().read.insert(&signal); });
        if (signal.getInitializer() == nullptr) return;
        within(design_.is_added(signal.location) ? Use::Kind::connection : Use::Kind::part, declarator->initializer,
               [&] {
                   write(&signal);
                   signal.getInitializer()->visit(*this);
               });
    }

    void connect(const ast::InstanceSymbol& instance) {
        for (const ast::PortConnection* connection : instance.getPortConnections()) {
            const auto* port = connection->port.as_if<ast::PortSymbol>();
            if (port == nullptr || connection->getExpression() == nullptr) continue;
            within(Use::Kind::connection, instance.getSyntax(), [&] {
                if (port->internalSymbol != nullptr) uses.back().read.insert(signal_behind(*port->internalSymbol));
                uses.back().read.erase(nullptr);
                connection->getExpression()->visit(*this);
            });
        }
    }

    void process(const ast::ProceduralBlockSymbol& block) {
        using enum ast::ProceduralBlockKind;
        if (block.isFromAssertion || block.procedureKind == Final) return;
        in_initial_ = block.procedureKind == Initial;
        within(Use::Kind::process, block.getSyntax(), [&] {
            const auto* timed = block.getBody().as_if<ast::TimedStatement>();
            if (in_initial_ || timed == nullptr || timed->timing.kind == ast::TimingControlKind::Delay) {
                uses.back().waits = block.procedureKind == Always;
                block.getBody().visit(*this);
            } else {
                timed->timing.visit(*this);
                timed->stmt.visit(*this);
            }
        });
        in_initial_ = false;
    }

    const Elaboration& design_;
    const ast::Symbol* member_ = nullptr;
    std::vector<std::size_t> open_;                           ///< The uses that the walk is in, from the outermost.
    std::vector<std::size_t> loops_;                          ///< The depths in that of the loops.
    std::vector<std::pair<std::size_t, std::size_t>> jumps_;  ///< A use that holds one, and the use that it leaves.
    std::vector<const ast::SubroutineSymbol*> calls_;
    std::set<std::tuple<std::size_t, const ast::SubroutineSymbol*, bool>> entered_;
    bool in_initial_ = false;
    bool is_dead_ = false;  ///< Parameters switch this code off. Synthesis does not look at it, so it may do anything.
};

}  // namespace

std::vector<Use> uses_in(const Elaboration& design, const ast::InstanceSymbol& instance) {
    UseWalk walk(design);
    walk.scope(instance.body);
    return walk.finish();
}

const ast::ValueSymbol* signal_behind(const ast::Symbol& symbol) {
    if (const auto* port = symbol.as_if<ast::ModportPortSymbol>()) {
        const ast::Expression* connection = port->getConnectionExpr();
        const Signals signals = connection != nullptr ? signals_in(*connection) : Signals();
        return signals.empty() ? nullptr : *signals.begin();
    }
    const bool is_signal = symbol.kind == SymbolKind::Net || symbol.kind == SymbolKind::Variable;
    return is_signal ? &symbol.as<ast::ValueSymbol>() : nullptr;
}

Signals signals_in(const ast::Expression& target) {
    using enum ast::ExpressionKind;
    const ast::Expression& own = bare(target);
    Signals signals;
    if (const auto* value = own.as_if<ast::ValueExpressionBase>()) {
        const auto* port = value->symbol.as_if<ast::ModportPortSymbol>();
        if (port != nullptr && port->getConnectionExpr() != nullptr) return signals_in(*port->getConnectionExpr());
        if (const ast::ValueSymbol* signal = signal_behind(value->symbol)) signals.insert(signal);
    } else if (const ast::Expression* whole = whole_of(own)) {
        signals = signals_in(*whole);
    } else if (own.kind == Concatenation || own.kind == Streaming || own.kind == SimpleAssignmentPattern) {
        for (const ast::Expression* part : operands_of(own)) signals.merge(signals_in(*part));
    }
    return signals;
}

bool is_initial(const Use& use) {
    const auto* block = use.member->as_if<ast::ProceduralBlockSymbol>();
    return use.member->kind == SymbolKind::Variable ||
           (block != nullptr && block->procedureKind == ast::ProceduralBlockKind::Initial);
}

bool misses_bits(const ast::ValueSymbol& signal, const std::vector<const ast::Expression*>& targets) {
    ast::EvalContext context(signal);
    std::set<std::pair<std::uint64_t, std::uint64_t>> spans;
    const auto note = [&](const ast::ValuePath& path) {
        if (path.rootSymbol() != nullptr && signal_behind(*path.rootSymbol()) == &signal) spans.insert(path.lspBounds);
    };
    for (const ast::Expression* target : targets) ast::ValuePath::visitPaths(*target, context, note, true);
    std::uint64_t next = 0;
    for (const auto& [low, high] : spans) {
        if (low <= next) next = std::max(next, high + 1);
    }
    return !spans.empty() && next < signal.getType().getSelectableWidth();
}

bool is_hardware_type(const ast::Type& type) {
    const ast::Type& own = type.getCanonicalType();
    if (own.kind == SymbolKind::FixedSizeUnpackedArrayType) return is_hardware_type(*own.getArrayElementType());
    if (!own.isUnpackedStruct() && !own.isUnpackedUnion()) return own.isIntegral();
    return std::ranges::all_of(own.as<ast::Scope>().membersOfType<ast::FieldSymbol>(),
                               [](const ast::FieldSymbol& field) { return is_hardware_type(field.getType()); });
}

}  // namespace hilt
