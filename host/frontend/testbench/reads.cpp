#include "host/frontend/testbench/reads.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/testbench/parameters.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt::bench {
namespace {

using Node = Dependence::Node;
using Nodes = std::set<Node>;
using Role = Dependence::Read::Role;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

/// The symbol that the expression is all or a part of, or null.
const ast::Symbol* symbol_of(const ast::Expression& expression) {
    if (const auto* value = expression.as_if<ast::ValueExpressionBase>()) return &value->symbol;
    const auto* access = expression.as_if<ast::MemberAccessExpression>();
    if (access != nullptr && access->member.kind != ast::SymbolKind::Field) return &access->member;
    return whole_of(expression) != nullptr ? symbol_of(*whole_of(expression)) : nullptr;
}

/// As `valid == 1`, which is true just when `valid` is.
bool is_test_of_flag(const ast::BinaryExpression& binary) {
    const auto* literal = bare(binary.right()).as_if<ast::IntegerLiteral>();
    return (binary.op == ast::BinaryOperator::Equality || binary.op == ast::BinaryOperator::CaseEquality) &&
           bare(binary.left()).type->getBitWidth() == 1 && literal != nullptr && literal->getValue().as<int>() == 1;
}

/// Adds the words of all that elaboration evaluates. A function among them can record nothing.
void add_constant_words(const syntax::SyntaxNode& node, std::set<std::string_view>& words) {
    using enum syntax::SyntaxKind;
    if (node.kind == ParameterDeclaration || node.kind == VariableDimension || node.kind == ParameterValueAssignment) {
        add_words(node, words);
        return;
    }
    for (const syntax::SyntaxNode* child : child_nodes(node)) add_constant_words(*child, words);
}

/// Finds the jumps out of a loop's body.
struct Detours : Visitor<Detours> {
    void handle(const ast::BreakStatement& /*unused*/) { found = true; }
    void handle(const ast::ContinueStatement& /*unused*/) { found = true; }
    bool found = false;
};

/// A statement that runs only if something holds has a node of its own, which spoils all that the statement does.
class ReadWalk : public Visitor<ReadWalk> {
public:
    ReadWalk(const Simulation& simulation, const ast::InstanceSymbol& design, const Elaboration& measured)
        : simulation_(simulation), design_(design), measured_(measured) {
        add_constant_words(simulation.root(), constant_words_);
    }

    void handle(const ast::InstanceSymbol& instance) {
        connect(instance);
        if (&instance != &design_) {
            instance.body.visit(*this);
            return;
        }
        note_ports(instance);
        note_insides(instance.body);
        for_each_member(instance.body, [&](const ast::Symbol& symbol) {
            const auto* inner = symbol.as_if<ast::InstanceSymbol>();
            if (inner != nullptr && measured_.black_boxes().contains(inner->getDefinition().name)) {
                note_ports(*inner);
                inner->body.visit(*this);
            } else if (inner != nullptr || symbol.kind == ast::SymbolKind::GenerateBlock) {
                note_insides(inner != nullptr ? inner->body : symbol.as<ast::Scope>());
            }
        });
    }

    template <std::derived_from<ast::ValueSymbol> Symbol>
    void handle(const Symbol& symbol) {
        const ast::Expression* value = symbol.getInitializer();
        if (value == nullptr || !holds_state(symbol)) return;
        Context inner = reading(Role::copy, {node_of(symbol)});
        if constexpr (std::is_same_v<Symbol, ast::ClockVarSymbol>) {
            if (symbol.direction != ast::ArgumentDirection::In) follows_[node_of(symbol)].merge(written_by(*value));
            if (symbol.direction == ast::ArgumentDirection::Out) return;
        }
        if (symbol.kind == ast::SymbolKind::Net || symbol.kind == ast::SymbolKind::ClockVar) inner.group = ++groups_;
        read(*value, inner);
    }

    void handle(const ast::ContinuousAssignSymbol& driver) {
        Context inner;
        if (driver.getDelay() == nullptr) inner.group = ++groups_;
        read(driver.getAssignment(), inner);
    }

