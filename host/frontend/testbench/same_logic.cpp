#include "host/frontend/testbench/same_logic.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/testbench/additions.hpp"
#include "host/frontend/testbench/parameters.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt::bench {
namespace {

using Instances = std::vector<const ast::InstanceSymbol*>;

constexpr const char* one_text_hint =
    "hilt measures what synthesis sees, with SYNTHESIS defined and without translate_off text; let the testbench run "
    "that, for example with -D SYNTHESIS";

/// Tells the design that is measured from all else in the simulation.
class Hardware {
public:
    Hardware(const Simulation& simulation, const ast::InstanceSymbol& top, const Elaboration& measured)
        : simulation_(simulation), top_(top), measured_(measured) {
        for (const syntax::SyntaxNode* declaration : measured.declarations()) {
            const auto* module = declaration->as_if<syntax::ModuleDeclarationSyntax>();
            if (module != nullptr && module->kind != syntax::SyntaxKind::PackageDeclaration) {
                modules_.emplace(module->header->name.valueText(), module);
            } else if (declaration->kind != syntax::SyntaxKind::BindDirective &&
                       declaration->kind != syntax::SyntaxKind::EmptyMember) {
                compare_shared(*declaration);
            }
        }
        compare(top, measured.top());
        Instances interfaces;
        for (const ast::Symbol* port : top.body.getPortList())
            std::ranges::copy(interfaces_at(*port), std::back_inserter(interfaces));
        for (std::size_t i = 0; i < std::min(interfaces.size(), measured.interfaces().size()); ++i)
            compare(*interfaces[i], *measured.interfaces()[i]);
        if (const syntax::SyntaxNode* jump = additions.jump()) {
            throw simulation.error("other-logic"_name, jump->sourceRange().start(),
                                   "only a simulator sees this jump, so the testbench runs other logic", one_text_hint);
        }
    }

    [[nodiscard]] bool has(const ast::Symbol& symbol) const {
        if (additions.has(symbol.getSyntax())) return false;
        if (&symbol == &top_ || shared_.contains(symbol.getSyntax())) return true;
        if (const auto* instance = symbol.as_if<ast::InstanceSymbol>();
            instance != nullptr && (instance->getSyntax() == nullptr || is_bound(*instance)))
            return false;
        // The connections of a black box are the hardware's.
        if (const auto* body = symbol.as_if<ast::InstanceBodySymbol>();
            body != nullptr && measured_.black_boxes().contains(body->getDefinition().name))
            return false;
        const ast::Symbol* outer = outer_of(symbol);
        return outer != nullptr && has(*outer);
    }

    [[nodiscard]] bool encloses(const ast::Symbol& symbol) const {
        return &symbol == &top_ || (outer_of(symbol) != nullptr && encloses(*outer_of(symbol)));
    }

    Additions additions;

private:
    static const ast::Symbol* outer_of(const ast::Symbol& symbol) {
        if (const auto* body = symbol.as_if<ast::InstanceBodySymbol>()) return body->parentInstance;
        return symbol.getParentScope() != nullptr ? &symbol.getParentScope()->asSymbol() : nullptr;
    }

    [[nodiscard]] bool is_apart(const ast::InstanceSymbol& instance) const {
        return instance.getSyntax() == nullptr || is_bound(instance) ||
               measured_.black_boxes().contains(instance.getDefinition().name);
    }

    [[nodiscard]] Error other_text(slang::SourceLocation location) const {
        return measured_.error("other-logic"_name, location,
                               "the testbench runs other logic than this, which is what would be measured",
                               one_text_hint);
    }

    /// A package, or what stands outside all modules.
    void compare_shared(const syntax::SyntaxNode& declaration) {
        slang::SourceLocation nearest = declaration.sourceRange().start();
        for (const syntax::MemberSyntax* member : simulation_.root().as<syntax::CompilationUnitSyntax>().members) {
            if (member->kind != declaration.kind) continue;
            const std::optional<slang::SourceLocation> miss = additions.compare(declaration, *member);
            if (!miss) {
                shared_.insert(member);
                return;
            }
            nearest = std::max(nearest, *miss);
        }
        throw other_text(nearest);
    }

    [[nodiscard]] Instances instances_of(const ast::Scope& scope) const {
        Instances found;
        for (const ast::Symbol& symbol : scope.members()) {
            const auto* block = symbol.as_if<ast::GenerateBlockSymbol>();
            if (additions.has(symbol.getSyntax()) || (block != nullptr && block->isUninstantiated)) continue;
            const bool is_generate = block != nullptr || symbol.kind == ast::SymbolKind::GenerateBlockArray;
            std::ranges::copy_if(is_generate ? instances_of(symbol.as<ast::Scope>()) : instances_in(symbol),
                                 std::back_inserter(found), [&](const auto* each) { return !is_apart(*each); });
        }
        return found;
    }

    void compare(const ast::InstanceSymbol& ran, const ast::InstanceSymbol& wanted) {
        const syntax::SyntaxNode& text = *ran.getDefinition().getSyntax();
        const auto module = modules_.find(wanted.getDefinition().name);
        if (module != modules_.end() && compared_.insert(&text).second) {
            if (const std::optional<slang::SourceLocation> miss = additions.compare(*module->second, text))
                throw other_text(*miss);
        }
        if (const ast::ParameterSymbolBase* other = first_other_parameter(ran, wanted)) {
            throw simulation_.error(
                "other-logic"_name, ran.location,
                fmt::format("the testbench gives '{}' another value than it has in the design that would be measured",
                            other->symbol.getHierarchicalPath()),
                "set only value parameters of the design's top module, or put this one into a wrapper and measure "
                "that");
        }
        const Instances inner = instances_of(ran.body);
        const Instances wanted_inner = instances_of(wanted.body);
        if (inner.size() != wanted_inner.size()) throw other_text(wanted.getDefinition().location);
        for (std::size_t i = 0; i < inner.size(); ++i) compare(*inner[i], *wanted_inner[i]);
    }

