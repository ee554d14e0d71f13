#include "host/frontend/testbench/flows.hpp"

#include <algorithm>
#include <utility>

#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt::bench {
namespace {

using Symbols = std::set<const ast::Symbol*>;

/// The signals that an expression or a statement names.
struct Names : Visitor<Names> {
    template <std::derived_from<ast::Expression> Node>
    void handle(const Node& node) {
        if constexpr (std::is_base_of_v<ast::ValueExpressionBase, Node>) {
            keys.insert(key_of(node.symbol));
            if (node.symbol.kind == ast::SymbolKind::Parameter)
                note(node.symbol.template as<ast::ParameterSymbol>().getValue());
        } else if constexpr (std::is_same_v<Node, ast::MemberAccessExpression>) {
            if (node.member.kind != ast::SymbolKind::Field) keys.insert(key_of(node.member));
        } else if constexpr (std::is_same_v<Node, ast::CallExpression>) {
            if (!node.isSystemCall()) keys.insert(key_of(*std::get<0>(node.subroutine)));
        } else if constexpr (std::is_same_v<Node, ast::IntegerLiteral> ||
                             std::is_same_v<Node, ast::UnbasedUnsizedIntegerLiteral>) {
            note(node.getValue());
        } else if constexpr (std::is_same_v<Node, ast::ElementSelectExpression> ||
                             std::is_same_v<Node, ast::RangeSelectExpression>) {
            keys.insert(unknown_expression);
        }
        visitDefault(node);
    }

    void note(const slang::ConstantValue& value) {
        if (value.hasUnknown()) keys.insert(unknown_expression);
        has_z = has_z || (value.isInteger() && value.integer().countZs() != 0);
    }

    Keys keys;
    bool has_z = false;
};

Names names_in(const auto& node) {
    Names names;
    node.visit(names);
    return names;
}

Signals driven_by(const ast::Expression& driver) {
    return signals_in(connected_end(driver));
}

/// Adds the signals that the target is all of.
void add_whole(const ast::Expression& target, Symbols& symbols) {
    for (const ast::Expression* part : parts_of(connected_end(target))) {
        if (const auto* value = part->as_if<ast::ValueExpressionBase>()) symbols.insert(&value->symbol);
    }
}

/// Finds what a process surely assigns before it first waits, and before it reads it.
class Opening {
public:
    explicit Opening(Symbols& assigned) : assigned_(assigned) {}

    /// Returns whether what follows the statement runs at time 0 too.
    bool run(const ast::Statement& statement) {
        if (const auto* list = statement.as_if<ast::StatementList>())
            return std::ranges::all_of(list->list, [&](const ast::Statement* each) { return run(*each); });
        if (const auto* block = statement.as_if<ast::BlockStatement>()) return run(block->body);
        if (const auto* loop = statement.as_if<ast::ForeverLoopStatement>()) {
            run(loop->body);
            return false;
        }
        const auto* plain = statement.as_if<ast::ExpressionStatement>();
        const auto* assignment = plain != nullptr ? plain->expr.as_if<ast::AssignmentExpression>() : nullptr;
        if (assignment != nullptr && assignment->timingControl == nullptr && !assignment->isCompound()) {
            read_.merge(names_in(assignment->right()).keys);
            Symbols whole;
            add_whole(assignment->left(), whole);
            std::erase_if(whole, [&](const ast::Symbol* symbol) { return read_.contains(key_of(*symbol)); });
            assigned_.merge(whole);
            return true;
        }
        read_.merge(names_in(statement).keys);
        const auto* call = plain != nullptr ? plain->expr.as_if<ast::CallExpression>() : nullptr;
        if (call == nullptr || call->isSystemCall()) return !may_wait(statement);
        const ast::SubroutineSymbol* called = std::get<0>(call->subroutine);
        return entered_.insert(called).second && run(called->getBody());
    }

private:
    Symbols& assigned_;
    Symbols entered_;
    Keys read_;
};

class FlowWalk : public Visitor<FlowWalk> {
public:
    template <std::derived_from<ast::ValueSymbol> Node>
    void handle(const Node& symbol) {
        const ast::Expression* value = symbol.getInitializer();
        if (value != nullptr) link({key_of(symbol)}, names_in(*value).keys);
        if constexpr (std::is_same_v<Node, ast::NetSymbol>) {
            if (value != nullptr && names_in(*value).has_z) flows.released.insert(&symbol);
            if (symbol.netType.netKind != ast::NetType::Wire && symbol.netType.netKind != ast::NetType::Tri)
                flows.pulled.insert(&symbol);
        }
        if constexpr (std::is_same_v<Node, ast::ClockVarSymbol>) {
            if (value != nullptr) link(written_in(*value), {key_of(symbol)});
        }
        if (symbol.kind == ast::SymbolKind::Net || symbol.kind == ast::SymbolKind::Variable ||
            symbol.kind == ast::SymbolKind::ClassProperty) {
            flows.signals.push_back(&symbol);
            if (value != nullptr) set_.insert(&symbol);
        }
        visitDefault(symbol);
    }

    void handle(const ast::InstanceSymbol& instance) {
        for (const ast::PortConnection* connection : instance.getPortConnections()) {
            const auto* port = connection->port.as_if<ast::PortSymbol>();
            if (port != nullptr && port->internalSymbol != nullptr) connect(*port, connection->getExpression());
        }
        visitDefault(instance);
    }

