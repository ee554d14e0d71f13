#include "tests/differential/random_expression.hpp"

#include <algorithm>
#include <bit>
#include <cctype>

#include <fmt/format.h>

namespace hilt::testing {

using enum Node::Sizing;

namespace {

bool is_constant(const Node& node) {
    if (node.parts.empty()) return std::isdigit(node.text.front()) != 0;
    return std::ranges::all_of(node.parts, is_constant);
}

}  // namespace

int random_width(Random& random) {
    constexpr std::array wide{12, 16, 17, 31, 32, 33, 40, 63, 64, 65, 72, 96, 130};
    return random.one_in(5) ? random.pick(wide) : between(random, 1, 9);
}

std::string RandomExpressions::literal(int width) {
    Bits bits(width, random_.one_in(2) ? random_.word() : random_.below(5));
    if (random_.one_in(4)) bits = ~bits;
    return fmt::format("{}'{}h{}", width, random_.one_in(3) ? "s" : "", bits.hex());
}

std::string RandomExpressions::label(int width, std::string_view wildcards) {
    if (random_.one_in(5)) return std::to_string(between(random_, -2, 6));
    if (random_.one_in(5)) width = between(random_, 1, width + 2);
    std::string text = fmt::format("{}'{}b", width, random_.one_in(4) ? "s" : "");
    for (int i = 0; i < width; ++i) {
        const bool is_wildcard = !wildcards.empty() && random_.one_in(i + 4 < width ? 1 : 3);
        text += is_wildcard ? random_.pick(wildcards) : i + 4 >= width && random_.one_in(2) ? '1' : '0';
    }
    return text;
}

void RandomExpressions::add_index(Node& node, Range range, Use use) {
    const std::string slot = fmt::format("@{}", node.parts.size());
    const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(range.size()))) - 1;
    const bool any = (use.may_be_unknown || is_wild_) && !random_.one_in(3);
    if (use.depth < 0 || random_.one_in(3) || (bits == 0 && !any)) {
        node.text += fmt::format("[{}", between(random_, range.low(), range.high()));
        return;
    }
    node.parts.push_back(value(known({std::min(use.depth, 2)})));
    // Icarus makes x of the whole expression around a constant index that is out of range.
    if (any && (is_wild_ || !is_constant(node.parts.back()))) {
        // Tools cut a longer index, each to another length. Verilator takes minutes over a constant that is huge.
        const int most = is_constant(node.parts.back()) ? 8 : 32;
        node.text += own_width(node.parts.back()) > most ? fmt::format("[{}'({})", most, slot) : "[" + slot;
    } else if (bits == 0) {
        node.parts.pop_back();
        node.text += fmt::format("[{}", range.low());
    } else if (range.low() == 0) {
        node.text += fmt::format("[{{{}'({})}}", bits, slot);
    } else {
        node.text += fmt::format("[int'({{{}'({})}}) + {}", bits, slot, range.low());
    }
}

Node RandomExpressions::select(const Variable& variable, Use use) {
    if (!variable.members.empty() && !random_.one_in(4)) return select(random_.pick(variable.members), use);
    Node node{.text = variable.name, .width = variable.width()};
    for (const Range range : variable.unpacked) {
        // Icarus checks only the place in the whole array, not each index.
        add_index(node, range, {use.depth, use.may_be_unknown && variable.unpacked.size() == 1});
        node.text += "]";
    }
    if (variable.is_scalar || random_.below(5) < 3) return node;
    const Range range = variable.packed;
    const int count = between(random_, 1, range.size());
    node.width = variable.stride * count;
    // Icarus takes no `+:` on a packed array.
    const std::uint64_t form = random_.below(5);
    switch (variable.stride > 1 && !is_wild_ && form < 3 ? 0 : form) {
        case 0: {
            const int low = between(random_, range.low(), range.high() - count + 1);
            const bool descends = range.left >= range.right;
            node.text += fmt::format("[{}:{}]", descends ? low + count - 1 : low, descends ? low : low + count - 1);
            break;
        }
        case 1:
            add_index(node, {range.low(), range.high() - count + 1}, use);
            node.text += fmt::format(" +: {}]", count);
            break;
        case 2:
            add_index(node, {range.low() + count - 1, range.high()}, use);
            node.text += fmt::format(" -: {}]", count);
            break;
        default:
            add_index(node, range, use);
            node.text += "]";
            node.width = variable.stride;
    }
    return node;
}

