// In each design here, `<<old|new>>` is an edit.

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "tests/host/frontend/verilog/source.hpp"

namespace hilt::testing {
namespace {

std::string version_of(std::string text, bool is_edited) {
    for (std::size_t open = 0; (open = text.find("<<")) != std::string::npos;) {
        const std::size_t bar = text.find('|', open);
        const std::size_t close = text.find(">>", bar);
        text.replace(open, close + 2 - open,
                     is_edited ? text.substr(bar + 1, close - bar - 1) : text.substr(open + 2, bar - open - 2));
    }
    return text;
}

std::string stamp_in(const Source& source, const std::string& point = "a && w") {
    const DecisionTable table = source.table();
    const auto found = std::ranges::find(table.points, point, &Point::text);
    REQUIRE(found != table.points.end());
    return found->stamp;
}

/// The items may end the module and begin another. Unless they have `a && w`, an assignment of it is added.
std::string top_with(const std::string& items) {
    return "module t(input clk, a, b, c, input [3:0] v, output logic y, z); logic w; logic [3:0] n, m;\n" +
           std::string(items.find("a && w") == std::string::npos ? "assign y = a && w;\n" : "") + items + "\nendmodule";
}

bool keeps_stamp(const std::string& items, const std::string& point = "a && w") {
    return stamp_in(Source(top_with(version_of(items, false))), point) ==
           stamp_in(Source(top_with(version_of(items, true))), point);
}

}  // namespace

TEST_CASE("a stamp sees each way in which logic can change") {
    for (const char* items : {
             "assign w = v[<<1|2>>];",
             "assign w = v[<<2:1|3:2>>] == 1;",
             "assign w = v[0 +: <<2|3>>] == 1;",
             "wire <<|signed>> [3:0] s = v; assign w = s < 0;",
             "wire <<[3:0]|[0:3]>> s = v; assign w = s[0];",
             "assign w = <<2|3>>'(v) == 1;",
             "assign w = {<<2|3>>{b}} == 3;",
             "assign w = v inside {[1:<<2|3>>]};",
             "assign w = v == 4'b<<x|0>>;",
             "logic [<<3|4>>:0] k; assign w = v == $bits(k);",
             "logic [199:0] k; assign w = k == 200'h<<1|2>>0000_0000_0000_0000_0000_0000_0000_0000_0000_0000_0000;",
             "`define LIMIT <<3|4>>\nassign w = v > `LIMIT;",
             "localparam int T[2] = '{1, <<2|3>>}; assign w = v == T[b];",
             "typedef enum {<<A, B|B, A>>} e; assign w = v == A;",
             "struct packed {logic [1:0] <<p, q|q, p>>;} s; assign s = v; assign w = s.p == 1;",
             "struct packed {logic p, q;} s; assign s = '{<<p: b, q: c|q: b, p: c>>}; assign w = s.p;",
             "assign {<<w, z|z, w>>} = {b, c};",
             "<<wand|wor>> s; assign s = b; assign s = c; assign w = s;",
             "<<and|or>> (w, b, c);",
             "logic s = <<0|1>>; always @(posedge clk) s <= b; assign w = s;",
             "initial w = <<0|1>>; always @(posedge clk) w <= b;",
             "always @(<<posedge|negedge>> clk) w <= b;",
             "always @(posedge clk <<|or posedge c>>) if (c) w <= 0; else w <= b;",
             "always @(posedge clk) begin n <<=|<=>> v; w <= n[0]; end",
             "always @(posedge clk) begin <<w <= b; if (c) w <= 0;|if (c) w <= 0; w <= b;>> end",
             "always @(posedge clk) begin <<n = v; w <= n[0];|w <= n[0]; n = v;>> end",
             "always @(posedge clk) begin <<n[0] = b; w <= ^n; n[1] = c;|n[1] = c; w <= ^n; n[0] = b;>> end",
             "always @(posedge clk) if (b) <<|; else>> w <= c;",
             "always @(posedge clk) casez (v) <<4'b1???: z <= 0;|>> 4'b???1: w <= c; endcase",
             "always @(posedge clk) case (v) <<1|2>>: z <= 0; default: w <= c; endcase",
             "always @(posedge clk) begin n++; n <<+|->>= v; w <= n[0]; end",
             "always_comb begin w = 0; for (int i = 0; i < <<3|4>>; i++) w ^= v[i]; end",
             "always_comb begin w = 0; foreach (v[i]) begin w = v[i]; if (<<b|c>>) break; end end",
             "always_comb begin : all w = 0; if (<<b|c>>) disable all; w = 1; end",
             "always @(posedge clk) begin repeat (2) begin w <= n[0]; <<|end repeat (2) begin>> n = n + 1; end end",
             "function f(input p, q); if (<<p|q>>) return 0; return 1; endfunction assign w = f(b, c);",
             "function f(input <<p, q|q, p>>); f = p; endfunction assign w = f(b, c);",
             "function f(input p); f = p ^ n[0]; endfunction assign n = <<v|~v>>; always_comb w = f(b);",
             "task set(input p); w <= p; endtask always @(posedge clk) if (<<b|c>>) set(a);",
             "task get(output p); p = <<b|c>>; endtask always @(posedge clk) get(w);",
             "function f(input a, w); f = a && w; endfunction assign y = f(b, c), z = f(b, <<c|1>>);",
             "if (<<1|0>>) assign w = b; else assign w = c;",
             "s u(<<b, c|c, b>>, w); endmodule module s(input p, q, output r); assign r = p;",
             "s u(clk, w); endmodule module s(input k, output reg r = <<0|1>>); always @(posedge k) r <= !r;",
             "s u(b, w); defparam u.P = <<0|1>>; endmodule module s #(P = 0) (input p, output r); assign r = p ^ P;",
             "s u[3:0](<<v|~v>>, n); assign w = n[0]; endmodule module s(input p, output r); assign r = p;",
             "wire k; s u(k, b); assign w = k; endmodule module s(inout p, input q); assign p = q ? <<0|1>> : 'z;",
             "always @(posedge clk) if (<<b|c>>) y <= a && w;",
             "assign n = <<v|~v>>; assign y = n[0] ? a && w : 0;",
             "assign <<y|z>> = a && w;",
             "always @(posedge clk) if (a && w) n <= <<1|2>>;",
             "always @(posedge clk) if (a && w) n <= 1; else m <= <<1|2>>;",
             "always @(posedge clk) if (a && w) begin <<n = v; m = n;|m = n; n = v;>> end",
             "task go; n <= <<1|2>>; endtask always @(posedge clk) if (a && w) go;",
             "always @(posedge clk) begin <<y <= 0; if (a && w) y <= 1;|if (a && w) y <= 1; y <= 0;>> end",
             "always @(posedge clk) begin if (b) begin if (a && w) n[0] <= 1; end if (<<c|b>>) n <= 0; end",
             "always_comb begin y = a && w; <<|y = 0;>> end",
             "wire g = a && w; always @(posedge clk) if (g) y <= <<0|1>>;",
             "wire g = a && w, h = !g; always @(posedge clk) case (h) 0: y <= <<0|1>>; endcase",
             "wire g = a && w; always @(posedge clk) begin <<y <= 0; if (g) y <= 1;|if (g) y <= 1; y <= 0;>> end",
             "wire g = a && w; always @(posedge clk) begin n <= g ? 1 : 2; <<|n <= 0;>> end",
             "wire g = a && w; assign n = g ? <<1|2>> : 0;",
             "logic g; always @(posedge clk) begin g <= a && w; if (g) y <= <<0|1>>; end",
             "logic g; always_comb if (a && w) g = 1; else g = 0; always @(posedge clk) if (g) y <= <<0|1>>;",
             "function f(input a, w); return a && w; endfunction always @(posedge clk) if (f(b, c)) y <= <<0|1>>;",
             "wire g = a && w; task go(input p); if (p) n <= <<1|2>>; endtask always @(posedge clk) go(g);",
             "s u(clk, a && w, y); endmodule module s(input k, p, output reg r); always @(posedge k) if(p) r=<<0|1>>;",
         }) {
        CAPTURE(items);
        CHECK(!keeps_stamp(items));
    }
    CHECK(!keeps_stamp("always @(posedge clk) case (v) 1: n <= <<1|2>>; endcase", "case (v) 1"));
    CHECK(!keeps_stamp("always @(posedge clk) case (v) <<1|2>>: n <= 1; endcase", "case (v) default (implied)"));
}

TEST_CASE("a stamp survives what leaves its logic as it is") {
    for (const char* items : {
             "assign w = <<b & c|((b) & c)>>;",
             "assign w = v == <<4'd10|4'b10_10>>;",
             "<<wire s = b;|wire s; assign s = b;>> assign w = s;",
             "<<always @(b or c)|always_comb>> w = b ^ c;",
             "<<always|always_ff>> @(posedge clk) <<w <= b;|begin : named w <= #1 b; end>>",
             "always @(<<posedge clk or posedge c|posedge c, posedge clk>>) if (c) w <= 0; else w <= b;",
             "always @(posedge clk) begin w <= b; <<|assert (b); $display(c); n <= v;>> end",
             "always @(posedge clk) begin <<n[0] <= b; n[2:1] <= c;|n[2:1] <= c; n[0] <= b;>> w <= ^n; end",
             "always @(posedge clk) case (v) <<1: w <= b; 2, 3: w <= c;|3, 2: w <= c; 4: z <= c; 1: w <= b;>> endcase",
             "always @(posedge clk) if (a && w) begin <<n <= m; m <= n;|m <= n; $display(n); n <= m;>> end",
             "assign m = <<v|~v>>; always @(posedge clk) if (a && w) n <= m;",
             "function f(input p); f = !p; endfunction assign w = f(b), z = f(<<b|c>>);",
             "always @(posedge clk) begin if (a && w) n[0] <= 1; n[1] <= <<b|c>>; m <= <<1|2>>; end",
             "wire g = a && w; <<|assign z = !g;>> always @(posedge clk) begin if (g) y <= 1; n <= <<1|2>>; end",
             "always @(posedge clk) begin if (a && w) y <= 1; if (y) n <= <<1|2>>; end",
             "localparam A = 1, B = <<2|3>>; assign w = v == A, z = v == B;",
             "s u(<<.p(b), .r(w)|.r(w), .p(b)>>); endmodule module s(input p, <<|e,>> output r); assign r = p;",
         }) {
        CAPTURE(items);
        CHECK(keeps_stamp(items));
    }
    CHECK(keeps_stamp("always @(posedge clk) case (v) 0: n <= <<1|2>>; 1: n <= 3; endcase", "case (v) 1"));
}

TEST_CASE("a stamp knows the content of a memory image, and not its name or layout") {
    const auto stamp_with = [](const std::string& name, const std::string& image) {
        const Source source(top_with("localparam F = \"" + name + "\"; logic [3:0] rom[2]; assign w = rom[b][0];\n" +
                                     "initial if (F != \"\") $readmemh(F, rom);"));
        source.workspace.write(name, image);
        return stamp_in(source);
    };
    CHECK(stamp_with("rom.hex", "1 a") == stamp_with("images/other.hex", "// two\r\n1\r\n/* ten */ A\r\n"));
    CHECK(stamp_with("rom.hex", "1 a") != stamp_with("rom.hex", "1 b"));
}

TEST_CASE("a stamp follows a parameter that is given, but no predicate or fault") {
    const std::string text = top_with("parameter P = 1, Q = 1; assign w = v == P, z = v == Q;");
    const std::string stamp = stamp_in(Source(text));
    CHECK(stamp_in(Source(text, {.parameters = {"P=2"}})) != stamp);
    CHECK(stamp_in(Source(text, {.parameters = {"Q=2"}})) == stamp);
    CHECK(stamp_in(Source(text, {.predicates = {{.text = "w || b"}}})) == stamp);
    CHECK(stamp_in(Source(text, {.faults = DesignOptions::Faults::assignments_too})) == stamp);
}

TEST_CASE("stamps stay what users have stored") {
    const Source source(R"(
        package p; typedef struct packed { logic [2:0] x; logic y; } pair; enum logic [1:0] { A, B } e; endpackage
        module inner #(N = 2) (input clk, rst_n, input p::pair i, output logic [N:0] q);
            function automatic logic odd(input [2:0] x);
                for (int k = 0; k < 3; k++) if (x[k]) return 1;
                return '0;
            endfunction
            always_ff @(posedge clk or negedge rst_n)
                if (!rst_n) q <= '0;
                else case (i.x[1:0]) p::A: q <= {q[0 +: N], odd(i.x)}; default: q <= i.y ? -q : {3{i.y}}; endcase
        endmodule
        module t(input clk, a, b, input [3:0] v, output y);
            wire [2:0] q;
            inner u(clk, b, v, q);
            wire w = $signed(q) < 1 || 2'(q) inside {[1:2]};
            assign y = a && w;
        endmodule)");
    CHECK(stamp_in(source) == "54e026a59bf9bf1d");
}

}  // namespace hilt::testing
