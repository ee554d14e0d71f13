#include "host/frontend/verilog/elaborate/queries.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <slang/ast/EvalContext.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;

struct OperandCollector {
    template <typename Node>
    void visit(const Node& node) {
        if constexpr (std::is_base_of_v<ast::Expression, Node>) operands.push_back(&node);
    }
    std::vector<const ast::Expression*> operands;
};

struct OperandLister {
    template <typename Node>
    void visit(const Node& node) {
        if constexpr (ast::HasVisitExprs<Node, OperandCollector&>) node.visitExprs(collector);
    }
    OperandCollector collector;
};

/// Finds what an expression or statement reads, writes and calls, through the subroutines that it calls too.
class Accesses : public Visitor<Accesses> {
public:
    void note_write(const ast::Expression& target) {
        for (const ast::Expression* part : parts_of(target)) {
            const ast::Symbol* symbol = root_of(*part).getSymbolReference();
            if (symbol == nullptr || inside_ == nullptr || subroutine_around(*symbol) != inside_)
                written.insert(symbol);
        }
    }
    void handle(const ast::ValueExpressionBase& value) {
        if (inside_ == nullptr) used.push_back(&value.symbol);
    }
    void handle(const ast::SignalEventControl& event) {
        has_edge = has_edge || event.edge != ast::EdgeKind::None;
        visitDefault(event);
    }
    void handle(const ast::VariableDeclStatement& declaration) {
        if (inside_ == nullptr) written.insert(&declaration.symbol);
        if (const ast::Expression* value = declaration.symbol.getInitializer()) value->visit(*this);
    }
    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        if (call.isSystemCall()) return;
        const ast::SubroutineSymbol& subroutine = *std::get<0>(call.subroutine);
        for (const ast::Expression* argument : references_in(call)) note_write(*argument);
        if (called.insert(&subroutine).second) enter(subroutine);
    }
    void enter(const ast::SubroutineSymbol& subroutine) {
        const ast::SubroutineSymbol* outer = std::exchange(inside_, &subroutine);
        subroutine.getBody().visit(*this);
        inside_ = outer;
    }

    std::vector<const ast::Symbol*> used;
    std::set<const ast::Symbol*> written;  ///< Without the subroutines' own variables. Null for an unnamed target.
    std::set<const ast::SubroutineSymbol*> called;
    bool has_edge = false;

private:
    const ast::SubroutineSymbol* inside_ = nullptr;
};

std::size_t literal_width(const ast::Expression& literal) {
    const auto* vector = literal.syntax == nullptr
                             ? nullptr
                             : without_parentheses(*literal.syntax).as_if<syntax::IntegerVectorExpressionSyntax>();
    return vector != nullptr && vector->size ? vector->size.intValue().as<std::uint32_t>().value_or(32) : 32;
}

std::size_t binary_width(const ast::BinaryExpression& binary) {
    using enum ast::BinaryOperator;
    if (ast::OpInfo::isComparison(binary.op) || ast::OpInfo::isShortCircuit(binary.op) ||
        binary.op == LogicalEquivalence) {
        return 1;
    }
    if (ast::OpInfo::isShift(binary.op) || binary.op == Power) return own_width(binary.left());
    return std::max(own_width(binary.left()), own_width(binary.right()));
}

}  // namespace

const ast::Expression& bare(const ast::Expression& expression) {
    return expression.unwrapImplicitConversions();
}

const syntax::SyntaxNode& without_parentheses(const syntax::SyntaxNode& node) {
    const auto* parenthesized = node.as_if<syntax::ParenthesizedExpressionSyntax>();
    return parenthesized != nullptr ? without_parentheses(*parenthesized->expression) : node;
}

bool is_inside(const syntax::SyntaxNode& node, const syntax::SyntaxNode& ancestor) {
    const syntax::SyntaxNode* current = &node;
    while (current != nullptr && current != &ancestor) current = current->parent;
    return current != nullptr;
}

