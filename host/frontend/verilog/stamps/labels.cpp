#include "host/frontend/verilog/stamps/labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/ASTVisitor.h>

#include "hil/core/cache.hpp"
#include "host/frontend/verilog/elaborate/memory_image.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

std::string own_name_of(const ast::Symbol& symbol) {
    if (const auto* block = symbol.as_if<ast::GenerateBlockSymbol>();
        block != nullptr && block->getArrayIndex() != nullptr)
        return exact_text(*block->getArrayIndex());
    if (const auto* instance = symbol.as_if<ast::InstanceSymbol>(); instance != nullptr && symbol.name.empty())
        return fmt::format("{}", fmt::join(instance->arrayPath, ","));
    const auto* block = symbol.as_if<ast::GenerateBlockSymbol>();
    const auto* array = symbol.as_if<ast::GenerateBlockArraySymbol>();
    const bool is_numbered = (block != nullptr && block->isUnnamed) || (array != nullptr && array->isUnnamed);
    return is_numbered || symbol.kind == ast::SymbolKind::StatementBlock ? "" : std::string(symbol.name);
}

std::string operator_of(const Elaboration& design, const ast::Expression& expression) {
    if (const auto* unary = expression.as_if<ast::UnaryExpression>()) return std::string(toString(unary->op));
    if (const auto* binary = expression.as_if<ast::BinaryExpression>()) return std::string(toString(binary->op));
    if (const auto* access = expression.as_if<ast::MemberAccessExpression>()) return std::string(access->member.name);
    if (const auto* call = expression.as_if<ast::CallExpression>()) return std::string(call->getSubroutineName());
    if (const auto* range = expression.as_if<ast::ValueRangeExpression>())
        return std::string(toString(range->rangeKind));
    if (const auto* stream = expression.as_if<ast::StreamingConcatenationExpression>())
        return std::to_string(stream->getSliceSize());
    if (const auto* assignment = expression.as_if<ast::AssignmentExpression>())
        return assignment->isNonBlocking() ? "<=" : "=";
    const auto* select = expression.as_if<ast::RangeSelectExpression>();
    if (select == nullptr) return "";
    const bool is_fixed = select->getSelectionKind() == ast::RangeSelectionKind::Simple;
    return fmt::format("{} {} {}", toString(select->getSelectionKind()),
                       is_fixed ? exact_text(constant_value(design, select->left())) : "",
                       exact_text(constant_value(design, select->right())));
}

bool is_literal(const ast::Expression& expression) {
    using enum ast::ExpressionKind;
    const ast::ExpressionKind kind = expression.kind;
    return kind == IntegerLiteral || kind == UnbasedUnsizedIntegerLiteral || kind == RealLiteral ||
           kind == TimeLiteral || kind == StringLiteral;
}

}  // namespace

std::string exact_text(const slang::ConstantValue& value) {
    if (value.isInteger()) return value.integer().toString(slang::LiteralBase::Binary, false, slang::SVInt::MAX_BITS);
    if (!value.isUnpacked()) return value.toString();
    std::string text = "{";
    for (const slang::ConstantValue& element : value.elements()) text += exact_text(element) + ",";
    return text + "}";
}

std::uint64_t StampLabels::name(const ast::Symbol& symbol) {
    std::string path;
    for (const ast::Symbol* level = &symbol; level != nullptr;) {
        if (const auto* body = level->as_if<ast::InstanceBodySymbol>()) level = body->parentInstance;
        if (level == &design_.top() || level->getParentScope() == nullptr) break;
        if (const std::string own = own_name_of(*level); !own.empty()) path += own + ' ';
        level = &level->getParentScope()->asSymbol();
    }
    return graph_.word("name " + path);
}

std::uint64_t StampLabels::type(const ast::Type& given) {
    const ast::Type& own = given.getCanonicalType();
    if (const auto found = types_.find(&own); found != types_.end()) return found->second;
    if (const auto* enumeration = own.as_if<ast::EnumType>()) return type(enumeration->baseType);
    std::uint64_t hash = graph_.word(
        fmt::format("type {} {} {} {}", own.getBitWidth(), own.isSigned(), own.isFourState(), own.isIntegral()));
    if (own.isArray() && own.hasFixedRange()) {
        const slang::ConstantRange range = own.getFixedRange();
        hash = chained(hash, graph_.word(fmt::format("[{}:{}]", range.left, range.right)));
        hash = chained(hash, type(*own.getArrayElementType()));
    } else if (own.isStruct() || own.isPackedUnion() || own.isUnpackedUnion()) {
        hash = chained(hash, graph_.word(own.isStruct() ? "struct" : "union"));
        for (const ast::FieldSymbol& field : own.as<ast::Scope>().membersOfType<ast::FieldSymbol>())
            hash = chained(chained(hash, graph_.word(std::string(field.name))), type(field.getType()));
    }
    return types_[&own] = hash;
}

std::uint64_t StampLabels::signal(const ast::ValueSymbol& symbol) {
    const std::uint64_t hash = chained(name(symbol), type(symbol.getType()));
    const auto* net = symbol.as_if<ast::NetSymbol>();
    const std::string_view kind = net != nullptr ? net->netType.name : "wire";
    return kind == "wire" || kind == "tri" || kind == "uwire" ? hash : chained(hash, graph_.word(std::string(kind)));
}

std::optional<std::uint64_t> StampLabels::constant(const ast::Expression& expression) {
    const auto hash_of = [&](const slang::ConstantValue& value) {
        return graph_.word("constant " + exact_text(value));
    };
    const auto* named = expression.as_if<ast::ValueExpressionBase>();
    if (named != nullptr) {
        const auto* parameter = named->symbol.as_if<ast::ParameterSymbol>();
        const auto* enumerator = named->symbol.as_if<ast::EnumValueSymbol>();
        if (parameter == nullptr && enumerator == nullptr) return std::nullopt;
        const auto [entry, is_new] = parameters_.try_emplace(&named->symbol);
        if (is_new) entry->second = hash_of(parameter != nullptr ? parameter->getValue() : enumerator->getValue());
        return chained(entry->second, type(*expression.type));
    }
    const auto* call = expression.as_if<ast::CallExpression>();
    const bool asks_of_type = call != nullptr && call->isSystemCall() && operands_of(expression).empty();
    if (!is_literal(expression) && !asks_of_type) return std::nullopt;
    const slang::ConstantValue value = constant_value(design_, expression);
    if (!value) return std::nullopt;
    return chained(hash_of(value), type(*expression.type));
}

std::uint64_t StampLabels::operation(const ast::Expression& expression) {
    const std::string text = fmt::format("{} {}", toString(expression.kind), operator_of(design_, expression));
    return chained(graph_.word(text), type(*expression.type));
}

std::uint64_t StampLabels::image(const ast::Expression& file_name) {
    const slang::ConstantValue given = constant_value(design_, file_name);
    if (!given) return 0;
    const fs::path file = memory_image_file(design_, file_name.sourceRange.start(), given.convertToStr().str());
    const auto [entry, is_new] = images_.try_emplace(file.string());
    // Code that parameters switch off may name a file that is not there.
    if (is_new && fs::is_regular_file(file)) entry->second = graph_.word(sha256(memory_image_words(file)));
    return entry->second;
}

}  // namespace hilt
