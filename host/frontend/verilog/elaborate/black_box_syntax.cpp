// The part of Elaboration that makes black boxes: it empties a module that has a source, and writes one for a module
// that has none.

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/ASTContext.h>
#include <slang/ast/expressions/MiscExpressions.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/symbols/ValueSymbol.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;

/// Whether the member has a say in what the ports are. If so, it loses the values that it gives them.
bool describes_ports(syntax::MemberSyntax& member, const std::set<std::string_view>& ports) {
    using enum SyntaxKind;
    const auto keep = [&](auto& declarators) {
        for (syntax::DeclaratorSyntax* declarator : declarators) declarator->initializer = nullptr;
        return std::ranges::any_of(declarators,
                                   [&](const auto* each) { return ports.contains(each->name.valueText()); });
    };
    if (auto* declaration = member.as_if<syntax::PortDeclarationSyntax>()) return keep(declaration->declarators);
    if (auto* declaration = member.as_if<syntax::DataDeclarationSyntax>()) return keep(declaration->declarators);
    if (auto* declaration = member.as_if<syntax::NetDeclarationSyntax>()) return keep(declaration->declarators);
    return member.kind == ParameterDeclarationStatement || member.kind == TypedefDeclaration ||
           member.kind == PackageImportDeclaration || member.kind == FunctionDeclaration;
}

/// The functions that stay are those that a width or a parameter may call. Others may read what is gone.
void drop_unused_functions(const syntax::ModuleHeaderSyntax& header, std::vector<syntax::MemberSyntax*>& members) {
    std::set<std::string_view> names;
    add_words(header, names);
    const auto is_unused = [&](const syntax::MemberSyntax* member) {
        const auto* function = member->as_if<syntax::FunctionDeclarationSyntax>();
        return function != nullptr && !names.contains(function->prototype->name->getLastToken().valueText());
    };
    for (std::size_t before = 0; std::exchange(before, names.size()) != names.size();) {
        for (const syntax::MemberSyntax* member : members) {
            if (!is_unused(member)) add_words(*member, names);
        }
    }
    std::erase_if(members, is_unused);
}

void empty_module(syntax::ModuleDeclarationSyntax& module, slang::BumpAllocator& allocator) {
    std::set<std::string_view> ports;
    if (auto* list =
            module.header->ports != nullptr ? module.header->ports->as_if<syntax::AnsiPortListSyntax>() : nullptr) {
        for (syntax::MemberSyntax* member : list->ports) {
            auto* port = member->as_if<syntax::ImplicitAnsiPortSyntax>();
            if (port != nullptr && port->header->getFirstToken().rawText() != "input")
                port->declarator->initializer = nullptr;
        }
    } else if (module.header->ports != nullptr) {
        add_words(*module.header->ports, ports);
    }
    std::vector<syntax::MemberSyntax*> members;
    for (syntax::MemberSyntax* member : module.members) {
        if (describes_ports(*member, ports)) members.push_back(member);
    }
    drop_unused_functions(*module.header, members);
    module.members = syntax::SyntaxList<syntax::MemberSyntax>(allocator, members);
}

/// Works out the ports of modules from their instances: a port is an output if nothing else drives what it is tied to.
class StubWriter {
public:
    explicit StubWriter(const Elaboration& design) : design_(design) {
        for (const Use& use : uses_in(design, design.top())) {
            if (use.kind == Use::Kind::subroutine) continue;
            (is_initial(use) ? initialised_ : driven_).insert(use.written.begin(), use.written.end());
        }
        for_each_member(design.top().body, [&](const ast::Symbol& symbol) {
            const auto* port = symbol.as_if<ast::PortSymbol>();
            if (port != nullptr && port->direction == ast::ArgumentDirection::In && port->internalSymbol != nullptr)
                driven_.insert(signal_behind(*port->internalSymbol));
            if (symbol.kind == ast::SymbolKind::DefParam) add_defparam(*symbol.getSyntax());
        });
    }

    void add(const ast::UninstantiatedDefSymbol& instance) {
        Stub& stub = stubs_[instance.definitionName];
        const auto& written = instance.getSyntax()->as<syntax::HierarchicalInstanceSyntax>();
        if (written.decl == nullptr || !written.decl->dimensions.empty()) throw refuse(instance, "this is an array");
        if (const auto* values = written.parent->as<syntax::HierarchyInstantiationSyntax>().parameters) {
            for (const syntax::ParamAssignmentSyntax* value : values->parameters) {
                const auto* named = value->as_if<syntax::NamedParamAssignmentSyntax>();
                if (named == nullptr) throw refuse(instance, "its parameters are not given by name");
                stub.parameters.insert(declared_parameter(named->name));
            }
        }
        stub.parameters.insert(defparams_[instance.name].begin(), defparams_[instance.name].end());
        for (const syntax::PortConnectionSyntax* connection : written.connections) {
            const auto* named = connection->as_if<syntax::NamedPortConnectionSyntax>();
            if (named == nullptr) throw refuse(instance, "its ports are not connected by name");
            const std::string name = identifier(named->name.valueText());
            if (std::ranges::find(stub.order, name) == stub.order.end()) stub.order.push_back(name);
            if (named->expr == nullptr && named->openParen) continue;
            const std::string declared = declaration(instance, *named);
            if (stub.ports.try_emplace(name, declared).first->second != declared)
                throw refuse(instance, fmt::format("its instances differ in the width or direction of '{}'", name));
        }
    }