    void handle(const ast::PrimitiveInstanceSymbol& gate) {
        Context inner;
        if (gate.getDelay() == nullptr && !gate.primitiveType.isSequential) inner.group = ++groups_;
        for (const ast::Expression* terminal : gate.getPortConnections()) {
            if (terminal->kind == ast::ExpressionKind::Assignment) inner.effects.merge(written_by(*terminal));
        }
        for (const ast::Expression* terminal : gate.getPortConnections()) {
            if (terminal->kind != ast::ExpressionKind::Assignment) read(*terminal, inner);
        }
    }

    void handle(const ast::ProceduralBlockSymbol& process) {
        Context inner;
        inner.region = inner.course = count_++;
        within(inner, [&] { process.getBody().visit(*this); });
    }

    void handle(const ast::SubroutineSymbol& subroutine) {
        Context inner;
        inner.region = inner.course = node_of(subroutine, "body");
        inner.subroutine = &subroutine;
        inner.can_record = !constant_words_.contains(subroutine.name);
        if (subroutine.subroutineKind == ast::SubroutineKind::Task) inner.course = node_of(subroutine, "course");
        spoils_[inner.course].insert({inner.region, node_of(subroutine)});
        within(inner, [&] { subroutine.getBody().visit(*this); });
    }

    // The statements of a block are reached through its process, and properties through their assertions.
    void handle(const ast::StatementBlockSymbol& /*unused*/) {}
    void handle(const ast::CovergroupType& /*unused*/) {}
    void handle(const ast::ConstraintBlockSymbol& /*unused*/) {}
    void handle(const ast::PortSymbol& /*unused*/) {}

    void handle(const ast::VariableDeclStatement& statement) {
        if (statement.symbol.getInitializer() != nullptr) spoils_[now_.region].insert(node_of(statement.symbol));
        handle(statement.symbol);
    }

    void handle(const ast::ReturnStatement& statement) {
        if (now_.subroutine != nullptr && statement.expr != nullptr)
            read(*statement.expr, reading(Role::computed, {node_of(*now_.subroutine)}));
    }

    void handle(const ast::ExpressionStatement& statement) { read(statement.expr, reading(Role::computed, {})); }

    template <std::derived_from<ast::Statement> Statement>
    void handle(const Statement& statement) {
        using enum ast::StatementKind;
        if (statement.kind == List || statement.kind == Block) {
            visitDefault(statement);
            return;
        }
        Context inner = now_;
        inner.region = count_++;
        inner.effects = {inner.region};
        inner.role = statement.kind == Conditional || statement.kind == WhileLoop ? Role::condition
                     : statement.kind == Wait                                     ? Role::wait
                                                                                  : Role::computed;
        if (statement.kind == Wait) wait_unrecorded(statement);
        if (statement.kind == ForeachLoop) inner.role = Role::copy;
        inner.is_lenient = statement.kind == ConcurrentAssertion;
        spoils_[now_.region].insert(inner.region);
        Detours detours;
        statement.visit(detours);
        if (detours.found || may_wait(statement)) spoils_[inner.region].insert(now_.course);
        if (statement.kind == ImmediateAssertion || statement.kind == ConcurrentAssertion)
            spoils_[inner.region].insert(Dependence::verdict);
        within(inner, [&] { visitDefault(statement); });
    }

    void handle(const ast::SignalEventControl& event) {
        Context inner = reading(Role::copy, {now_.course});
        inner.can_record = false;
        read(event.expr, inner);
        if (event.edge != ast::EdgeKind::PosEdge && symbol_of(event.expr) != nullptr)
            found_.wanted.insert(key_of(*symbol_of(event.expr)));
        if (event.iffCondition != nullptr) read(*event.iffCondition, reading(Role::wait, {now_.course}));
    }

    void handle(const ast::AssignmentExpression& assignment) {
        const Nodes written = written_by(assignment.left());
        const ast::Symbol* target = symbol_of(assignment.left());
        const bool is_result = target != nullptr && now_.subroutine != nullptr && target->name == now_.subroutine->name;
        read(assignment.right(), reading(assignment.isCompound() || is_result ? Role::computed : Role::copy, written));
        if (assignment.timingControl != nullptr)
            within(reading(Role::computed, {now_.course}), [&] { assignment.timingControl->visit(*this); });
    }

