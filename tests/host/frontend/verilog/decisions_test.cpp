// What is counted, what is skipped, and how each is named.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/host/frontend/verilog/source.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

DecisionTable module_with(const std::string& items) {
    return Source("module t(input logic a, b, c, input logic [3:0] v, w, output logic y, output logic [3:0] z);\n" +
                  items + "\nendmodule")
        .table();
}

Texts conditions_of(const Point& point) {
    Texts texts;
    for (const Condition& condition : point.conditions) texts.push_back(condition.text);
    return texts;
}

Texts skipped_in(const DecisionTable& table) {
    Texts texts;
    for (const Skipped& skipped : table.skipped) texts.push_back(skipped.text);
    return texts;
}

/// The outcome for each value of the conditions, counting up with the first condition as the lowest bit.
std::string truth_table(const std::string& expression) {
    const Point point = module_with("assign y = " + expression + ";").points.at(0);
    std::string table;
    for (unsigned row = 0; row < 1U << point.conditions.size(); ++row) {
        Bits values(point.conditions.size());
        for (std::size_t i = 0; i < values.width(); ++i) values.set(i, (row >> i & 1U) != 0);
        table += point.tree.outcome(values) ? '1' : '0';
    }
    return table;
}

Texts ids_of(const DecisionTable& table) {
    Texts ids;
    for (const Point& point : table.points) ids.push_back(point.id);
    return ids;
}

TEST_CASE("a decision has its text, place and conditions as written") {
    const DecisionTable table = module_with("  assign y = (a && /* why */ v == 4'd3)\n      || !(|w);");
    REQUIRE(points_of(table) == Texts{"t: (a && v == 4'd3) || !(|w)"});
    const Point& point = table.points[0];
    CHECK(point.kind == PointKind::expression);
    CHECK(point.place.line == 2);
    CHECK(point.place.column == 14);
    CHECK(conditions_of(point) == Texts{"a", "v == 4'd3", "|w"});
    CHECK(point.conditions[2].place.line == 3);
}

TEST_CASE("a tree gives what its operators give") {
    CHECK(truth_table("a && b || c") == "00011111");
    CHECK(truth_table("!(a && b)") == "1110");
    CHECK(truth_table("~a & b") == "0010");
    CHECK(truth_table("a ^ b") == "0110");
    CHECK(truth_table("a ~^ b") == "1001");
    CHECK(truth_table("(a -> b)") == "1011");
    CHECK(truth_table("(a <-> b)") == "1001");
}

TEST_CASE("a lone condition is a decision only where it controls something") {
    CHECK(module_with("assign y = v == w;").points.empty());
    const DecisionTable table = module_with("always_comb if (a) z = b ? v : w; else z = 0;");
    REQUIRE(points_of(table) == Texts{"t: a", "t: b"});
    CHECK(table.points[0].kind == PointKind::if_statement);
    CHECK(table.points[1].kind == PointKind::conditional_operator);
    CHECK(table.points[1].enclosing == Branch{0, true});
}

TEST_CASE("decisions are found in indices, conditions, declarations and compound assignments") {
    const DecisionTable table = module_with(R"(
        wire n = v[a & b] || c;
        always_comb begin
          automatic logic k = !a;
          y = k;
          y |= b;
        end)");
    CHECK(points_of(table) == Texts{"t: v[a & b] || c", "t: a & b", "t: !a", "t: y |= b"});
    CHECK(conditions_of(table.points.back()) == Texts{"y", "b"});
}

TEST_CASE("each occurrence is a condition, and a constant one says so") {
    const Point point = module_with("localparam P = 0; assign y = P && a || a;").points.at(0);
    REQUIRE(conditions_of(point) == Texts{"P", "a", "a"});
    CHECK(point.conditions[0].constant == false);
    CHECK_FALSE(point.conditions[1].constant.has_value());
}

TEST_CASE("a macro keeps its name") {
    const DecisionTable table = module_with("`define LIMIT 4'd9\nassign y = v < `LIMIT && a;");
    CHECK(points_of(table) == Texts{"t: v < `LIMIT && a"});
}

TEST_CASE("every case arm is a branch, and so is a default that is left out") {
    const DecisionTable table = module_with("always_comb case (v) 0, 1: y = a; 2: y = b; endcase");
    CHECK(points_of(table) == Texts{"t: case (v) default (implied)", "t: case (v) 0, 1", "t: case (v) 2"});
    CHECK(branches_of(table.points).size() == 3);
}