Node RandomExpressions::leaf(Use use) {
    if (!random_.one_in(5)) return select(random_.pick(readable), use);
    if (random_.one_in(3)) return {.text = std::to_string(random_.below(9)), .width = 32};
    // Verilator refuses an index that is constantly x.
    if (use.may_be_unknown && random_.one_in(6) && !is_wild_) {
        const Node known_part = select(readable.front(), {-1});
        return {.text = "{" + known_part.text + ", 1'bx}", .width = known_part.width + 1};
    }
    const int width = random_width(random_);
    return {.text = literal(width), .width = width};
}

Node RandomExpressions::arithmetic(Use use) {
    const auto binary = [&](const std::string& text, Node::Sizing sizing) {
        return Node{.text = text, .parts = {value(known(use)), value(known(use))}, .sizing = sizing};
    };
    Node node;
    switch (random_.below(12)) {
        case 0:
            return {
                .text = one_of(random_, {"(-@0)", "(-@0)", "(+@0)"}), .parts = {value(known(use))}, .sizing = first};
        case 1:
            return binary("(@0 * @1)", widest);
        case 2:
            node =
                binary(one_of(random_, {"(@0 / ", "(@0 % "}) + (use.may_be_unknown ? "@1)" : "(@1 | 2'sd1))"), widest);
            node.width = use.may_be_unknown ? 1 : 2;
            node.needs_own_width = true;
            return node;
        case 3:
            // Icarus gets a negative power of a wide 1 wrong.
            if (random_.one_in(2)) return binary(is_wild_ ? "(@0 ** 2'(@1))" : "(@0 ** {2'(@1)})", first);
            [[fallthrough]];
        case 4:
        case 5:
        case 6:
            node = binary(one_of(random_, {"(@0 << @1)", "(@0 >> @1)", "(@0 <<< @1)", "(@0 >>> @1)", "(@0 >>> @1)"}),
                          first);
            node.needs_own_width = node.text[4] == '>';
            return node;
        default:
            return binary(one_of(random_, {"(@0 + @1)", "(@0 - @1)"}), widest);
    }
}

Node RandomExpressions::counting(const std::string& function, int width, Use use) {
    Node node{.text = function + "(@0)", .parts = {value(known(use))}, .width = width};
    // Icarus miscounts an argument that is a select, and its `$onehot` may give any value.
    const std::string test = function == "$onehot" ? " == 1" : function == "$onehot0" ? " <= 1" : "";
    node.reference = "(bench.ones($unsigned(@0))" + test + ")";
    return node;
}

Node RandomExpressions::conversion(Use use) {
    const int width = random_width(random_);
    switch (random_.below(9)) {
        case 0:
        case 1:
            return {.text = one_of(random_,
                                   {"$signed(@0)", "$signed(@0)", "$unsigned(@0)", "signed'(@0)", "unsigned'(@0)"}),
                    .parts = {value(below(use))},
                    .sizing = first};
        case 2:
        case 3:
            return {.text = fmt::format("{}'(@0)", width), .parts = {value(below(use))}, .width = width};
        case 4:
            if (random_.one_in(2)) return {.text = "byte'(@0)", .parts = {value(known(use))}, .width = 8};
            if (random_.one_in(2)) return {.text = "int'(@0)", .parts = {value(known(use))}, .width = 32};
            return counting("$countones", 32, use);
        case 5:
            // The sign cast gives a size to a plain number.
            return {.text = "{2{$signed(@0)}}", .parts = {value(below(use))}, .width = 2, .sizing = sum};
        default:
            return {.text = "{$unsigned(@0), $unsigned(@1)}",
                    .parts = {value(below(use)), value(below(use))},
                    .sizing = sum};
    }
}