    void handle(const ast::CallExpression& call) {
        if (call.isSystemCall()) {
            call_system(call);
            return;
        }
        const ast::SubroutineSymbol& called = *std::get<0>(call.subroutine);
        spoils_[now_.region].insert(node_of(called, "body"));
        spoils_[node_of(called, "course")].insert(now_.course);
        spoils_[node_of(called)].insert(now_.effects.begin(), now_.effects.end());
        // The body of a built-in method cannot be followed, so all its operands go into its result.
        const bool is_built_in = called.flags.has(ast::MethodFlags::BuiltIn);
        if (is_built_in) spoils_[node_of(called, "body")].insert(mailboxes);
        if (is_built_in) spoils_[mailboxes].insert({node_of(called), now_.course});
        for (std::size_t i = 0; i < std::min(call.arguments().size(), called.getArguments().size()); ++i) {
            const ast::FormalArgumentSymbol& formal = *called.getArguments()[i];
            const ast::Expression& argument = *call.arguments()[i];
            Context inner = is_built_in ? reading(Role::computed, {mailboxes}) : reading(Role::copy, {node_of(formal)});
            inner.can_record = inner.can_record && formal.direction == ast::ArgumentDirection::In;
            if (!is_built_in && called.subroutineKind == ast::SubroutineKind::Function && inner.can_record) {
                inner = reading(Role::computed, now_.effects);
                inner.effects.insert(node_of(called, "body"));
            }
            spoils_[node_of(called, "body")].insert(node_of(formal));
            if (formal.direction != ast::ArgumentDirection::In) spoils_[node_of(formal)].merge(written_by(argument));
            if (formal.direction != ast::ArgumentDirection::Out) read(connected_end(argument), inner);
        }
    }

    template <std::derived_from<ast::Expression> Expression>
    void handle(const Expression& expression) {
        if (const ast::Symbol* symbol = symbol_of(expression)) {
            if (holds_state(*symbol)) note_read(expression, *symbol);
            read_indices(expression, now_.effects);
            return;
        }
        Context inner = now_;
        if constexpr (std::is_same_v<Expression, ast::UnaryExpression>) {
            if (ast::OpInfo::isLValue(expression.op)) {
                written_by(expression.operand());
                inner.can_record = false;
            }
        }
        if constexpr (std::is_same_v<Expression, ast::ConditionalExpression>) {
            for (const auto& condition : expression.conditions)
                read(*condition.expr, reading(Role::computed, now_.effects));
            if (inner.role != Role::copy) inner.role = Role::computed;
            read(expression.left(), inner);
            read(expression.right(), inner);
            return;
        }
        if (!keeps_role(expression)) inner.role = Role::computed;
        within(inner, [&] { visitDefault(expression); });
    }

    FoundReads finish(const Flows& flows) && {
        const Nodes suspects = find_suspects(flows);
        std::set<std::size_t> live_groups;
        for (const auto& [range, site] : sites_) {
            if (std::ranges::any_of(site.sources, [&](Node node) { return suspects.contains(node); }))
                live_groups.insert(site.read.group);
        }
        for (auto& [range, site] : sites_) {
            const bool is_suspect =
                std::ranges::any_of(site.sources, [&](Node node) { return suspects.contains(node); });
            if (is_suspect || (site.read.group != 0 && live_groups.contains(site.read.group))) record(range, site);
        }
        for (const auto& [edges, lists] :
             {std::pair(&follows_, &found_.dependence.follows), std::pair(&spoils_, &found_.dependence.spoils)}) {
            lists->resize(count_);
            for (const auto& [from, to] : *edges) (*lists)[from].assign(to.begin(), to.end());
        }
        return std::move(found_);
    }

private:
    static constexpr Node nowhere = 2;
    static constexpr Node mailboxes = 3;  ///< All mailboxes and semaphores.