TEST_CASE("instances and generate iterations count apart, and loop iterations and calls together") {
    const Source source(R"(
        package p; function automatic logic both(logic x, y); return x && y; endfunction endpackage
        module leaf(input a, output y); assign y = !a; endmodule
        module t(input [1:0] v, output [1:0] x, y, z, output logic w);
          leaf u[1:0](v, x);
          for (genvar i = -1; i < 1; i++) begin : g assign y[i+1] = ~v[i+1]; end
          assign z = {p::both(v[0], v[1]), p::both(v[1], x[0])};
          always_comb for (int i = 0; i < 2; i++) w = v[i] | x[i];
        endmodule)");
    CHECK(points_of(source.table()) ==
          Texts{"p: x && y", "t.u[0]: !a", "t.u[1]: !a", "t.g[-1]: ~v[i+1]", "t.g[0]: ~v[i+1]", "t: v[i] | x[i]"});
}

TEST_CASE("one text is a decision at width 1 and skipped at width 8") {
    const Source source(R"(
        module m #(W = 1) (input [W-1:0] a, b, output [W-1:0] y); assign y = a & b; endmodule
        module t(input [7:0] a, b, output y, output [7:0] z); m one(a[0], b[0], y); m #(8) eight(a, b, z); endmodule)");
    const DecisionTable table = source.table();
    CHECK(points_of(table) == Texts{"t.one: a & b"});
    REQUIRE(skipped_in(table) == Texts{"a & b"});
    CHECK(table.skipped[0].instance == "t.eight");
}

TEST_CASE("what is not hardware is neither counted nor skipped") {
    const DecisionTable table = module_with(R"(
        function automatic int larger(int p, q); return p > q ? p : q; endfunction
        localparam P = larger(1, 2) > 1 && 1;
        if (P && 0) assign y = a && b;
        initial if (P || 0) $display("on");
        always_comb assert (a || !a);
        // synthesis translate_off
        assign z = a ? v : w;
        // synthesis translate_on)");
    CHECK(table.points.empty());
    CHECK(table.skipped.empty());
}

TEST_CASE("logic that is not analysed is listed") {
    CHECK(skipped_in(module_with("assign z = v & ~w;")) == Texts{"v & ~w"});
    CHECK(skipped_in(module_with("and g(y, a, b);")) == Texts{"and g(y, a, b);"});
    CHECK(skipped_in(module_with("let both = a && b; assign y = both || c;")) == Texts{"both || c"});
    CHECK(module_with("let inverse = ~v; assign z = inverse + w;").skipped.size() == 1);
    CHECK(skipped_in(module_with("always_comb case (1'b1) a && b: y = 1; default: y = 0; endcase")) == Texts{"a && b"});
    CHECK(skipped_in(module_with("always_comb begin z = 0; while (z < 4 && v[z]) z++; end")) == Texts{"z < 4 && v[z]"});
}

TEST_CASE("a side effect is never repeated") {
    const DecisionTable table = module_with("always_comb begin z = v; y = 0; if (z++ == 1 && a) y = 1; end");
    CHECK(table.points.empty());
    REQUIRE_FALSE(table.skipped.empty());
    CHECK_THAT(table.skipped[0].reason, ContainsSubstring("side effects"));
}

TEST_CASE("a call that no probe sees keeps its function from being proved unreachable") {
    const DecisionTable table = module_with(R"(
        function automatic logic inner(logic p); return !p; endfunction
        function automatic logic outer(logic p); return inner(p); endfunction
        always_comb case (1'b1) outer(a): y = inner(1'b0); default: y = 0; endcase)");
    REQUIRE(table.points.at(0).text == "!p");
    CHECK_THAT(table.points[0].blind_spot, ContainsSubstring("is not measured"));
}

TEST_CASE("a function may be called from outside its generate block, in several instances") {
    const Source source(R"(
        module m(input a, output y, z);
          assign z = g.f(a);
          if (1) begin : g function automatic f(input p); return !p; endfunction assign y = f(a); end
        endmodule
        module t(input a, output [3:0] y); m one(a, y[0], y[1]); m two(a, y[2], y[3]); endmodule)");
    CHECK(points_of(source.table()) == Texts{"t.one.g: !p", "t.two.g: !p"});
}

TEST_CASE("a bound module is neither the top nor counted, and is listed") {
    const Source source(R"(
        module watcher(input a); wire n = !a; endmodule
        module t(input a, output y); assign y = a; endmodule
        bind t watcher w(.a);)");
    const DecisionTable table = source.table();
    CHECK(table.top == "t");
    CHECK(table.points.empty());
    CHECK(skipped_in(table) == Texts{"watcher w(.a);"});
}

TEST_CASE("ids survive moved lines and reformatting, and tell equal texts apart") {
    const Texts before = ids_of(module_with("assign y = a && b; assign z[0] = a && b;"));
    CHECK(before[0] != before[1]);
    CHECK(ids_of(module_with("\n\n// moved\nassign y = a\n  &&b;\nassign z[0] = (a&&b);")) == before);
    CHECK(ids_of(module_with("assign z[1] = !c; assign y = a && b;"))[1] == before[0]);
    CHECK(ids_of(module_with("assign y = a || b;"))[0] != before[0]);
}

}  // namespace
}  // namespace hilt::testing
