#include "host/frontend/verilog/elaborate/assertions.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

/// Whether the statement can fail a simulation. A `cover` cannot.
bool is_check(const syntax::SyntaxNode& node) {
    if (syntax::ImmediateAssertionStatementSyntax::isKind(node.kind) ||
        syntax::ConcurrentAssertionStatementSyntax::isKind(node.kind)) {
        using enum syntax::SyntaxKind;
        return node.kind != ImmediateCoverStatement && node.kind != CoverPropertyStatement &&
               node.kind != CoverSequenceStatement && node.kind != RestrictPropertyStatement;
    }
    const auto* call = node.as_if<syntax::ExpressionStatementSyntax>();
    const std::string_view name = call != nullptr ? call->expr->getFirstToken().rawText() : "";
    return name == "$error" || name == "$fatal";
}

/// The places of the generate blocks that parameters switch off in every instance.
std::set<Place> unused_blocks(const Elaboration& design) {
    std::set<Place> unused;
    std::set<Place> used;
    const auto look_in = [&](const ast::Scope& scope) {
        for (const auto& block : scope.membersOfType<ast::GenerateBlockSymbol>()) {
            if (block.getSyntax() != nullptr)
                (block.isUninstantiated ? unused : used).insert(design.place(*block.getSyntax()));
        }
    };
    look_in(design.top().body);
    for_each_member(design.top().body, [&](const ast::Symbol& symbol) {
        if (const auto* instance = symbol.as_if<ast::InstanceSymbol>()) look_in(instance->body);
        if (const auto* block = symbol.as_if<ast::GenerateBlockSymbol>()) look_in(*block);
    });
    std::erase_if(unused, [&](const Place& place) { return used.contains(place); });
    return unused;
}

/// Goes from the top module through all that it instantiates or has bound into it.
class CheckSearch {
public:
    /// `read` is the design itself, or its sources as a simulator reads them.
    CheckSearch(const Elaboration& design, const Elaboration& read)
        : design_(design), read_(read), unused_(unused_blocks(design)) {}

    std::map<Place, std::string> run() && {
        std::vector<const syntax::SyntaxNode*> others;
        for (const syntax::SyntaxNode* member : read_.members()) {
            const auto* module = member->as_if<syntax::ModuleDeclarationSyntax>();
            if (module != nullptr && member->kind != syntax::SyntaxKind::PackageDeclaration) {
                unvisited_.emplace(module->header->name.valueText(), member);
            } else {
                others.push_back(member);
            }
        }
        enter(design_.top().getDefinition().name);
        for (const ast::InstanceSymbol* instance : design_.interfaces()) enter(instance->getDefinition().name);
        for (const syntax::SyntaxNode* member : others) visit(*member);
        return std::move(checks_);
    }

private:
    void enter(std::string_view name) {
        const auto module = unvisited_.extract(name);
        if (!module.empty() && !design_.black_boxes().contains(name)) visit(*module.mapped());
    }

    void visit(const syntax::SyntaxNode& node) {
        if (node.kind == syntax::SyntaxKind::ClassDeclaration) return;
        if (syntax::MemberSyntax::isKind(node.kind) &&
            (read_.is_added(node.getFirstToken().location()) || unused_.contains(read_.place(node))))
            return;
        if (is_check(node)) {
            checks_.try_emplace(read_.place(node), read_.text(node));
            return;
        }
        if (const auto* instantiation = node.as_if<syntax::HierarchyInstantiationSyntax>())
            enter(instantiation->type.valueText());
        for (const syntax::SyntaxNode* child : child_nodes(node)) visit(*child);
    }

    const Elaboration& design_;
    const Elaboration& read_;
    std::set<Place> unused_;
    std::map<Place, std::string> checks_;
    std::map<std::string_view, const syntax::SyntaxNode*> unvisited_;
};

bool hides_code(const std::string& file) {
    const std::string text = read_text(file);
    return std::ranges::any_of(std::array{"SYNTHESIS", "translate_off", "synthesis_off"},
                               [&](const char* word) { return text.find(word) != std::string::npos; });
}

}  // namespace

std::vector<UnrunAssertion> find_assertions(const Elaboration& design, const DesignOptions& options) {
    std::map<Place, std::string> checks = CheckSearch(design, design).run();
    if (std::ranges::any_of(design.files(), hides_code))
        checks.merge(CheckSearch(design, Elaboration(options, design)).run());
    std::vector<UnrunAssertion> assertions;
    assertions.reserve(checks.size());
    for (auto& [place, text] : checks) assertions.push_back({place, std::move(text)});
    return assertions;
}

}  // namespace hilt