Node RandomExpressions::membership(Use use) {
    Node node{.parts = {value(known(use))}};
    const int width = own_width(node.parts[0]);
    if (random_.one_in(3)) {
        node.text = "(@0 " + one_of(random_, {"==? ", "!=? "});
        node.text += label(width, "?x") + ")";
        return node;
    }
    const std::array labels{label(width, "?"), label(width, ""), label(width, "")};
    node.text = fmt::format("(@0 inside {{{}, [{}:{}]}})", labels[0], labels[1], labels[2]);
    // All operands take one width and one sign, as those of a `case` do.
    node.reference = fmt::format("((@0 | {3}) ==? {0} | (@0 | {3}) >= {1} & (@0 | {3}) <= {2})", labels[0], labels[1],
                                 labels[2], fmt::format("(1'sb0 & {} & {} & {})", labels[0], labels[1], labels[2]));
    return node;
}

Node RandomExpressions::comparison(Use use) {
    switch (random_.below(8)) {
        case 0:
            return membership(use);
        case 1:
            return {.text = one_of(random_, {"(&@0)", "(|@0)", "(^@0)", "(~&@0)", "(~|@0)", "(~^@0)"}),
                    .parts = {value(below(use))}};
        case 2:
        case 3:
            return {.text = one_of(random_, {"(@0 == @1)", "(@0 != @1)"}),
                    .parts = {value(below(use)), value(below(use))}};
        case 4:
            if (random_.one_in(3)) return counting(one_of(random_, {"$onehot", "$onehot0"}), 1, use);
            [[fallthrough]];
        default:
            return {.text = one_of(random_, {"(@0 < @1)", "(@0 <= @1)", "(@0 > @1)", "(@0 >= @1)", "(@0 === @1)"}),
                    .parts = {value(known(use)), value(known(use))}};
    }
}

Node RandomExpressions::call(Use use) {
    const Function function = random_.pick(functions);
    Node node{.text = function.name + "@f(", .width = function.width};
    for (std::size_t i = 0; i < function.arguments; ++i) {
        node.text += fmt::format("@{}{}", i, i + 1 < function.arguments ? ", " : ")");
        node.parts.push_back(value(known(use)));
    }
    return node;
}

Node RandomExpressions::test(Use use) {
    if (use.depth <= 0 || random_.one_in(4)) {
        const Variable& variable = random_.pick(readable);
        if (!variable.is_scalar && variable.stride == 1 && variable.unpacked.empty()) {
            const int bit = between(random_, variable.packed.low(), variable.packed.high());
            return {.text = fmt::format("{}[{}]", variable.name, bit)};
        }
        return select(variable, use);
    }
    const std::uint64_t form = random_.below(12);
    if (form < 3) return comparison(use);
    if (form < 4) return value(use);
    if (form < 5) return {Node::Kind::logical, "(!@0)", {test(below(use))}};
    if (form < 6) return {Node::Kind::bitwise, "(~@0)", {test(below(use))}, 1, first};
    if (form < 8) {
        return {Node::Kind::bitwise,
                one_of(random_, {"(@0 & @1)", "(@0 | @1)", "(@0 ^ @1)", "(@0 ~^ @1)"}),
                {test(below(use)), test(below(use))},
                1,
                widest};
    }
    Node node{Node::Kind::logical, one_of(random_, {"(@0 && @1)", "(@0 || @1)"}), {test(below(use)), test(below(use))}};
    if (random_.one_in(12)) node.text = one_of(random_, {"(@0 -> @1)", "(@0 <-> @1)"});
    // Icarus evaluates both sides of an implication.
    if (node.text == "(@0 -> @1)") node.reference = "(!@0 || @1)";
    return node;
}

Node RandomExpressions::value(Use use) {
    if (use.depth <= 0 || random_.one_in(5)) return leaf(use);
    const std::uint64_t form = random_.below(20);
    if (form < 7) return arithmetic(use);
    if (form < 10) return conversion(use);
    if (form < 11) return comparison(use);
    if (form < 12) return test(use);
    if (form < 13) return {Node::Kind::bitwise, "(~@0)", {value(below(use))}, 1, first};
    if (form < 16) {
        return {Node::Kind::bitwise,
                one_of(random_, {"(@0 & @1)", "(@0 | @1)", "(@0 ^ @1)", "(@0 ~^ @1)"}),
                {value(below(use)), value(below(use))},
                1,
                widest};
    }
    if (form < 18 && !functions.empty()) return call(use);
    return {Node::Kind::choice, "(@0 ? @1 : @2)", {test(below(use)), value(below(use)), value(below(use))}, 1, widest};
}

}  // namespace hilt::testing