void add_words(const syntax::SyntaxNode& node, std::set<std::string_view>& words) {
    for (auto token = node.tokens_begin(); token != node.tokens_end(); ++token) words.insert((*token).valueText());
}

const ast::Expression* whole_of(const ast::Expression& part) {
    if (const auto* element = part.as_if<ast::ElementSelectExpression>()) return &element->value();
    if (const auto* range = part.as_if<ast::RangeSelectExpression>()) return &range->value();
    const auto* access = part.as_if<ast::MemberAccessExpression>();
    return access != nullptr ? &access->value() : nullptr;
}

const ast::Expression& root_of(const ast::Expression& part) {
    return whole_of(part) != nullptr ? root_of(*whole_of(part)) : part;
}

std::vector<const ast::Expression*> parts_of(const ast::Expression& target) {
    if (target.kind != ast::ExpressionKind::Concatenation) return {&target};
    std::vector<const ast::Expression*> parts;
    for (const ast::Expression* operand : operands_of(target))
        std::ranges::copy(parts_of(*operand), std::back_inserter(parts));
    return parts;
}

const ast::Expression* target_of(const ast::Expression& expression) {
    if (const auto* assignment = expression.as_if<ast::AssignmentExpression>()) return &assignment->left();
    const auto* unary = expression.as_if<ast::UnaryExpression>();
    return unary != nullptr && ast::OpInfo::isLValue(unary->op) ? &unary->operand() : nullptr;
}

const ast::Expression& connected_end(const ast::Expression& connection) {
    return connection.kind == ast::ExpressionKind::Assignment ? *target_of(connection) : connection;
}

std::vector<const ast::Expression*> references_in(const ast::CallExpression& call) {
    std::vector<const ast::Expression*> references;
    for (std::size_t i = 0; !call.isSystemCall() && i < call.arguments().size(); ++i) {
        if (std::get<0>(call.subroutine)->getArguments()[i]->direction == ast::ArgumentDirection::Ref)
            references.push_back(call.arguments()[i]);
    }
    return references;
}

std::vector<const ast::SignalEventControl*> events_in(const ast::TimingControl& timing) {
    if (const auto* event = timing.as_if<ast::SignalEventControl>()) return {event};
    std::vector<const ast::SignalEventControl*> events;
    if (const auto* list = timing.as_if<ast::EventListControl>()) {
        for (const ast::TimingControl* each : list->events)
            std::ranges::copy(events_in(*each), std::back_inserter(events));
    }
    return events;
}

const ast::Symbol* subroutine_around(const ast::Symbol& symbol) {
    const ast::Symbol* outer = symbol.getParentScope() != nullptr ? &symbol.getParentScope()->asSymbol() : nullptr;
    return outer == nullptr || outer->kind == ast::SymbolKind::Subroutine ? outer : subroutine_around(*outer);
}

std::string digits_of(const slang::SVInt& value) {
    std::string digits;
    for (auto bit = static_cast<std::int32_t>(value.getBitWidth()); bit-- > 0;) digits += value[bit].toChar();
    return digits;
}

std::vector<const ast::Expression*> operands_of(const ast::Expression& expression) {
    if (const auto* select = expression.as_if<ast::RangeSelectExpression>()) {
        if (select->getSelectionKind() == ast::RangeSelectionKind::Simple) return {&select->value()};
        return {&select->value(), &select->left()};
    }
    if (const auto* copies = expression.as_if<ast::ReplicationExpression>()) return {&copies->concat()};
    if (const auto* call = expression.as_if<ast::CallExpression>(); call != nullptr && call->isSystemCall()) {
        constexpr std::array<std::string_view, 10> of_types{
            "$bits", "$size",      "$left",       "$right",    "$low",
            "$high", "$increment", "$dimensions", "$typename", "$unpacked_dimensions"};
        if (std::ranges::find(of_types, call->getSubroutineName()) != of_types.end()) return {};
    }
    OperandLister lister;
    expression.visit(lister);
    return lister.collector.operands;
}