    struct Context {
        Role role = Role::computed;
        Nodes effects;          ///< Of the expression that is being read.
        Node region = nowhere;  ///< Whether this statement runs.
        Node course = nowhere;  ///< Whether and when all of its process runs.
        std::size_t group = 0;
        bool can_record = true;
        bool is_lenient = false;
        const ast::SubroutineSymbol* subroutine = nullptr;
    };

    /// One piece of text, in all its instances.
    struct Site {
        Dependence::Read read;
        Keys keys;
        Nodes sources;
        Nodes effects;
        std::size_t width = 0;
        bool is_enum = false;
    };

    static bool holds_state(const ast::Symbol& symbol) {
        using enum ast::SymbolKind;
        return symbol.kind != Parameter && symbol.kind != EnumValue && symbol.kind != Specparam;
    }

    [[nodiscard]] bool keeps_role(const ast::Expression& expression) const {
        using enum ast::ExpressionKind;
        if (expression.kind == Conversion) return now_.role == Role::copy || &bare(expression) != &expression;
        if (now_.role == Role::copy) {
            return expression.kind == Concatenation || expression.kind == Replication ||
                   expression.kind == SimpleAssignmentPattern || expression.kind == StructuredAssignmentPattern;
        }
        const auto* binary = expression.as_if<ast::BinaryExpression>();
        return binary != nullptr && (binary->op == ast::BinaryOperator::LogicalAnd ||
                                     binary->op == ast::BinaryOperator::LogicalOr || is_test_of_flag(*binary));
    }

    Node node_of(const ast::Symbol& symbol, std::string_view aspect = "") { return node_of(key_of(symbol), aspect); }

    Node node_of(const Key& key, std::string_view aspect = "") {
        const auto [found, is_new] = nodes_.try_emplace({key, aspect}, count_);
        if (is_new) ++count_;
        return found->second;
    }

    [[nodiscard]] Context reading(Role role, Nodes effects) const {
        Context inner = now_;
        inner.role = role;
        inner.effects = std::move(effects);
        return inner;
    }

    void within(Context inner, const auto& work) {
        Context outer = std::exchange(now_, std::move(inner));
        work();
        now_ = std::move(outer);
    }

    void read(const ast::Expression& expression, const Context& inner) {
        within(inner, [&] { expression.visit(*this); });
    }

    void read_indices(const ast::Expression& whole, const Nodes& effects) {
        const Context inner = reading(Role::computed, effects);
        for (const ast::Expression* part = &whole; part != nullptr; part = whole_of(*part)) {
            if (const auto* element = part->as_if<ast::ElementSelectExpression>()) read(element->selector(), inner);
            if (const auto* range = part->as_if<ast::RangeSelectExpression>()) {
                read(range->left(), inner);
                read(range->right(), inner);
            }
        }
    }

    /// Notes that the current statement writes them.
    Nodes written_by(const ast::Expression& target) {
        Nodes all;
        for (const ast::Expression* part : parts_of(connected_end(target))) {
            Nodes written;
            for (const Key& key : written_in(*part)) written.insert(node_of(key));
            read_indices(*part, written);
            spoils_[now_.region].insert(written.begin(), written.end());
            all.merge(written);
        }
        return all;
    }

    void call_system(const ast::CallExpression& call) {
        const std::string_view name = call.getSubroutineName();
        if (is_one_of(name, {"$bits", "$size", "$left", "$right", "$low", "$high", "$dimensions", "$typename"}) ||
            name.starts_with("$dump") || name.starts_with("$assert"))
            return;
        Context inner = reading(Role::computed, now_.effects);
        const bool is_method = !name.starts_with('$');
        const bool is_pure = is_one_of(
            name, {"$isunknown", "$countones", "$countbits", "$onehot", "$onehot0", "$signed", "$unsigned", "$past",
                   "$stable", "$rose", "$fell", "$changed", "$clog2", "$sampled", "$urandom_range", "$itor"});
        for (std::size_t i = 0; i < call.arguments().size(); ++i) {
            const ast::Expression& argument = *call.arguments()[i];
            if ((is_method && i == 0 && !is_one_of(name, {"size", "num", "exists", "len", "name"})) ||
                argument.kind == ast::ExpressionKind::Assignment)
                inner.effects.merge(written_by(argument));
        }
        if (!is_method && !is_pure) inner.role = Role::copy;
        if (!is_method && now_.effects.empty()) {
            spoils_[now_.region].insert(Dependence::verdict);
            inner.effects.insert(Dependence::verdict);
            inner.is_lenient = true;
        }
        if (is_one_of(name, {"$random", "$urandom", "$monitor", "$fmonitor"}) || name.starts_with("$dist_"))
            inner.can_record = false;
        for (std::size_t i = 0; i < call.arguments().size(); ++i) {
            Context each = inner;
            if (is_method && i == 0 && !call.arguments()[0]->type->isIntegral()) each.role = Role::copy;
            if (call.arguments()[i]->kind != ast::ExpressionKind::Assignment) read(*call.arguments()[i], each);
        }
    }

