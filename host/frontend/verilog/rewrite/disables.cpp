#include "host/frontend/verilog/rewrite/disables.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;

bool is_loop_syntax(const syntax::SyntaxNode& node) {
    using enum SyntaxKind;
    return node.kind == ForLoopStatement || node.kind == LoopStatement || node.kind == DoWhileStatement ||
           node.kind == ForeverStatement || node.kind == ForeachLoopStatement;
}

bool is_called(const syntax::SyntaxNode& node, std::string_view name) {
    if (const auto* subroutine = node.as_if<syntax::FunctionDeclarationSyntax>())
        return subroutine->prototype->name->getLastToken().valueText() == name;
    const auto* block = node.as_if<syntax::BlockStatementSyntax>();
    if (block != nullptr && block->blockName != nullptr) return block->blockName->name.valueText() == name;
    const auto* statement = node.as_if<syntax::StatementSyntax>();
    return statement != nullptr && statement->label != nullptr && statement->label->name.valueText() == name;
}

/// The nodes from the jump up to the one that it names. Empty if it is not inside that.
std::vector<const syntax::SyntaxNode*> way_out(const syntax::DisableStatementSyntax& jump) {
    std::vector<const syntax::SyntaxNode*> way;
    for (const syntax::SyntaxNode* node = &jump; node != nullptr; node = node->parent) {
        way.push_back(node);
        if (is_called(*node, jump.name->getLastToken().valueText())) return way;
    }
    return {};
}

/// Whether nothing runs between the end of the child and that of its parent.
bool ends_with_child(const syntax::SyntaxNode& parent, const syntax::SyntaxNode& child) {
    const auto* block = parent.as_if<syntax::BlockStatementSyntax>();
    return block != nullptr ? block->items[block->items.size() - 1] == &child : !is_loop_syntax(parent);
}

class JumpRewriter : public Visitor<JumpRewriter> {
public:
    JumpRewriter(const Elaboration& design, Edits& edits) : design_(design), edits_(edits) {}

    void handle(const ast::DisableStatement& node) {
        if (node.syntax == nullptr || !is_kept(*node.syntax)) return;
        const auto way = way_out(node.syntax->as<syntax::DisableStatementSyntax>());
        const ast::Symbol* named = node.target.getSymbolReference();
        if (!way.empty() && named != nullptr && named->getSyntax() == way.back()) return;
        throw design_.error("outer-disable"_name, node.sourceRange.start(),
                            "hilt cannot synthesise a 'disable' from outside the block that it ends",
                            "set a flag here, and test it in that block");
    }

    void rewrite(const syntax::SyntaxNode& declaration) {
        std::vector<Jump> jumps;
        for (const auto* written : nodes_in<syntax::DisableStatementSyntax>(declaration)) {
            if (is_kept(*written)) add(*written, jumps);
        }
        if (once_.empty() && jumps.empty()) return;
        for (const auto* written : nodes_in<syntax::JumpStatementSyntax>(declaration)) {
            const syntax::SyntaxNode* loop = written;
            while (loop != nullptr && !is_loop_syntax(*loop)) loop = loop->parent;
            if (loop != nullptr && is_kept(*written))
                jumps.push_back({written, loop, std::string(written->breakOrContinue.rawText())});
        }
        for (const syntax::SyntaxNode* block : once_)
            edits_.wrap(*block, "for (int hilt__once = 0; hilt__once < 1; hilt__once++)", "");
        for (const Jump& jump : jumps) leave(jump);
        once_.clear();
    }

private:
    struct Jump {
        const syntax::StatementSyntax* written;
        const syntax::SyntaxNode* loop;
        std::string keyword;
    };

    [[nodiscard]] bool is_kept(const syntax::SyntaxNode& statement) const {
        const syntax::SyntaxNode* node = &statement;
        while (node != nullptr && !is_simulation_only(*node)) node = node->parent;
        return node == nullptr && !design_.is_debug(statement);
    }

    void add(const syntax::DisableStatementSyntax& written, std::vector<Jump>& jumps) {
        std::vector<const syntax::SyntaxNode*> way = way_out(written);
        if (way.empty()) return;
        if (way.back()->kind == SyntaxKind::TaskDeclaration) {
            edits_[written].instead = "return;";
            return;
        }
        if (way.back()->kind == SyntaxKind::FunctionDeclaration) return;
        // The innermost statement that ends with the block will do, and keeps the shape of an asynchronous reset.
        while (way.size() > 1 && ends_with_child(*way.back(), *way[way.size() - 2])) way.pop_back();
        if (way.size() == 1) {
            edits_[written].instead = "begin end";
            return;
        }
        if (!is_loop_syntax(*way.back())) once_.insert(way.back());
        jumps.push_back({&written, way.back(), "break"});
    }

    /// A flag takes the jump through the loops that are in its way.
    void leave(const Jump& jump) {
        std::vector<const syntax::SyntaxNode*> crossed;
        for (const syntax::SyntaxNode* node = jump.written; node != jump.loop; node = node->parent) {
            if (is_loop_syntax(*node) || once_.contains(node)) crossed.push_back(node);
        }
        if (crossed.empty()) {
            edits_[*jump.written].instead = jump.keyword + ";";
            return;
        }
        const std::string flag = fmt::format("hilt__leaves{}", flags_++);
        edits_[*jump.written].instead = fmt::format("begin {} = 1'b1; break; end", flag);
        for (const syntax::SyntaxNode* loop : crossed) {
            const bool is_last = loop == crossed.back();
            edits_.wrap(*loop, is_last ? fmt::format("begin automatic logic {} = 1'b0;", flag) : "begin",
                        fmt::format("if ({}) {}; end", flag, is_last ? jump.keyword : "break"));
        }
    }

    const Elaboration& design_;
    Edits& edits_;
    std::set<const syntax::SyntaxNode*> once_;
    std::size_t flags_ = 0;
};

}  // namespace

void replace_disables(const Elaboration& design, Edits& edits) {
    JumpRewriter rewriter(design, edits);
    design.top().visit(rewriter);
    for (const syntax::SyntaxNode* declaration : design.declarations()) rewriter.rewrite(*declaration);
}

}  // namespace hilt