std::size_t own_width(const ast::Expression& expression) {
    const ast::Expression& own = bare(expression);
    if (!own.type->isIntegral()) return 0;
    if (own.kind == ast::ExpressionKind::IntegerLiteral) return literal_width(own);
    if (own.kind == ast::ExpressionKind::UnbasedUnsizedIntegerLiteral) return 1;
    if (const auto* binary = own.as_if<ast::BinaryExpression>()) return binary_width(*binary);
    if (const auto* choice = own.as_if<ast::ConditionalExpression>()) {
        return std::max(own_width(choice->left()), own_width(choice->right()));
    }
    if (const auto* unary = own.as_if<ast::UnaryExpression>()) {
        using enum ast::UnaryOperator;
        const bool keeps_width = unary->op == Plus || unary->op == Minus || unary->op == BitwiseNot;
        return keeps_width || ast::OpInfo::isLValue(unary->op) ? own_width(unary->operand()) : 1;
    }
    return own.type->getBitWidth();
}

slang::ConstantValue constant_value(const Elaboration& design, const ast::Expression& expression) {
    ast::EvalContext context(design.top().body);
    if (bare(expression).kind != ast::ExpressionKind::Call) return expression.eval(context);
    const auto [entry, is_new] = design.call_values().try_emplace(&expression);
    if (is_new) entry->second = expression.eval(context);
    return entry->second;
}

std::optional<bool> constant_truth(const Elaboration& design, const ast::Expression& expression) {
    const slang::ConstantValue value = constant_value(design, expression);
    if (!value || value.hasUnknown()) return std::nullopt;
    return value.isTrue();
}

bool has_side_effects(const ast::Expression& expression) {
    Accesses accesses;
    expression.visit(accesses);
    return !accesses.written.empty();
}

bool is_recursive(const ast::SubroutineSymbol& subroutine) {
    Accesses accesses;
    accesses.enter(subroutine);
    return accesses.called.contains(&subroutine);
}

const ast::Symbol* missing_from_sensitivity(const ast::ProceduralBlockSymbol& block) {
    const auto* timed = block.getBody().as_if<ast::TimedStatement>();
    if (timed == nullptr || timed->timing.kind == ast::TimingControlKind::ImplicitEvent) return nullptr;
    Accesses listed;
    timed->timing.visit(listed);
    if (listed.has_edge) return nullptr;
    Accesses body;
    timed->stmt.visit(body);
    for (const ast::Symbol* symbol : body.used) {
        const bool varies = symbol->kind == ast::SymbolKind::Variable || symbol->kind == ast::SymbolKind::Net;
        if (varies && !body.written.contains(symbol) && std::ranges::count(listed.used, symbol) == 0) return symbol;
    }
    return nullptr;
}

bool is_simulation_only(const syntax::SyntaxNode& statement) {
    if (syntax::ImmediateAssertionStatementSyntax::isKind(statement.kind) ||
        syntax::ConcurrentAssertionStatementSyntax::isKind(statement.kind)) {
        return true;
    }
    const auto* call = statement.as_if<syntax::ExpressionStatementSyntax>();
    if (call == nullptr) return false;
    const std::string_view name = call->expr->getFirstToken().rawText();
    constexpr std::array<std::string_view, 19> tasks{"$display", "$write",   "$strobe",   "$monitor",   "$fdisplay",
                                                     "$fwrite",  "$fstrobe", "$fmonitor", "$fflush",    "$fclose",
                                                     "$finish",  "$stop",    "$info",     "$warning",   "$error",
                                                     "$fatal",   "$dump",    "$assert",   "$timeformat"};
    return std::ranges::any_of(tasks, [&](std::string_view task) { return name.starts_with(task); });
}

bool needs_block(const syntax::SyntaxNode& member) {
    using enum SyntaxKind;
    const SyntaxKind parent = member.parent->kind;
    return parent == IfGenerate || parent == LoopGenerate || parent == ElseClause || parent == StandardCaseItem ||
           parent == DefaultCaseItem;
}

}  // namespace hilt
