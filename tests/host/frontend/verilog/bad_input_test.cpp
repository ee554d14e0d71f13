// Each refusal has exit status 2, the user's line and a next step.

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/frontend/load.hpp"
#include "tests/host/frontend/verilog/source.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

void check_refused(const Source& source, std::size_t line, const std::string& message, const std::string& hint) {
    const Error error = error_from([&] { load_design(source.options); });
    const Diagnostic& diagnostic = error.diagnostic();
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK(diagnostic.place.file == source.options.files.front().string());
    CHECK(diagnostic.place.line == line);
    CHECK_THAT(error.what(), Diagnoses(message));
    CHECK_THAT(diagnostic.hint, ContainsSubstring(hint));
}

/// The fault is on the last line of `items`.
void check_items_refused(const std::string& items, const std::string& message, const std::string& hint) {
    INFO(items);
    const auto line = static_cast<std::size_t>(std::ranges::count(items, '\n')) + 2;
    check_refused(Source("module t(input clk, a, b, c, output logic y, z);\n" + items + "\nendmodule"), line, message,
                  hint);
}

TEST_CASE("faults in the source") {
    check_items_refused("assign y = a &&;", "[bad-verilog] expected expression", "correct the source");
    check_items_refused("absent u(a, y);", "absent", "-y");
    check_items_refused("`include \"absent.svh\"", "absent.svh", "-I");
    check_items_refused("assign y = `ABSENT;", "ABSENT", "-D");
    check_items_refused("wire hilt__edge;", "[name-taken] 'hilt__'", "rename");
    check_items_refused("reg m[2]; initial $readmemh(\"absent.hex\", m);", "absent.hex", "beside this source");
}

TEST_CASE("an assignment keeps its kind where that matters") {
    for (const char* items :
         {"always @(posedge clk) begin y = a; z <= y; if (b) y <= c; end",
          "always @(posedge clk) begin if (b) y <= c; y = a; end",
          "always @(posedge clk) for (int i = 0; i < 2; i++) if (a) z <= y; else if (b) y = c; else y <= 0;",
          "initial begin y <= 1; z <= y; end", "initial y <= 1; initial y = 0;", "initial y <= 1; initial z = y;"})
        check_items_refused(items, "blocking", "for each variable");
}

TEST_CASE("an unclear or untestable top module") {
    check_refused(Source("module one; endmodule\nmodule two; endmodule"), 2, "[several-tops] 'one', 'two'",
                  "--top one");
    check_refused(Source("module t(input a,\ninput real b); endmodule"), 2, "[bad-port] 'b' | 'real'", "wrapper");
    check_refused(Source("module t #(P = 1); endmodule", {.parameters = {"Q=2"}}), 1, "[unknown-parameter] 'Q'", "P");
    check_refused(Source("module t(input a); endmodule", {.resets_high = {"b"}}), 1, "[bad-reset] 'b'", "a");
}

TEST_CASE("logic that never settles") {
    check_items_refused("wire p, q; assign p = q & a, q = p | b, y = !q;", "[logic-loop]", "register");
}

TEST_CASE("events that synthesis would drop or cannot build") {
    check_items_refused("always @(posedge clk iff a) y <= b;", "[not-hardware] 'iff'", "'if' inside");
    check_items_refused("always #5 y = !y;", "[not-hardware]", "SYNTHESIS");
    check_items_refused("always @(posedge clk) begin y <= a;\n@(posedge clk) y <= b; end", "[not-hardware] waits",
                        "state machine");
    check_items_refused("always @(posedge clk, posedge a) y <= c;", "[async-shape] two clocks", "if (RESET)");
    check_items_refused("always @(posedge clk, negedge clk) if (clk) y <= a; else y <= c;", "[async-shape] two edges",
                        "of its own");
    check_items_refused("always @(posedge clk, posedge a) if (a && b) y <= 0; else\ny <= c;", "[async-shape] also runs",
                        "if (RESET)");
    check_items_refused("always @(posedge clk, posedge a) begin if (a) y <= 0;\nif (b) y <= c; end",
                        "[async-shape] also runs", "if (RESET)");
    check_items_refused("reg [1:0] q; always @(posedge clk, posedge a) begin if (b) q <= {c, c}; if (a) q[0] <= 0; end",
                        "[async-shape] also runs", "if (RESET)");
    check_items_refused("always @(posedge clk, posedge a) if (1) begin : n reg t; t = a ? 0 : t ^ b; y <= t; end",
                        "[async-shape] 't'", "automatic");
    check_items_refused("wire [1:0] r = {a, b}; always @(posedge clk, posedge r) if (r) y <= 0; else y <= c;",
                        "[async-shape] several bits", "one bit");
}

TEST_CASE("nets and memories that hilt has no model of") {
    check_items_refused("tri1 pulled; assign y = pulled;", "tri1", "wire");
    check_items_refused("reg [1:0] m[-1:0]; always @(posedge clk) m[$signed(a)] <= b; assign y = m[$signed(c)][0];",
                        "[unsupported] negative", "from 0");
}

}  // namespace
}  // namespace hilt::testing