    void handle(const ast::PrimitiveInstanceSymbol& gate) {
        const std::string_view kind = gate.primitiveType.name;
        Keys all;
        for (const ast::Expression* terminal : gate.getPortConnections()) all.merge(names_in(*terminal).keys);
        for (const ast::Expression* terminal : gate.getPortConnections()) {
            if (terminal->kind != ast::ExpressionKind::Assignment) continue;
            link(written_in(*terminal), all);
            add_whole(*terminal, set_);
            if (kind.starts_with("pull")) flows.pulled.merge(driven_by(*terminal));
            if (kind.starts_with("bufif") || kind.starts_with("notif") || kind.ends_with("mos"))
                flows.released.merge(driven_by(*terminal));
        }
    }

    void handle(const ast::ContinuousAssignSymbol& driver) {
        const ast::Expression& assignment = driver.getAssignment();
        add_whole(assignment, set_);
        if (names_in(assignment).has_z) flows.released.merge(driven_by(assignment));
        if (driver.getDriveStrength().first) flows.pulled.merge(driven_by(assignment));
        visitDefault(driver);
    }

    void handle(const ast::ProceduralBlockSymbol& process) {
        if (process.procedureKind != ast::ProceduralBlockKind::Final) Opening(set_).run(process.getBody());
        visitDefault(process);
    }

    void handle(const ast::SubroutineSymbol& subroutine) {
        const ast::SubroutineSymbol* outer = std::exchange(subroutine_, &subroutine);
        visitDefault(subroutine);
        subroutine_ = outer;
    }

    void handle(const ast::ReturnStatement& statement) {
        if (subroutine_ != nullptr) link({key_of(*subroutine_)}, names_in(statement).keys);
        visitDefault(statement);
    }

    void handle(const ast::AssignmentExpression& assignment) {
        link(written_in(assignment.left()), names_in(assignment.right()).keys);
        visitDefault(assignment);
    }

    void handle(const ast::CallExpression& call) {
        const auto arguments = call.arguments();
        const ast::SubroutineSymbol* called = call.isSystemCall() ? nullptr : std::get<0>(call.subroutine);
        // A method of a queue or a mailbox may move a value from any of its operands to any other.
        const bool mixes = called != nullptr ? called->flags.has(ast::MethodFlags::BuiltIn)
                                             : !call.getSubroutineName().starts_with('$');
        const Keys all = names_in(call).keys;
        if (mixes) link(all, all);
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (arguments[i]->kind == ast::ExpressionKind::Assignment) link(written_in(*arguments[i]), all);
            if (called == nullptr || i >= called->getArguments().size()) continue;
            const ast::FormalArgumentSymbol& formal = *called->getArguments()[i];
            link({key_of(formal)}, names_in(*arguments[i]).keys);
            if (formal.direction != ast::ArgumentDirection::In) link(written_in(*arguments[i]), {key_of(formal)});
        }
        visitDefault(call);
    }

    Flows finish() {
        std::ranges::copy_if(flows.signals, std::back_inserter(flows.unset), [&](const ast::ValueSymbol* signal) {
            return !set_.contains(signal) && signal->getType().isFourState();
        });
        return std::move(flows);
    }

    Flows flows;

private:
    void link(const Keys& written, const Keys& read) {
        for (const Key& key : written) flows.read_by_writers[key].insert(read.begin(), read.end());
    }

    void connect(const ast::PortSymbol& port, const ast::Expression* outer) {
        const Key inner = key_of(*port.internalSymbol);
        if (const ast::Expression* value = port.getInitializer()) {
            link({inner}, names_in(*value).keys);
            set_.insert(port.internalSymbol);
        }
        if (outer == nullptr) return;
        if (port.direction != ast::ArgumentDirection::Out) link({inner}, names_in(*outer).keys);
        if (port.direction == ast::ArgumentDirection::In) {
            set_.insert(port.internalSymbol);
            return;
        }
        if (port.direction == ast::ArgumentDirection::Out) add_whole(*outer, set_);
        link(written_in(*outer), {inner});
        if (const ast::ValueSymbol* signal = signal_behind(*port.internalSymbol))
            flows.outward[signal].merge(driven_by(*outer));
    }

    Symbols set_;
    const ast::SubroutineSymbol* subroutine_ = nullptr;
};

}  // namespace

Key key_of(const ast::Symbol& symbol) {
    const ast::Scope* scope = symbol.getParentScope();
    const ast::InstanceBodySymbol* body = scope != nullptr ? scope->getContainingInstance() : nullptr;
    return {body != nullptr ? body->getDefinition().name : "", symbol.name};
}

Keys written_in(const ast::Expression& target) {
    if (const auto* element = target.as_if<ast::ElementSelectExpression>()) return written_in(element->value());
    if (const auto* range = target.as_if<ast::RangeSelectExpression>()) return written_in(range->value());
    if (const auto* output = target.as_if<ast::AssignmentExpression>()) return written_in(output->left());
    Keys keys = names_in(target).keys;
    keys.erase(unknown_expression);
    return keys;
}

Flows flows_in(const ast::Symbol& root) {
    FlowWalk walk;
    root.visit(walk);
    return walk.finish();
}

}  // namespace hilt::bench
