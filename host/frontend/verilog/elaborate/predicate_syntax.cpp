// The part of Elaboration that puts the user's predicates and monitor into the top module, where every name means what
// it means to the design.

#include <fmt/format.h>
#include <slang/parsing/Preprocessor.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;

/// Whether the member is still `wire NAME = |(...);`, and the user's text has not closed the parenthesis.
bool is_one_expression(const syntax::MemberSyntax& member) {
    const auto& nets = member.as<syntax::NetDeclarationSyntax>().declarators;
    return nets.size() == 1 && nets[0]->initializer->expr->kind == SyntaxKind::UnaryBitwiseOrExpression &&
           nets[0]->initializer->expr->as<syntax::PrefixUnaryExpressionSyntax>().operand->kind ==
               SyntaxKind::ParenthesizedExpression;
}

/// People write assumptions as properties. Within one step, their implication is that of expressions.
std::string expression_text(const Predicate& predicate) {
    std::string text = predicate.text;
    if (text.find("|=>") != std::string::npos || text.find("##") != std::string::npos) {
        throw input_error("not-an-expression"_name, predicate.place,
                          "hilt takes an expression here, not a property over several steps",
                          "write 'a |=> b' as '$past(a) -> b'");
    }
    const std::size_t at = text.find("|->");
    if (at == std::string::npos) return text;
    if (text.find("->") != text.rfind("->"))
        throw input_error("mixed-implications"_name, predicate.place, "'|->' is mixed with another implication here",
                          "write each as '->', with parentheses");
    text[at] = ' ';
    return text;
}

}  // namespace

std::shared_ptr<syntax::SyntaxTree> Elaboration::parse_added(const std::string& source, const std::string& text,
                                                             const Place& origin) {
    const slang::SourceBuffer buffer = sources_->assignText(source);
    additions_.emplace(buffer.id, Addition{origin, text});
    const auto& tree = added_trees_.emplace_back(syntax::SyntaxTree::fromBuffer(
        buffer, *sources_, trees_.front()->options(), trees_.front()->getDefinedMacros()));
    throw_errors(tree->diagnostics());
    return tree;
}

syntax::MemberSyntax& Elaboration::parse_addition(const std::string& opening, const std::string& text,
                                                  const std::string& closing, const Place& origin) {
    const auto tree =
        parse_added(fmt::format("module added; {}\n{}\n{} endmodule\n", opening, text, closing), text, origin);
    auto& modules = tree->root().as<syntax::CompilationUnitSyntax>().members;
    auto& members = modules[0]->as<syntax::ModuleDeclarationSyntax>().members;
    if (modules.size() != 1 || members.size() != 1 || (!opening.empty() && !is_one_expression(*members[0])))
        throw input_error("not-an-expression"_name, origin, "this is not one expression",
                          "check its parentheses, and leave out any semicolon");
    return *members[0];
}

syntax::MemberSyntax& Elaboration::add_monitor(const fs::path& file) {
    const fs::path full = fs::weakly_canonical(file);
    if (!given_names_.emplace(full, file.string()).second || sources_->isCached(full)) {
        throw input_error("bad-monitor"_name, {file.string()}, "the monitor's file is also one of the design's",
                          "keep the monitor in a file of its own, and name that only as the monitor");
    }
    const auto tree =
        syntax::SyntaxTree::fromBuffer(sources_->assignText(full.string(), read_text(file) + "\n"), *sources_,
                                       trees_.front()->options(), trees_.front()->getDefinedMacros());
    trees_.push_back(tree);
    throw_errors(tree->diagnostics());
    const auto& members = tree->root().as<syntax::CompilationUnitSyntax>().members;
    if (members.size() != 1 || members[0]->kind != SyntaxKind::ModuleDeclaration ||
        !nodes_in<syntax::HierarchyInstantiationSyntax>(*members[0]).empty()) {
        throw input_error("bad-monitor"_name, {file.string()}, "a monitor is one module, with no instances in it",
                          "move anything else into that module");
    }
    const slang::parsing::Token name = members[0]->as<syntax::ModuleDeclarationSyntax>().header->name;
    return parse_addition("", identifier(name.valueText()) + " monitor (.*);", "", {file.string()});
}

void Elaboration::add_predicates(const DesignOptions& options) {
    if (options.predicates.empty()) return;
    for (syntax::MemberSyntax* member : trees_.front()->root().as<syntax::CompilationUnitSyntax>().members) {
        auto* module = member->as_if<syntax::ModuleDeclarationSyntax>();
        if (module == nullptr || module->header->name.valueText() != top_name_) continue;
        std::vector<syntax::MemberSyntax*> members(module->members.begin(), module->members.end());
        if (!options.monitor.empty()) members.push_back(&add_monitor(options.monitor));
        for (std::size_t i = 0; i < options.predicates.size(); ++i) {
            const Predicate& predicate = options.predicates[i];
            members.push_back(&parse_addition(fmt::format("wire {} = |(", predicate_net(i)), expression_text(predicate),
                                              ");", predicate.place));
        }
        for (syntax::MemberSyntax* child : members) child->parent = module;
        module->members = syntax::SyntaxList<syntax::MemberSyntax>(trees_.front()->allocator(), members);
        return;
    }
}

bool Elaboration::is_added(slang::SourceLocation location) const {
    return !additions_.empty() && location.valid() && additions_.contains(written_at(location).buffer());
}

Place Elaboration::Addition::place(std::size_t line, std::size_t column) const {
    if (origin.line == 0 || line < 2 || line - 2 > static_cast<std::size_t>(std::ranges::count(text, '\n')))
        return origin;
    return {origin.file, origin.line + line - 2, line == 2 ? origin.column + column - 1 : column};
}

std::string predicate_net(std::size_t index) {
    return fmt::format("hilt__predicate{}", index);
}

}  // namespace hilt
