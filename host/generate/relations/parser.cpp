#include "host/generate/relations/parser.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "host/model/text/names.hpp"
#include "host/model/text/numbers.hpp"

namespace hilt::relations {
namespace {

struct Infix {
    std::string_view text;
    Op op;
    int strength;
};

constexpr std::size_t longest_number = 4096;
constexpr int of_comparisons = 4;
constexpr int of_signs = 7;
constexpr auto infixes = std::to_array<Infix>({
    {"implies", Op::implication, 1},
    {"or", Op::disjunction, 2},
    {"xor", Op::exclusion, 2},
    {"and", Op::conjunction, 3},
    {"==", Op::equals, 4},
    {"=", Op::equals, 4},
    {"<>", Op::differs, 4},
    {"!=", Op::differs, 4},
    {"<", Op::less, 4},
    {"<=", Op::at_most, 4},
    {">", Op::greater, 4},
    {">=", Op::at_least, 4},
    {"+", Op::plus, 5},
    {"-", Op::minus, 5},
    {"*", Op::times, 6},
    {"/", Op::divide, 6},
    {"%", Op::modulo, 6},
});

Error too_deep(const Place& place) {
    return input_error("too-deep"_name, place, fmt::format("this expression is more than {} levels deep", most_nesting),
                       "write it with fewer operators and parentheses");
}

Expression node(Op op, const Token& token) {
    return {op, token.place, token.text};
}

Expression number(const Token& token) {
    if (token.text.size() > longest_number) {
        throw input_error("too-large"_name, token.place,
                          fmt::format("this number has more than {} digits", longest_number),
                          "write it as a product of smaller ones");
    }
    Expression literal = node(Op::literal, token);
    std::string text = lower_case(token.text);
    std::erase(text, '_');
    const auto refusal = [&] {
        return input_error("bad-number"_name, token.place, fmt::format("{} is not a number", excerpt(token.text)),
                           "write one as 42, 0x2a, 0b101010 or 0.15");
    };
    if (text.find('.') != std::string::npos) {
        double real = 0;
        if (!read_number(text, real)) throw refusal();
        literal.value = Value::of_real(real);
        literal.type.kind = Type::Kind::real;
        return literal;
    }
    const std::size_t base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : 10;
    if (base != 10) text.erase(0, 2);
    if (text.empty()) throw refusal();
    Integer integer;
    for (const char c : text) {
        const std::size_t digit = std::string_view("0123456789abcdef").find(c);
        if (digit >= base) throw refusal();
        integer = (integer * base) + digit;
    }
    literal.value = Value(std::move(integer));
    literal.type.kind = Type::Kind::integer;
    return literal;
}

class Parser {
public:
    explicit Parser(Tokens& tokens) : tokens_(tokens) {}

    Expression expression(int weakest = 1) {
        if (++depth_ > most_nesting) throw too_deep(tokens_.peek().place);
        Expression left = prefixed();
        for (const Infix* infix = next_infix(); infix != nullptr && infix->strength >= weakest; infix = next_infix()) {
            Expression joined = node(infix->op, tokens_.take());
            std::vector<Expression> operands;
            operands.push_back(std::move(left));
            operands.push_back(expression(infix->strength + (infix->op == Op::implication ? 0 : 1)));
            left = with_operands(std::move(joined), std::move(operands));
        }
        --depth_;
        return left;
    }

private:
    [[nodiscard]] const Infix* next_infix() const {
        const auto* found = std::ranges::find_if(infixes, [&](const Infix& infix) { return tokens_.at(infix.text); });
        return found == infixes.end() ? nullptr : found;
    }

    Expression prefixed() {
        const bool is_not = tokens_.at("not");
        if (is_not || tokens_.at("-") || tokens_.at("~")) {
            Expression prefix = node(is_not ? Op::is_false : Op::negate, tokens_.take());
            return with_operands(std::move(prefix), {expression(is_not ? of_comparisons : of_signs)});
        }
        Expression left = primary();
        while (tokens_.at("->") || tokens_.at(".")) {
            const bool is_arrow = tokens_.take().text == "->";
            Expression step =
                parse_name(tokens_, is_arrow ? "an operation" : "a property", "write it as in steps->last().valid");
            step.op = is_arrow ? Op::arrow : tokens_.at("(") ? Op::method : Op::property;
            std::vector<Expression> operands;
            operands.push_back(std::move(left));
            if (step.op != Op::property) arguments(step, operands);
            left = with_operands(std::move(step), std::move(operands));
        }
        return left;
    }

    void arguments(Expression& call, std::vector<Expression>& operands) {
        tokens_.expect("(", fmt::format("write {}(), with any arguments in the parentheses", call.name));
        if (tokens_.at_name() && (tokens_.at("|", 1) || (tokens_.at(":", 1) && tokens_.at("|", 3)))) {
            call.iterator = tokens_.take().text;
            while (!tokens_.accept("|")) tokens_.take();
        }
        for (bool more = !tokens_.at(")"); more; more = tokens_.accept(",")) operands.push_back(expression());
        tokens_.expect(")", fmt::format("close the arguments of '{}'", call.name));
    }

    Expression primary() {
        if (tokens_.peek().kind == Token::Kind::number) return number(tokens_.take());
        if (tokens_.peek().kind == Token::Kind::string || tokens_.at("true") || tokens_.at("false")) {
            const Token& token = tokens_.take();
            const bool is_string = token.kind == Token::Kind::string;
            Expression literal = node(Op::literal, token);
            literal.value = is_string ? Value(token.text) : Value::of_truth(token.text == "true");
            literal.type.kind = is_string ? Type::Kind::string : Type::Kind::boolean;
            return literal;
        }
        if (tokens_.at("(")) {
            const Place open = tokens_.take().place;
            Expression inner = expression();
            tokens_.expect(")", fmt::format("close the '(' at line {}, column {}", open.line, open.column));
            return inner;
        }
        std::vector<Expression> operands;
        if (tokens_.at("if")) {
            Expression choice = node(Op::choice, tokens_.take());
            for (const std::string_view keyword : {"then", "else", "endif"}) {
                operands.push_back(expression());
                tokens_.expect(keyword, "write if CONDITION then VALUE else VALUE endif");
            }
            return with_operands(std::move(choice), std::move(operands));
        }
        const std::string hint = "write a feature such as Size(w1), a property, a number or a string";
        if (next_infix() != nullptr) throw tokens_.unexpected("a value", hint);
        Expression named = parse_name(tokens_, "a value", hint);
        if (!tokens_.at("(")) return named;
        named.op = Op::call;
        arguments(named, operands);
        return with_operands(std::move(named), std::move(operands));
    }

    Tokens& tokens_;
    std::size_t depth_ = 0;
};

}  // namespace

Expression parse_expression(Tokens& tokens) {
    return Parser(tokens).expression();
}

Expression parse_name(Tokens& tokens, std::string_view what, std::string hint) {
    if (!tokens.at_name()) throw tokens.unexpected(what, std::move(hint));
    return node(Op::name, tokens.take());
}

Expression with_operands(Expression expression, std::vector<Expression> operands) {
    expression.operands = std::move(operands);
    expression.height = expression.definition == nullptr ? 1 : expression.definition->height + 1;
    for (const Expression& operand : expression.operands) {
        expression.height = std::max(expression.height, operand.height + 1);
        expression.reads |= operand.reads;
    }
    if (expression.height > most_nesting) throw too_deep(expression.place);
    return expression;
}

}  // namespace hilt::relations
