#include "tests/differential/random_module.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/differential/random_expression.hpp"

namespace hilt::testing {
namespace {

using Kind = Node::Kind;

struct Assigned {
    Variable variable;
    bool is_blocking = true;
    bool is_read = true;  ///< If only the output reads it, it may get unknown bits.
};

Node statement_of(std::string text, std::vector<Node> parts = {}) {
    return {Kind::statement, std::move(text), std::move(parts)};
}

void number(Node& node, int& next) {
    node.id = next++;
    for (Node& part : node.parts) number(part, next);
}

class Generator {
public:
    explicit Generator(std::uint64_t seed)
        : random_(scrambled(seed)),
          module_{.title = fmt::format("seed {}", seed), .is_wild = random_.one_in(6)},
          expressions_(random_, module_.is_wild) {}

    Module run() {
        Node subroutines = statement_of("@*");
        Node logic = statement_of("@*");
        Node clocked = statement_of("@*");
        const std::uint64_t style = random_.below(4);
        for (int i = style == 0 ? 0 : between(random_, -1, 2); i > 0; --i) subroutines.parts.push_back(subroutine());
        expressions_.readable.clear();
        for (int i = 0; i < 7; ++i) {
            const Input& input = all_inputs[1 + random_.below(i < 5 ? 12 : all_inputs.size() - 1)];
            expressions_.readable.push_back(
                {std::string(input.name), {input.width - 1, 0}, 1, input.is_signed, input.width == 1});
        }
        std::vector<Assigned> registers;
        for (int i = style < 2 ? 0 : between(random_, 1, 3); i > 0; --i) registers.push_back(declare_register());
        for (int i = style == 0 ? 4 : between(random_, 0, 1); i > 0; --i) logic.parts.push_back(continuous());
        if (style % 2 == 1) logic.parts.push_back(combinational());
        if (!registers.empty()) clocked.parts.push_back(sequential(registers));
        module_.items = statement_of("@0@1@2", {subroutines, logic, clocked});
        int next = 0;
        number(module_.items, next);
        return std::move(module_);
    }

private:
    std::string name(char prefix) { return fmt::format("{}{}", prefix, names_++); }
    Use use(bool may_be_unknown = false) { return {between(random_, 1, 3), may_be_unknown || module_.is_wild}; }

    Range range(int size, bool may_be_negative) {
        const int low = random_.one_in(4) ? between(random_, may_be_negative ? -3 : 0, 5) : 0;
        return random_.one_in(5) ? Range{low, low + size - 1} : Range{low + size - 1, low};
    }

    /// Gives the variable a packed type, and returns that.
    std::string vector_type(Variable& variable, bool may_have_two_states) {
        if (may_have_two_states && random_.one_in(8)) {
            variable.packed = {random_.one_in(2) ? 31 : 7, 0};
            variable.is_signed = true;
            return variable.width() == 8 ? "byte" : "int";
        }
        variable.is_scalar = random_.one_in(8);
        if (variable.is_scalar) return "logic";
        variable.packed = range(random_width(random_), true);
        variable.is_signed = random_.one_in(3);
        return fmt::format("logic {}[{}:{}]", variable.is_signed ? "signed " : "", variable.packed.left,
                           variable.packed.right);
    }

    std::string any_type(Variable& variable, bool may_have_two_states) {
        if (random_.one_in(8)) {
            variable.packed = range(between(random_, 2, 5), false);
            variable.stride = between(random_, 2, 8);
            return fmt::format("logic [{}:{}][{}:0]", variable.packed.left, variable.packed.right, variable.stride - 1);
        }
        if (!random_.one_in(10)) return vector_type(variable, may_have_two_states);
        std::string text = "struct packed {";
        int width = 0;
        for (const char* member : {"hi", "lo"}) {
            Variable& own = variable.members.emplace_back(variable.name + "." + member);
            text += fmt::format("{} {}; ", vector_type(own, false), member);
            own.is_scalar = true;  // Icarus takes no variable select of a member.
            width += own.width();
        }
        variable.packed = {width - 1, 0};
        variable.is_scalar = true;
        return text + "}";
    }