    const Simulation& simulation_;
    const ast::InstanceSymbol& top_;
    const Elaboration& measured_;
    std::map<std::string_view, const syntax::SyntaxNode*> modules_;
    std::set<const syntax::SyntaxNode*> compared_;
    std::set<const syntax::SyntaxNode*> shared_;
};

/// Looks for foreign code that writes a signal of the hardware.
class Intrusions : public Visitor<Intrusions> {
public:
    Intrusions(const Simulation& simulation, const Hardware& hardware) : simulation_(simulation), hardware_(hardware) {}

    template <std::derived_from<ast::Symbol> Node>
    void handle(const Node& symbol) {
        Where inner{.is_foreign = !hardware_.has(symbol), .in_design = hardware_.encloses(symbol)};
        if constexpr (std::is_same_v<Node, ast::ProceduralBlockSymbol>) {
            inner.initialises = inner.in_design && symbol.procedureKind == ast::ProceduralBlockKind::Initial &&
                                !may_wait(symbol.getBody());
        }
        within(inner, [&] {
            if constexpr (std::is_same_v<Node, ast::InstanceSymbol>) write_references(symbol);
            visitDefault(symbol);
        });
    }

    void handle(const ast::InvalidSymbol& /*unused*/) {}

    template <std::derived_from<ast::Statement> Node>
    void handle(const Node& statement) {
        Where inner = where_;
        inner.is_foreign = inner.is_foreign || hardware_.additions.has(statement.syntax);
        inner.initialises = inner.initialises && statement.kind != ast::StatementKind::ProceduralAssign;
        within(inner, [&] { visitDefault(statement); });
    }

    void handle(const ast::NamedValueExpression& value) {
        if (where_.is_foreign || !hardware_.additions.has(value.symbol.getSyntax())) return;
        throw simulation_.error(
            "other-logic"_name, value.symbol.location,
            fmt::format("only a simulator sees this declaration of '{}', which the design uses", value.symbol.name),
            one_text_hint);
    }

    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        if (call.isSystemCall() || !where_.is_foreign) return;
        const ast::SubroutineSymbol& called = *std::get<0>(call.subroutine);
        for (std::size_t i = 0; i < std::min(call.arguments().size(), called.getArguments().size()); ++i) {
            const ast::FormalArgumentSymbol& formal = *called.getArguments()[i];
            if (formal.direction == ast::ArgumentDirection::Ref && !formal.flags.has(ast::VariableFlags::Const))
                note_write(*call.arguments()[i]);
        }
        if (!hardware_.has(called) || !entered_.emplace(&called, where_.initialises).second) return;
        Where inner = where_;
        if (inner.call == nullptr) inner.call = &call;
        within(inner, [&] { called.getBody().visit(*this); });
    }

    void note_write(const ast::Expression& target) const {
        if (!where_.is_foreign || where_.initialises) return;
        Signals signals = signals_in(target);
        if (const ast::Symbol* argument = target.getSymbolReference();
            argument != nullptr && argument->kind == ast::SymbolKind::FormalArgument)
            signals.insert(&argument->as<ast::ValueSymbol>());
        for (const ast::ValueSymbol* signal : signals) {
            // A variable of a package is the testbench's as much as the design's.
            if (!hardware_.has(*signal) ||
                (subroutine_around(*signal) != nullptr ? where_.call != nullptr : !hardware_.encloses(*signal)))
                continue;
            const slang::SourceLocation at = (where_.call != nullptr ? *where_.call : target).sourceRange.start();
            const std::string name = signal->getHierarchicalPath();
            if (where_.in_design) {
                throw simulation_.error(
                    "other-logic"_name, at,
                    fmt::format("only a simulator sees this write to '{}', so the testbench runs other logic", name),
                    one_text_hint);
            }
            throw simulation_.error(
                "writes-inside"_name, at,
                fmt::format("the testbench writes '{}' inside the design, which no test at its ports can do", name),
                "drive only the design's ports, or leave the module with that signal out with --black-box");
        }
    }

private:
    struct Where {
        bool is_foreign = true;
        bool in_design = false;
        bool initialises = false;
        const ast::Expression* call = nullptr;  ///< By which foreign code has entered a subroutine of the hardware.
    };

    void within(Where inner, const auto& work) {
        const Where outer = std::exchange(where_, inner);
        work();
        where_ = outer;
    }

    void write_references(const ast::InstanceSymbol& instance) const {
        for (const ast::PortConnection* connection : instance.getPortConnections()) {
            const auto* port = connection->port.as_if<ast::PortSymbol>();
            if (port != nullptr && port->direction == ast::ArgumentDirection::Ref &&
                connection->getExpression() != nullptr)
                note_write(*connection->getExpression());
        }
    }

    const Simulation& simulation_;
    const Hardware& hardware_;
    Where where_;
    std::set<std::pair<const ast::SubroutineSymbol*, bool>> entered_;
};

}  // namespace

void require_same_logic(const Simulation& simulation, const ast::InstanceSymbol& instance,
                        const Elaboration& measured) {
    const Hardware hardware(simulation, instance, measured);
    Intrusions intrusions(simulation, hardware);
    instance.body.getCompilation().getRoot().visit(intrusions);
}

}  // namespace hilt::bench
