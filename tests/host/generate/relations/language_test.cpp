#include <catch2/generators/catch_generators.hpp>

#include "host/generate/relations/parser.hpp"
#include "host/generate/relations/scope.hpp"
#include "tests/host/generate/relations/fixture.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::relations {
namespace {

/// With `n` as the list 3, 1, 2, 1.
std::string value_of(const std::string& text) {
    Tokens tokens(text, "e");
    Scope scope({}, {{"n", Type::list_of({Type::Kind::integer})}});
    const Expression expression = scope.checked(parse_expression(tokens));
    REQUIRE(tokens.peek().kind == Token::Kind::end);
    Frame frame{Value(Shape::list, {Value(Integer(3)), Value(Integer(1)), Value(Integer(2)), Value(Integer(1))})};
    return to_text(evaluate(expression, frame), expression.type);
}

}  // namespace

TEST_CASE("operators and operations have their documented values") {
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"1 + 2 * 3 - ~4 % 3", "8"},
        {"7 / 2", "3"},
        {"7 / 2.0", "3.5"},
        {"010 + 0x1_0 + 0b11", "29"},
        {"0xffffffffffffffff * 16", "295147905179352825840"},
        {"1 / 0", "undefined"},
        {"not 1 == 2 and 1 <> 2", "true"},
        {"true or false and false", "true"},
        {"true xor true", "false"},
        {"if 0.15 * 10 <= 1 then 'a' else \"b\" endif", "'b'"},
        {"n->get(9) = 1 or true", "true"},
        {"n->get(9) = 1 and false", "false"},
        {"not (n->get(9) = 1)", "undefined"},
        {"n->select(x | x > 5)->last()", "undefined"},
        {"n->get(-1).oclIsUndefined()", "true"},
        {"n->reject(x | x = 1)->collect(x | x * x)", "[9, 4]"},
        {"n->asSet()->remove(3)", "{1, 2}"},
        {"n->remove(3)->add(7)->add(0, 8)->prepend(9)", "[9, 8, 3, 1, 2, 7]"},
        {"n->subList(1, 3)->reverse()", "[2, 1]"},
        {"n->distinct()", "[3, 1, 2]"},
        {"n->sortedBy(x | -x)", "[3, 2, 1, 1]"},
        {"n->excluding(1)", "[3, 2]"},
        {"n->replace(0, 5)->replaceAll(1, 0)", "[5, 0, 2, 0]"},
        {"n->removeAll(n->subList(0, 2))", "[2]"},
        {"n->sum() + n->min() + n->max() + n->count(1) + n->indexOf(2) + n->indexOf(9)", "14"},
        {"n->shuffle() == n->reverse()", "true"},
        {"n->equals(n->reverse())", "false"},
        {"n->collect(x | n->subList(0, x))->size()", "7"},
        {"n->collectNested(x | n)->size()", "4"},
        {"n->one(x | x = 1) or n->isUnique(x | x) or n->isEmpty()", "false"},
        {"n->any(x | x < 3)", "1"},
        {"n->forAll(x | n->exists(y | y >= x)) and n->includesAll(n->asSet()) and n->excludes(4)", "true"},
        {"n->product(n)->size()", "9"},
    }));
    CAPTURE(text);
    CHECK(value_of(text) == expected);
}

TEST_CASE("a file is read with its header, its processor, comments and curled quotes") {
    Counting counting;
    CHECK_NOTHROW(counting.read(R"(metamodel word "/a/w.ecore" with w1, w2
        models "/a/words"  metamodel "/a/fa.ecore" with x1
        word input Features { context Words def : Größe : Long = symbol->size() /* twice */ * 2
                              symbol : List }
        Features { Result : Boolean }  // plain, so an output
        Processor { Name: String
                    Version: String }
        MetamorphicRelations {
          [((Größe(w1) > 2) and ((w1) == (w2)) and symbol(w1)->first() == ‘a’) implies ((Result(x1, w1) == Result(x1, w2)))]
        })"));
}

TEST_CASE("a mistake is refused at its place") {
    const auto [feature, relation, place, words] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"context Words def: F: Int = symbl->size()", "", "2:29", "[no-property] 'symbl' | 'symbol'"},
        {"context Word def: F: Int = 1", "", "2:9", "[unknown-class] 'Word' | 'Words'"},
        {"context Words def: F: Int = symbol", "", "2:23", "[wrong-type] a List of String"},
        {"context Words def: F: Lst = symbol", "", "2:23", "[unknown-type] 'Lst'"},
        {"context Words def: F: Int := \"Java\"", "", "2:27", "[unsupported] Java"},
        {"context Words def: W: Int = 1", "", "2:20", "[duplicate] 'W'"},
        {"context Automaton def: F: Int = states->first().nme", "", "2:49", "[no-property] a State | 'nme'"},
        {"context Words def: F: Int = F", "", "2:29", "[no-property] 'F'"},
        {"", "V(w) == W(w) implies R(x, w)", "4:1", "[unknown-feature] 'V'"},
        {"", "true implies R(w)", "4:14", "[arity] 'R' | 2 variables"},
        {"", "W(w)->isEmpty() implies R(w, x)", "4:3", "[wrong-type] 'w' | a Words"},
        {"", "W(w)->last() == 'd' implies R(x, w)", "4:17", "[unknown-symbol] 'd'"},
        {"", "W(w)->last() == 0 implies R(x, w)", "4:17", "[wrong-type] quotes"},
        {"", "W(w)->lats() == 'a' implies R(x, w)", "4:7", "[no-operation] 'lats'"},
        {"", "W(w)->subList(1) == W(v) implies R(x, w)", "4:7", "[arity] 2 arguments"},
        {"", "W(w)->size() implies R(x, w)", "4:7", "[wrong-type] a Boolean"},
        {"", "(true implies R(x, w)", "5:1", "[syntax] '(' at line 4"},
        {"", "true && true implies R(x, w)", "4:6", "[bad-character] '&'"},
        {"", "R(x, w)", "3:59", "[no-implies]"},
        {"", "true implies W(w)->isEmpty()", "3:59", "[no-expectation]"},
        {"", "true implies R(x, w).oclIsUndefined()", "4:22", "[unsupported] 'oclIsUndefined'"},
        {"", std::string(100'000, '('), "4:201", "[too-deep] 200"},
    }));
    const Error error = testing::error_from([&] {
        Counting().read("input Features { context Words def: W: List = symbol\n" + feature +
                        "\n} output Features { R : Boolean }  MetamorphicRelations { [\n" +
                        (relation.empty() ? "true implies R(x, w)" : relation) + "\n] }");
    });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.what(), ContainsSubstring("r.mrdsl:" + place + ":") && testing::Diagnoses(words));
    CHECK_FALSE(error.diagnostic().hint.empty());
}

TEST_CASE("a damaged file is read or refused, and nothing else") {
    const std::string whole = read_text(testing::source_folder() / "tests/host/generate/relations/even_binary.mrdsl");
    Random random(1);
    Counting counting;
    for (int round = 0; round < 500; ++round) {
        std::string text = whole;
        std::ranges::replace(text, '0', 'a');
        text.replace(random.below(text.size()), random.below(12),
                     whole.substr(random.below(whole.size()), random.below(12)));
        try {
            counting.read(text);
        } catch (const Error& error) {
            CHECK(error.diagnostic().place.line > 0);
        }
    }
}

}  // namespace hilt::relations