    Assigned declare(bool is_register, bool is_read) {
        Variable variable{name(is_register ? 'r' : 'v')};
        std::string text = any_type(variable, is_read) + " " + variable.name;
        if (is_register) text += " = " + expressions_.literal(variable.width());
        module_.declarations.push_back({variable.name, text + ";", variable.name, variable.width()});
        return {variable, !is_register, is_read};
    }

    Assigned declare_memory() {
        Variable memory{name('m')};
        std::string text = vector_type(memory, false) + " " + memory.name;
        std::vector<std::string> words{memory.name};
        for (int i = random_.one_in(6) ? 2 : 1; i > 0; --i) {
            const Range own = memory.unpacked.emplace_back(range(between(random_, 2, words.size() > 1 ? 3 : 6), false));
            text += fmt::format("[{}:{}]", own.left, own.right);
            for (const std::string& outer : std::exchange(words, {})) {
                for (int k = own.low(); k <= own.high(); ++k) words.push_back(fmt::format("{}[{}]", outer, k));
            }
        }
        text += ";\ninitial begin";
        for (const std::string& word : words)
            text += fmt::format(" {} = {};", word, expressions_.literal(memory.width()));
        module_.declarations.push_back({memory.name, text + " end", fmt::format("{}", fmt::join(words, ", ")),
                                        memory.width() * static_cast<int>(words.size())});
        return {memory, false};
    }

    Assigned declare_register() {
        Assigned target = random_.one_in(3) ? declare_memory() : declare(true, !random_.one_in(5));
        // Another block that read a register with blocking assignments would race with it.
        target.is_blocking = random_.one_in(4);
        if (target.is_read && !target.is_blocking) expressions_.readable.push_back(target.variable);
        return target;
    }

    /// Gives the whole variable a value, after which it may be read.
    Node definition(const Assigned& target, Kind kind, Use of_value) {
        Node node{kind, target.variable.name + " = @0;\n", {expressions_.value(of_value)}};
        node.defines = target.variable.name;
        if (target.is_read) expressions_.readable.push_back(target.variable);
        return node;
    }

    Node continuous() {
        const Assigned target = declare(false, random_.one_in(2));
        return definition(target, Kind::continuous, use(!target.is_read));
    }

    Node combinational() {
        Node block{Kind::process, "begin\n@*end\n"};
        targets_.clear();
        for (int i = between(random_, 1, 3); i > 0; --i) {
            targets_.push_back(declare(false, !random_.one_in(4)));
            block.parts.push_back(definition(targets_.back(), Kind::statement, {between(random_, 0, 1)}));
        }
        for (int i = between(random_, 1, 2); i > 0; --i) block.parts.push_back(any_statement(3));
        return block;
    }

    Node sequential(const std::vector<Assigned>& registers) {
        targets_ = registers;
        std::string reset;
        for (const Assigned& target : registers) {
            if (target.is_read && target.is_blocking) expressions_.readable.push_back(target.variable);
            if (!target.variable.unpacked.empty()) continue;
            reset += fmt::format("{} {} {}; ", target.variable.name,
                                 target.is_blocking ? "=" : "<=", expressions_.literal(target.variable.width()));
        }
        const Node body = statement_of("begin\n@*end\n", {any_statement(3), any_statement(2)});
        if (reset.empty() || random_.one_in(2)) return statement_of("always @(posedge clk) @0", {body});
        const Node test{Kind::branch, "if (@0) begin " + reset + "end else @1", {{.text = "rst"}, body}};
        return statement_of(random_.one_in(2) ? "always @(posedge clk) @0" : "always @(posedge clk or posedge rst) @0",
                            {test});
    }

