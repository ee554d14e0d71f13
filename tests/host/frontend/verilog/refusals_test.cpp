// Each refusal names its construct, and the rewrite that it suggests is accepted.

#include <array>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/host/frontend/verilog/source.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

struct RefusedItems {
    std::string items;
    std::string message;
    std::string hint;
    std::string rewritten;
    std::string before;  ///< What stands before the module.
};

const std::array refused_items = std::to_array<RefusedItems>({
    {"always_comb begin y = w; while (y > 9) y = y - 10; end", "[cannot-synthesise] loop | no bound",
     "count to a constant", "always_comb begin y = w; for (int i = 0; i < 9; i++) if (y > 9) y = y - 10; end"},
    {"always_comb begin y = 0; for (int i = 0; i < w; i++) y = ~y; end", "[cannot-synthesise] loop | no bound",
     "count to a constant", "always_comb begin y = 0; for (int i = 0; i < 9; i++) if (i < w) y = ~y; end"},
    {"always @(posedge clk) begin : b y <= w; end always @(posedge clk) if (a) disable b;", "[outer-disable]", "flag",
     "logic stop; always @(posedge clk) if (!stop) y <= w; always @(posedge clk) stop <= a;"},
    {"function automatic int f(int x, n); return n == 0 ? x : f(x + 1, n - 1); endfunction assign y = f(w, 2);",
     "[recursion] 'f'", "if ... else",
     "function automatic int f(int x, n); if (n == 0) return x; else return f(x + 1, n - 1); endfunction "
     "assign y = f(w, 2);"},
    {"task automatic up(inout int x); x++; endtask always_comb begin y = w; up(y); end", "'inout' argument",
     "an input and an output", "task automatic up(int x, output int z); z = x + 1; endtask always_comb up(w, y);"},
    {"logic n = a; assign y = n;", "first value", "'wire'", "wire n = a; assign y = n;"},
    {"wire p, q; alias p = q; assign p = a, y = q;", "'alias'", "'assign'", "wire p, q; assign q = p, p = a, y = q;"},
    {"localparam R = 5.0; assign y = w * R;", "real number", "int'(", "localparam R = 5.0; assign y = w * int'(R);"},
    {"typedef enum logic {P, Q} e; e s; assign s = e'(a), y = s.next();", "'next'", "cast",
     "typedef enum logic {P, Q} e; e s; assign s = e'(a), y = e'(s + 1);"},
    {"assign y = $countbits(w, '0);", "'$countbits'", "$countones(~", "assign y = $countones(~w);"},
    {"int m[2]; assign m = '{w, w}, y = m.sum();", "method", "'foreach'",
     "int m[2]; assign m = '{w, w}; always_comb begin y = 0; foreach (m[i]) y += m[i]; end"},
    {"assign y = w ==? {a, w[30:0]};", "wildcard", "mask", "assign y = (w & 7) == ({a, w[30:0]} & 7);"},
    {"wire n; nmos (n, a, w[0]); assign y = n;", "[tri-state] gate", "'z",
     "wire n; assign n = w[0] ? a : 1'bz, y = n;"},
    {"assign y = $initstate;", "$initstate", "SYNTHESIS", "\n`ifndef SYNTHESIS\nassign y = $initstate;\n`endif"},
    {"wire n; always @* n = a; assign y = n;", "[bad-verilog] net", "'reg'", "reg n; always @* n = a; assign y = n;"},
    {"tri1 n; assign n = a ? w[0] : 1'bz, y = n;", "tri1", "wire", "wire n; assign n = a ? w[0] : 1'b1, y = n;"},
    {"always_comb begin y = w; y = a && y++ > 3; end", "[conditional-write]", "under an 'if'",
     "always_comb begin y = w; if (a) y++; y = a && y > 4; end"},
    {"always @(posedge clk iff a) y <= w;", "'iff'", "'if' inside", "always @(posedge clk) if (a) y <= w;"},
    {"always @(posedge clk or a) y <= w;", "edges and levels", "only edges", "always @(posedge clk) y <= w;"},
    {"always @* if (a) assign y = w; else deassign y;", "[not-hardware] 'assign'", "'='", "always @* if (a) y = w;"},
    {"wire n; same s(n, a); assign y = n;", "user-defined primitive", "'casez'",
     "module same2(output logic o, input i); always_comb casez (i) 0: o = 0; default: o = 1; endcase endmodule "
     "wire n; same2 s(n, a); assign y = n;",
     "primitive same(output o, input i); table 0 : 0; 1 : 1; endtable endprimitive "},
});

std::string module_around(const std::string& items) {
    return "module t(input clk, a, input [31:0] w, output logic [31:0] y);\n" + items + "\nendmodule\n";
}

TEST_CASE("a refusal names the construct and a rewrite that works", "[slow]") {
    for (const RefusedItems& refused : refused_items) {
        INFO(refused.items);
        const Source source(refused.before + module_around(refused.items));
        const Error error = error_from([&] { load_design(source.options); });
        CHECK(error.status() == ExitStatus::bad_input);
        CHECK(error.diagnostic().place.line == 2);
        CHECK_THAT(error.what(), Diagnoses(refused.message));
        CHECK_THAT(error.diagnostic().hint, Catch::Matchers::ContainsSubstring(refused.hint));
        CHECK_NOTHROW(Source(module_around(refused.rewritten)).design());
    }
}

}  // namespace
}  // namespace hilt::testing
