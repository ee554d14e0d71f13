#include "host/frontend/verilog/elaborate/libraries.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <slang/syntax/AllSyntax.h>

namespace hilt {
namespace {

std::vector<const syntax::ModuleDeclarationSyntax*> modules_of(const syntax::SyntaxTree& tree) {
    std::vector<const syntax::ModuleDeclarationSyntax*> modules;
    for (const syntax::MemberSyntax* member : tree.root().as<syntax::CompilationUnitSyntax>().members) {
        if (member->kind == syntax::SyntaxKind::ModuleDeclaration)
            modules.push_back(&member->as<syntax::ModuleDeclarationSyntax>());
    }
    return modules;
}

}  // namespace

std::set<std::string_view> guards_inside_modules(const syntax::SyntaxTree& tree) {
    std::set<slang::BufferID> headers;
    for (const syntax::ModuleDeclarationSyntax* module : modules_of(tree)) {
        for (const syntax::MemberSyntax* member : module->members) {
            const slang::BufferID buffer = member->getFirstToken().location().buffer();
            if (buffer != module->header->name.location().buffer() && buffer != module->endmodule.location().buffer())
                headers.insert(buffer);
        }
    }
    std::map<slang::SourceLocation, const syntax::DefineDirectiveSyntax*> in_order;
    for (const syntax::DefineDirectiveSyntax* macro : tree.getDefinedMacros())
        in_order.emplace(macro->name.location(), macro);
    std::set<std::string_view> guards;
    for (const auto& [location, macro] : in_order) {
        const bool is_first = headers.erase(location.buffer()) != 0;
        if (!is_first) continue;
        const std::string_view before =
            tree.sourceManager().getSourceText(location.buffer()).substr(0, location.offset());
        const std::size_t test = before.rfind("`ifndef");
        if (test != std::string_view::npos && before.find(macro->name.valueText(), test) != std::string_view::npos)
            guards.insert(macro->name.valueText());
    }
    return guards;
}

void drop_repeated_modules(const syntax::SyntaxTree& design, syntax::SyntaxTree& library) {
    std::set<std::string_view> names;
    for (const syntax::ModuleDeclarationSyntax* module : modules_of(design))
        names.insert(module->header->name.valueText());
    auto& unit = library.root().as<syntax::CompilationUnitSyntax>();
    std::vector<syntax::MemberSyntax*> kept;
    for (syntax::MemberSyntax* member : unit.members) {
        if (member->kind != syntax::SyntaxKind::ModuleDeclaration ||
            names.insert(member->as<syntax::ModuleDeclarationSyntax>().header->name.valueText()).second)
            kept.push_back(member);
    }
    unit.members = syntax::SyntaxList<syntax::MemberSyntax>(library.allocator(), kept);
}

bool is_in_specify(const syntax::SyntaxTree& tree, slang::SourceLocation location) {
    const slang::SourceManager& sources = tree.sourceManager();
    if (!location.valid() || location == slang::SourceLocation::NoLocation) return false;
    location = sources.getFullyExpandedLoc(location);
    const auto holds_it = [&](const syntax::MemberSyntax* member) {
        const auto* block = member->as_if<syntax::SpecifyBlockSyntax>();
        if (block == nullptr || block->endspecify.isMissing()) return false;
        const slang::SourceLocation start = sources.getFullyExpandedLoc(block->specify.location());
        const slang::SourceLocation end = sources.getFullyExpandedLoc(block->endspecify.location());
        return start.buffer() == end.buffer() && start < location && location < end;
    };
    return std::ranges::any_of(modules_of(tree),
                               [&](const auto* module) { return std::ranges::any_of(module->members, holds_it); });
}

}  // namespace hilt
