#include "host/frontend/verilog/rewrite/printer.hpp"

#include <algorithm>
#include <cctype>

#include <slang/parsing/LexerFacts.h>

namespace hilt {
namespace {

using slang::parsing::Token;
using slang::parsing::TokenKind;
using syntax::SyntaxKind;

/// These are several tokens to the parser, or one, but must not come apart when they are read again.
bool is_glued(const syntax::SyntaxNode& node) {
    return node.kind == SyntaxKind::IntegerVectorExpression || node.kind == SyntaxKind::ImplicitEventControl ||
           node.kind == SyntaxKind::WildcardPortConnection;
}

std::string spelling(Token token) {
    // Yosys lacks these two. They are replaced here, not by an edit, because probes repeat the text of conditions.
    if (token.rawText() == "$onehot") return "`HILT__ONEHOT";
    if (token.rawText() == "$onehot0") return "`HILT__ONEHOT0";
    return token.kind == TokenKind::Identifier ? identifier(token.valueText()) : std::string(token.rawText());
}

class Printer {
public:
    Printer(const Elaboration* design, const Edits* inner, const Edits* outer)
        : design_(design), inner_(inner), outer_(outer) {}

    void print(const syntax::SyntaxNode& node) {
        if (node.kind == SyntaxKind::AttributeInstance) return;
        if (variation_ != nullptr && variation_->instead.contains(&node)) {
            put(variation_->instead.at(&node));
            return;
        }
        if (outer_ != nullptr && outer_->originals.contains(&node)) {
            const Edits* outer = std::exchange(outer_, nullptr);
            print(node);
            outer_ = outer;
            if (!outer_->twins.contains(&node)) return;
        }
        edited(find(outer_, &Edits::nodes, &node), find(inner_, &Edits::nodes, &node), [&] {
            const bool was_glued = std::exchange(glued_, glued_ || is_glued(node));
            if (glued_ && !was_glued) put(" ");
            for (std::size_t i = 0; i < node.getChildCount(); ++i) {
                if (const syntax::SyntaxNode* child = node.childNode(i)) {
                    print(*child);
                } else if (const Token token = node.childToken(i); token && !token.isMissing()) {
                    print(token);
                }
            }
            glued_ = was_glued;
        });
    }

    SourceFile result{"design.sv"};

private:
    template <typename Table, typename Key>
    static const Edit* find(const Edits* edits, Table Edits::* table, const Key& key) {
        if (edits == nullptr) return nullptr;
        const auto found = (edits->*table).find(key);
        return found == (edits->*table).end() ? nullptr : &found->second;
    }

    template <typename Body>
    void edited(const Edit* outer, const Edit* inner, const Body& body) {
        const bool is_enclosed = (outer != nullptr && outer->is_enclosed) || (inner != nullptr && inner->is_enclosed);
        if (is_enclosed) put("begin");
        for (const Edit* edit : {outer, inner}) {
            if (edit != nullptr) put(edit->before);
        }
        if (outer != nullptr && outer->instead) {
            put(*outer->instead);
        } else if (inner != nullptr && inner->instead) {
            put(*inner->instead);
        } else {
            body();
        }
        for (const Edit* edit : {inner, outer}) {
            if (edit == nullptr) continue;
            put(edit->after);
            for (const Piece& piece : edit->then) print(piece);
        }
        if (is_enclosed) put("end");
    }

    void print(const Piece& piece) {
        put(piece.text);
        const Variation* variation = std::exchange(variation_, piece.variation ? piece.variation.get() : variation_);
        const Edits* outer = std::exchange(outer_, piece.variation && piece.variation->is_plain ? nullptr : outer_);
        if (piece.node != nullptr) print(*piece.node);
        outer_ = outer;
        variation_ = variation;
    }

    void print(Token token) {
        if (token.rawText().empty()) return;
        if (design_ != nullptr && !glued_) follow(design_->place(token.location()));
        const slang::SourceLocation location = token.location();
        edited(find(outer_, &Edits::tokens, location), find(inner_, &Edits::tokens, location),
               [&] { put(spelling(token)); });
    }

    /// Starts a new line wherever the source does, so that a tool's message can be traced back.
    void follow(Place place) {
        std::vector<Place>& lines = result.origins;
        if (!lines.empty() && lines.back().line == place.line && lines.back().file == place.file) return;
        if (!lines.empty()) result.text += '\n';
        lines.push_back(std::move(place));
    }

    void put(std::string_view text) {
        if (text.empty()) return;
        if (!glued_) result.text += ' ';
        result.text += text;
        if (!result.origins.empty()) {
            result.origins.resize(result.origins.size() + static_cast<std::size_t>(std::ranges::count(text, '\n')),
                                  Place(result.origins.back()));
        }
    }

    const Elaboration* design_;
    const Edits* inner_;
    const Edits* outer_;
    const Variation* variation_ = nullptr;
    bool glued_ = false;
};

}  // namespace

void Edits::wrap(const syntax::SyntaxNode& node, const std::string& opening, const std::string& closing) {
    Edit& edit = nodes[&node];
    edit.before = opening + " " + edit.before;
    edit.after += " " + closing;
}

std::string identifier(std::string_view name) {
    using slang::parsing::KeywordVersion;
    const auto starts = [](unsigned char character) { return std::isalpha(character) != 0 || character == '_'; };
    const auto continues = [&](unsigned char character) {
        return starts(character) || std::isdigit(character) != 0 || character == '$';
    };
    const bool simple = !name.empty() && starts(name.front()) && std::ranges::all_of(name, continues) &&
                        !slang::parsing::LexerFacts::getKeywordTable(KeywordVersion::v1800_2023)->contains(name);
    return simple ? std::string(name) : "\\" + std::string(name) + " ";
}

std::string print_code(const syntax::SyntaxNode& node, const Edits* edits) {
    Printer printer(nullptr, edits, nullptr);
    printer.print(node);
    return printer.result.text;
}

SourceFile print_design(const Elaboration& design, const Edits& inner, const Edits& outer) {
    Printer printer(&design, &inner, &outer);
    for (const syntax::SyntaxNode* declaration : design.declarations()) printer.print(*declaration);
    printer.result.text += '\n';
    return printer.result;
}

}  // namespace hilt