    Node subroutine() {
        Variable result{name('f')};
        Function function{result.name, 1, static_cast<std::size_t>(between(random_, 1, 3))};
        const std::string type = vector_type(result, true);
        function.width = result.width();
        expressions_.readable.clear();
        std::vector<std::string> arguments;
        for (std::size_t i = 0; i < function.arguments; ++i) {
            Variable& argument = expressions_.readable.emplace_back(name('x'));
            arguments.push_back(fmt::format("input {} {}", vector_type(argument, true), argument.name));
        }
        Variable local{name('t')};
        const bool is_automatic = !random_.one_in(4);
        const std::string local_type = vector_type(local, is_automatic);
        Node node{Kind::subroutine,
                  fmt::format("function {}{} {}@f({});\n{} {};\n@0@*{}\nendfunction\n",
                              is_automatic ? "automatic " : "", type, result.name, fmt::join(arguments, ", "),
                              local_type, local.name, random_.one_in(2) ? "return @1;" : result.name + "@f = @1;")};
        node.defines = result.name;
        targets_ = {{local}};
        node.parts.push_back(definition(targets_.front(), Kind::statement, {1}));
        node.parts.push_back(expressions_.value(use()));
        in_function_ = true;
        node.parts.push_back(any_statement(2));
        in_function_ = false;
        expressions_.functions.push_back(function);
        return node;
    }

    Node written(const Assigned& target) {
        Node node = expressions_.select(target.variable, {1, true});
        node.kind = Kind::target;
        return node;
    }

    Node assignment() {
        const Assigned target = random_.pick(targets_);
        const std::uint64_t form = random_.below(10);
        if (form < 2 && target.is_blocking && target.is_read) {
            // The old value is read too, so the index must be in range.
            Node place = expressions_.select(target.variable, {1});
            place.kind = Kind::target;
            const bool is_memory = !target.variable.unpacked.empty();
            if (random_.one_in(5) && !is_memory) return statement_of(one_of(random_, {"@0++;\n", "@0--;\n"}), {place});
            const std::string sign =
                form == 0 ? one_of(random_, {"&", "|", "^"}) : one_of(random_, {"+", "-", "*", "<<", ">>", ">>>"});
            Node node{form == 0 ? Kind::compound : Kind::statement,
                      "@0 " + sign + "= @1;\n",
                      {place, form == 0 ? expressions_.test(use()) : expressions_.value(use())}};
            // Icarus gives the distance of a shift the width of the target, and misplaces a part of a memory's word.
            if (sign.size() > 1 || is_memory) node.reference = "@0 = @0 " + sign + " @1;\n";
            return node;
        }
        const std::string sign = target.is_blocking ? "=" : "<=";
        const Assigned& other = random_.pick(targets_);
        if (form == 2 && other.is_blocking == target.is_blocking && other.variable.name != target.variable.name) {
            // Nothing says in which order the parts are written, so no index may depend on them.
            Node node = statement_of("{@0, @1} " + sign + " @2;\n",
                                     {expressions_.select(target.variable, {-1}),
                                      expressions_.select(other.variable, {-1}), expressions_.value(use())});
            node.parts[0].kind = node.parts[1].kind = Kind::target;
            return node;
        }
        return statement_of("@0 " + sign + " @1;\n", {written(target), expressions_.value(use(!target.is_read))});
    }

    Node block(int depth) {
        Node node = statement_of("begin\n@*end\n");
        for (int i = random_.one_in(3) ? 2 : 1; i > 0; --i) node.parts.push_back(any_statement(depth - 1));
        return node;
    }

    /// Icarus has no `case inside`, and gets the comparisons that it stands for.
    Node membership(int depth) {
        const Node tested = expressions_.select(random_.pick(expressions_.readable), {-1});
        Node node{Kind::selection, "case (" + tested.text + ") inside\n@*endcase\n"};
        node.reference = "case (1'b1)\n@*endcase\n";
        std::string widened = "(" + tested.text + " | 1'sb0";
        std::vector<std::array<std::string, 3>> labels(between(random_, 1, 2));
        for (auto& own : labels) {
            const int low = between(random_, -3, 4);
            own = {expressions_.label(tested.width, "?"), std::to_string(low), std::to_string(low + 3)};
            widened += fmt::format(" & {} & {}", own[0], own[1]);
        }
        for (const auto& [value, low, high] : labels) {
            node.parts.push_back({Kind::arm, fmt::format("{}, [{}:{}]: @0", value, low, high), {block(depth)}});
            node.parts.back().reference =
                fmt::format("{0}) ==? {1}, {0}) >= {2} && {0}) <= {3}: @0", widened, value, low, high);
        }
        return node;
    }