    void note_read(const ast::Expression& expression, const ast::Symbol& symbol) {
        const Node source = node_of(symbol);
        const std::pair range(expression.sourceRange.start().offset(), expression.sourceRange.end().offset());
        const std::string_view text = std::string_view(simulation_.text().text);
        const bool has_text = range.first < range.second && range.second <= text.size() &&
                              text.substr(range.first, range.second - range.first).find('`') == std::string_view::npos;
        const bool is_plain = has_text && expression.type->isIntegral() && !has_side_effects(expression);
        if (now_.role == Role::copy && now_.group != 0) {
            follows_[source].insert(now_.effects.begin(), now_.effects.end());
        } else if (!now_.can_record || !is_plain) {
            spoils_[source].insert(now_.effects.begin(), now_.effects.end());
            if (now_.can_record && now_.role != Role::copy && expression.type->isFourState() &&
                !expression.type->isClass())
                unseen_.emplace_back(key_of(symbol), now_.effects);
        } else {
            Site& site = sites_[range];
            if (site.keys.empty()) {
                site.read = {simulation_.place(expression.sourceRange.start()), now_.role, now_.group, now_.is_lenient};
            } else {
                // What it records is then of several instances, or of several uses of a property.
                site.read.group = 0;
                if (site.read.role != now_.role) site.read.role = Role::computed;
            }
            site.keys.insert(key_of(symbol));
            site.sources.insert(source);
            site.is_enum = expression.type->isEnum();
            site.effects.insert(now_.effects.begin(), now_.effects.end());
            site.width = std::max<std::size_t>(site.width, expression.type->getBitWidth());
        }
    }

    void connect(const ast::InstanceSymbol& instance) {
        for (const ast::PortConnection* connection : instance.getPortConnections()) {
            const auto* port = connection->port.as_if<ast::PortSymbol>();
            const ast::Expression* outer = connection->getExpression();
            if (port == nullptr || port->internalSymbol == nullptr || outer == nullptr) continue;
            const Node inner = node_of(*port->internalSymbol);
            if (port->direction != ast::ArgumentDirection::In) follows_[inner].merge(written_by(*outer));
            if (port->direction == ast::ArgumentDirection::Out) continue;
            Context context = reading(Role::copy, {inner});
            context.group = ++groups_;
            read(connected_end(*outer), context);
        }
    }

    void note_ports(const ast::InstanceSymbol& instance) {
        const auto note = [&](const ast::Symbol& symbol, std::string_view name) {
            found_.dependence.ports.emplace(name, node_of(symbol));
        };
        for (const ast::Symbol* symbol : instance.body.getPortList()) {
            const auto* port = symbol->as_if<ast::PortSymbol>();
            if (port != nullptr && port->internalSymbol != nullptr) note(*port->internalSymbol, port->name);
            if (port != nullptr && port->internalSymbol != nullptr && port->direction != ast::ArgumentDirection::In)
                outputs_.insert(node_of(*port->internalSymbol));
            for (const ast::InstanceSymbol* interface : interfaces_at(*symbol)) {
                for (const ast::Symbol& member : interface->body.members()) {
                    note(member, member.name);
                    outputs_.insert(node_of(member));
                }
            }
        }
    }

    void note_insides(const ast::Scope& scope) {
        for (const ast::Symbol& member : scope.members()) {
            if (member.isValue() && holds_state(member) && (&scope != &design_.body || port_of(member) == nullptr))
                follows_[Dependence::inside].insert(node_of(member));
        }
    }