    [[nodiscard]] std::string text(const std::string& module) {
        Stub& stub = stubs_[module];
        std::vector<std::string> ports;
        ports.reserve(stub.order.size());
        for (const std::string& name : stub.order)
            ports.push_back(fmt::format("{} {}", stub.ports.try_emplace(name, "input wire").first->second, name));
        return fmt::format("module {} #({}) ({}); endmodule\n", identifier(module), fmt::join(stub.parameters, ", "),
                           fmt::join(ports, ", "));
    }

private:
    struct Stub {
        std::set<std::string> parameters;
        std::vector<std::string> order;
        std::map<std::string, std::string> ports;
    };

    void add_defparam(const syntax::SyntaxNode& written) {
        const auto* name = written.as<syntax::DefParamAssignmentSyntax>().name->as_if<syntax::ScopedNameSyntax>();
        if (name == nullptr) return;
        defparams_[name->left->getLastToken().valueText()].insert(declared_parameter(name->getLastToken()));
    }

    static std::string declared_parameter(slang::parsing::Token name) {
        return fmt::format("parameter {} = 0", identifier(name.valueText()));
    }

    [[nodiscard]] Error refuse(const ast::UninstantiatedDefSymbol& instance, const std::string& why) const {
        return design_.error("black-box-ports"_name, instance.location,
                             fmt::format("hilt cannot infer the ports of '{}': {}", instance.definitionName, why),
                             "add a file that declares the module with its ports; it needs no body");
    }

    std::string declaration(const ast::UninstantiatedDefSymbol& instance,
                            const syntax::NamedPortConnectionSyntax& port) {
        const ast::ASTContext context(*instance.getParentScope(), ast::LookupLocation::max);
        const syntax::ExpressionSyntax* written =
            port.expr != nullptr ? context.requireSimpleExpr(*port.expr) : nullptr;
        const ast::Expression* value = written != nullptr ? &ast::Expression::bind(*written, context) : nullptr;
        const ast::Symbol* named =
            port.expr == nullptr ? ast::Lookup::unqualified(*context.scope, port.name.valueText()) : nullptr;
        if (named != nullptr)
            value = &ast::ValueExpressionBase::fromSymbol(context, *named, nullptr, port.sourceRange());
        if (value == nullptr || !value->type->isIntegral())
            throw refuse(instance, fmt::format("'{}' is not tied to a vector", port.name.valueText()));
        const Signals signals = signals_in(*value);
        const auto is_inout = [](const ast::ValueSymbol* signal) {
            const ast::PortSymbol* outer = port_of(*signal);
            return outer != nullptr && outer->direction == ast::ArgumentDirection::InOut;
        };
        const std::size_t top = value->type->getBitWidth() - 1;
        if (!signals.empty() && std::ranges::all_of(signals, is_inout)) return fmt::format("inout wire [{}:0]", top);
        const bool is_output = !signals.empty() && std::ranges::none_of(signals, [&](const ast::ValueSymbol* signal) {
            return driven_.contains(signal);
        });
        for (const ast::ValueSymbol* signal : signals) {
            if (is_output && initialised_.contains(signal))
                throw refuse(instance,
                             fmt::format("it may read or drive '{}', which has only an initial value", signal->name));
        }
        if (is_output && bare(*value).kind == ast::ExpressionKind::NamedValue &&
            !taken_.insert(*signals.begin()).second)
            throw refuse(instance, fmt::format("which black box drives '{}' is not clear", (*signals.begin())->name));
        return fmt::format("{} wire [{}:0]", is_output ? "output" : "input", top);
    }

    const Elaboration& design_;
    Signals driven_;
    Signals initialised_;
    Signals taken_;
    std::map<std::string_view, Stub> stubs_;
    std::map<std::string_view, std::set<std::string>> defparams_;  ///< By the name of the instance.
};

}  // namespace

void Elaboration::make_black_boxes(const DesignOptions& options) {
    for (const std::string& name : options.black_boxes) {
        if (name == top_name_) {
            throw input_error("bad-black-box"_name, {},
                              fmt::format("'{}' is the top module, so it cannot be a black box", name),
                              "give --black-box a module that it uses");
        }
        black_boxes_[name] = false;
    }
    for (const auto& tree : trees_) {
        for (syntax::MemberSyntax* member : tree->root().as<syntax::CompilationUnitSyntax>().members) {
            if (member->kind != SyntaxKind::ModuleDeclaration) continue;
            auto& module = member->as<syntax::ModuleDeclarationSyntax>();
            const auto found = black_boxes_.find(module.header->name.valueText());
            if (found == black_boxes_.end()) continue;
            found->second = true;
            empty_module(module, tree->allocator());
        }
    }
    if (std::ranges::all_of(black_boxes_, [](const auto& box) { return box.second; })) return;

    compile(top_name_, options.parameters);
    StubWriter stubs(*this);
    std::map<std::string, Place> used;
    for_each_member(top_->body, [&](const ast::Symbol& symbol) {
        const auto* instance = symbol.as_if<ast::UninstantiatedDefSymbol>();
        if (instance == nullptr || !black_boxes_.contains(instance->definitionName)) return;
        stubs.add(*instance);
        used.try_emplace(std::string(instance->definitionName), place(symbol.location));
    });
    for (const auto& [name, origin] : used) trees_.push_back(parse_added(stubs.text(name), "", origin));
}

}  // namespace hilt
