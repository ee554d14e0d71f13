#include "host/frontend/testbench/simulation.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <slang/diagnostics/DiagnosticEngine.h>
#include <slang/parsing/ParserMetadata.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt::bench {
namespace {

std::vector<const syntax::ModuleDeclarationSyntax*> declarations_in(const syntax::SyntaxNode& root) {
    std::vector<const syntax::ModuleDeclarationSyntax*> found;
    for (const syntax::MemberSyntax* member : root.as<syntax::CompilationUnitSyntax>().members) {
        if (const auto* declaration = member->as_if<syntax::ModuleDeclarationSyntax>()) found.push_back(declaration);
    }
    return found;
}

std::size_t start_of(const syntax::SyntaxNode& node) {
    return node.sourceRange().start().offset();
}

/// Turns a part of the text into spaces, but for its line ends and directives, so that all places stay.
void blank(std::string& text, slang::SourceRange range) {
    bool in_directive = false;
    for (std::size_t at = range.start().offset(); at < range.end().offset(); ++at) {
        in_directive = text[at] != '\n' && (in_directive || text[at] == '`');
        if (!in_directive && text[at] != '\n') text[at] = ' ';
    }
}

struct Waits : Visitor<Waits> {
    template <std::derived_from<ast::Statement> Node>
    void handle(const Node& statement) {
        using enum ast::StatementKind;
        for (const ast::StatementKind kind : {Timed, Wait, WaitFork, WaitOrder, Return, Disable})
            found = found || statement.kind == kind;
        visitDefault(statement);
    }
    void handle(const ast::AssignmentExpression& assignment) {
        found = found || (assignment.timingControl != nullptr && assignment.isBlocking());
    }
    void handle(const ast::CallExpression& call) {
        found = found || (!call.isSystemCall() && call.getSubroutineKind() == ast::SubroutineKind::Task);
    }

    bool found = false;
};

}  // namespace

Simulation::Simulation(Text text) : text_(std::move(text)) {
    parse();
    if (drop_repeats()) parse();
}

void Simulation::parse() {
    tree_.reset();
    sources_ = std::make_unique<slang::SourceManager>();
    tree_ = syntax::SyntaxTree::fromBuffer(sources_->assignText("testbench", text_.text), *sources_);
    const slang::Diagnostics& diagnostics = tree_->diagnostics();
    const auto* const first = std::ranges::find_if(diagnostics, &slang::Diagnostic::isError);
    if (first != diagnostics.end()) throw error(*first);
}

bool Simulation::drop_repeats() {
    std::map<std::pair<bool, std::string_view>, const syntax::ModuleDeclarationSyntax*> known;
    bool has_dropped = false;
    for (const syntax::ModuleDeclarationSyntax* declaration : declarations_in(root())) {
        const slang::parsing::Token name = declaration->header->name;
        const bool is_package = declaration->kind == syntax::SyntaxKind::PackageDeclaration;
        const auto [first, is_new] = known.try_emplace({is_package, name.valueText()}, declaration);
        if (is_new) continue;
        if (start_of(*first->second) < text_.testbench_start && start_of(*declaration) < text_.library_start &&
            !declaration->isEquivalentTo(*first->second)) {
            throw error("duplicate"_name, name.location(),
                        fmt::format("'{}' is declared here again, and not as at {}", name.valueText(),
                                    to_text(place(first->second->header->name.location()))),
                        "keep one of the two, and list its file with the design");
        }
        blank(text_.text, declaration->sourceRange());
        has_dropped = true;
    }
    return has_dropped;
}

std::unique_ptr<ast::Compilation> Simulation::compile(const std::string& top,
                                                      const std::vector<std::string>& parameters) const {
    using enum ast::CompilationFlags;
    ast::CompilationOptions settings = lenient_settings();
    for (const ast::CompilationFlags flag :
         {AllowUnnamedGenerate, AllowVirtualIfaceWithOverride, AllowArrayConcatAssignPattern})
        settings.flags |= flag;
    settings.errorLimit = 0;
    settings.topModules.emplace(top);
    settings.paramOverrides = parameters;
    slang::Bag bag;
    bag.set(settings);
    auto compilation = std::make_unique<ast::Compilation>(bag);
    compilation->addSyntaxTree(tree_);
    return compilation;
}

std::vector<std::string> Simulation::tops(std::size_t start, std::size_t end) const {
    std::set<std::string_view> used;
    for (const syntax::HierarchyInstantiationSyntax* instances : tree_->getMetadata().globalInstances) {
        if (start_of(*instances) < end) used.insert(instances->type.valueText());
    }
    std::vector<std::string> names;
    for (const syntax::ModuleDeclarationSyntax* declaration : declarations_in(root())) {
        const std::string_view name = declaration->header->name.valueText();
        const bool can_run = declaration->kind == syntax::SyntaxKind::ModuleDeclaration ||
                             declaration->kind == syntax::SyntaxKind::ProgramDeclaration;
        if (can_run && start <= start_of(*declaration) && start_of(*declaration) < end && !used.contains(name))
            names.emplace_back(name);
    }
    return names;
}

Place Simulation::place(slang::SourceLocation location) const {
    if (!location.valid() || location == slang::SourceLocation::NoLocation) return {};
    return {std::string(sources_->getFileName(location)), sources_->getLineNumber(location),
            sources_->getColumnNumber(location)};
}

Error Simulation::error(DiagnosticName name, slang::SourceLocation location, std::string message,
                        std::string hint) const {
    return input_error(name, place(location), std::move(message), std::move(hint));
}

Error Simulation::error(const slang::Diagnostic& diagnostic) const {
    return error("bad-verilog"_name, diagnostic.location, slang::DiagnosticEngine(*sources_).formatMessage(diagnostic),
                 "mend it, or run the testbench in your own simulator, and give its waveform to --vcd");
}

bool may_wait(const ast::Statement& statement) {
    Waits waits;
    statement.visit(waits);
    return waits.found;
}

std::vector<std::string> missing_modules(const std::string& text) {
    slang::SourceManager sources;
    const auto tree = syntax::SyntaxTree::fromBuffer(sources.assignText("testbench", text), sources);
    const std::vector<std::string_view> referenced = tree->getMetadata().getReferencedSymbols();
    std::set<std::string_view> missing(referenced.begin(), referenced.end());
    for (const std::string_view name : tree->getMetadata().getDeclaredSymbols()) missing.erase(name);
    return {missing.begin(), missing.end()};
}

}  // namespace hilt::bench