    /// All that can ever be unknown.
    Nodes find_suspects(const Flows& flows) {
        std::map<Node, Nodes> edges;
        for (const auto& [written, sources] : flows.read_by_writers) {
            for (const Key& source : sources) edges[node_of(source)].insert(node_of(written));
        }
        Nodes unset{node_of(unknown_expression)};
        for (const ast::ValueSymbol* signal : flows.unset) unset.insert(node_of(*signal));
        const Nodes by_data = reached_from(unset, edges);
        for (const auto& [key, effects] : unseen_) {
            if (by_data.contains(node_of(key)))
                found_.dependence.unseen.insert(found_.dependence.unseen.end(), effects.begin(), effects.end());
        }
        for (const auto* more : {&follows_, &spoils_}) {
            for (const auto& [from, to] : *more) edges[from].insert(to.begin(), to.end());
        }
        for (const auto& [range, site] : sites_) {
            for (const Node source : site.sources) edges[source].insert(site.effects.begin(), site.effects.end());
        }
        unset.insert(outputs_.begin(), outputs_.end());
        unset.insert(Dependence::inside);
        return reached_from(unset, edges);
    }

    /// Verilator works out a recording condition only once, and would then wait for ever. So a plain one goes first.
    void wait_unrecorded(const ast::Statement& statement) {
        const auto* wait =
            statement.syntax != nullptr ? statement.syntax->as_if<syntax::WaitStatementSyntax>() : nullptr;
        if (wait == nullptr) return;
        const std::size_t start = wait->wait.location().offset();
        std::string code = simulation_.text().text.substr(start, wait->closeParen.location().offset() - start);
        std::ranges::replace(code, '\n', ' ');
        found_.insertions.emplace(start, code + ") ");
    }

    void record(std::pair<std::size_t, std::size_t> range, Site& site) {
        std::string code = simulation_.text().text.substr(range.first, range.second - range.first) + " ";
        std::ranges::replace(code, '\n', ' ');
        const std::size_t number = found_.dependence.reads.size();
        const bool is_truth = site.read.role == Role::condition || site.read.role == Role::wait;
        const std::string value =
            site.width <= 64 ? fmt::format("64'({})", code) : fmt::format("$sformatf(\"%h\", {})", code);
        // This is never taken. The simulator would drop a choice between equal values, with its condition.
        const std::string other = site.is_enum ? code + ".first()" : "~" + code;
        found_.insertions.emplace(
            range.first, is_truth ? fmt::format(R"x(($c1("hilt_steer({}, ", |({}), ")") && )x", number, code)
                                  : fmt::format(R"x(($c1("hilt_see({}, ", {}, ")") ? {}: )x", number, value, other));
        found_.insertions.emplace(range.second, " )");
        if (site.read.role != Role::copy || site.read.is_lenient) found_.wanted.merge(site.keys);
        site.read.sources.assign(site.sources.begin(), site.sources.end());
        site.read.effects.assign(site.effects.begin(), site.effects.end());
        found_.dependence.reads.push_back(std::move(site.read));
    }

    const Simulation& simulation_;
    const ast::InstanceSymbol& design_;
    const Elaboration& measured_;
    std::set<std::string_view> constant_words_;
    FoundReads found_;
    Context now_;
    Node count_ = mailboxes + 1;
    std::size_t groups_ = 0;
    std::map<std::pair<Key, std::string_view>, Node> nodes_;
    std::map<Node, Nodes> follows_;
    std::map<Node, Nodes> spoils_;
    Nodes outputs_;
    std::map<std::pair<std::size_t, std::size_t>, Site> sites_;
    std::vector<std::pair<Key, Nodes>> unseen_;
};

}  // namespace

FoundReads find_reads(const Simulation& simulation, const ast::InstanceSymbol& design, const Elaboration& measured,
                      const Flows& flows) {
    ReadWalk walk(simulation, design, measured);
    design.body.getCompilation().getRoot().visit(walk);
    return std::move(walk).finish(flows);
}

}  // namespace hilt::bench