    Node selection(int depth) {
        const std::string keyword = one_of(random_, {"case", "case", "casez", "casex"});
        const std::string_view wildcards = keyword == "case" ? "" : keyword == "casez" ? "?z" : "?x";
        Node node{Kind::selection, keyword + " (@0)\n@*endcase\n", {expressions_.value({between(random_, 0, 2)})}};
        const bool labels_vary = keyword == "case" && random_.one_in(3);
        const int width = own_width(node.parts[0]);
        for (int i = between(random_, 1, 3); i > 0; --i) {
            std::string labels = labels_vary ? expressions_.select(random_.pick(expressions_.readable), {-1}).text
                                             : expressions_.label(width, wildcards);
            if (random_.one_in(3)) labels += ", " + expressions_.label(width, wildcards);
            node.parts.push_back({Kind::arm, labels + ": @0", {block(depth)}});
        }
        if (random_.one_in(2)) {
            const auto from_end = static_cast<std::ptrdiff_t>(random_.one_in(5));
            node.parts.insert(node.parts.end() - from_end, {Kind::arm, "default: @0", {block(depth)}});
        }
        return node;
    }

    Node loop(int depth) {
        const std::string counter = name('i');
        const int last = between(random_, 1, 3);
        const std::string text =
            one_of(random_, {"for (int # = 0; # <= $; #++) @0", "for (int # = $; # >= 0; # = # - 1) @0",
                             "for (int # = -1; # < $; # += 2) @0", "for (logic [2:0] # = 0; # != $; #++) @0",
                             "begin integer #; # = $; while (# > 0) begin #--; @0end end\n",
                             "begin integer #; # = 0; repeat ($) begin #++; @0end end\n",
                             "begin reg [$:0] bits#; foreach (bits#[#]) @0end\n"});
        Node node = statement_of("");
        for (const char letter : text)
            node.text += letter == '#' ? counter : letter == '$' ? std::to_string(last) : std::string(1, letter);
        node.defines = counter;
        // Icarus mishandles `break` and `continue` in a `repeat`.
        if (text.find("repeat") != std::string::npos)
            node.reference = fmt::format("for (integer {0} = 1; {0} <= {1}; {0}++) @0", counter, last);
        const bool is_narrow = text.find("logic") != std::string::npos;
        expressions_.readable.insert(expressions_.readable.end(), 2, {counter, {is_narrow ? 2 : 31, 0}, 1, !is_narrow});
        ++loops_;
        node.parts.push_back(statement_of("begin\n@*end\n", {any_statement(depth - 1), any_statement(depth - 1)}));
        --loops_;
        expressions_.readable.resize(expressions_.readable.size() - 2);
        return node;
    }

    Node any_statement(int depth) {
        const auto guarded = [&](Node jump) {
            return Node{Kind::branch, "if (@0) @1", {expressions_.test(use()), std::move(jump)}};
        };
        if (loops_ > 0 && random_.one_in(4)) return guarded(statement_of(one_of(random_, {"break;\n", "continue;\n"})));
        if (in_function_ && random_.one_in(4))
            return guarded(statement_of("return @0;\n", {expressions_.value(use())}));
        const std::uint64_t form = depth <= 0 ? 9 : random_.below(10);
        if (form < 3) {
            Node node{Kind::branch, "if (@0) @1", {expressions_.test(use(random_.one_in(10))), block(depth)}};
            if (form == 0) return node;
            node.text += "else @2";
            node.parts.push_back(block(depth));
            return node;
        }
        if (form < 4) return random_.one_in(4) ? membership(depth - 1) : selection(depth - 1);
        return form < 6 && loops_ < 2 ? loop(depth) : assignment();
    }

    Random random_;
    Module module_;
    RandomExpressions expressions_;
    std::vector<Assigned> targets_;
    int names_ = 0;
    int loops_ = 0;
    bool in_function_ = false;
};

}  // namespace

Module random_module(std::uint64_t seed) {
    return Generator(seed).run();
}

}  // namespace hilt::testing
