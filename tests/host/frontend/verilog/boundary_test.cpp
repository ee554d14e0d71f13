// What counts and what is refused at the edges of a design. The command tests run such designs.

#include <catch2/catch_test_macros.hpp>

#include "host/model/design/selection.hpp"
#include "tests/host/frontend/verilog/source.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

std::string refusal(std::string_view text, DesignOptions options = {}) {
    const Source source(text, std::move(options));
    const Error error = error_from([&] { read_verilog(source.options); });
    CHECK(error.status() == ExitStatus::bad_input);
    return error.what();
}

Texts kept(Texts only, Texts exclude) {
    const Source source(R"(module leaf(input a, output y); assign y = !a; endmodule
module pair(input a, output [1:0] y); for (genvar i = 0; i < 2; i++) begin : g leaf l(a, y[i]); end endmodule
module t(input a, output [3:0] y); pair p(a, y[1:0]); leaf pl(a, y[2]); assign y[3] = a && a; endmodule)",
                        {.only = std::move(only), .exclude = std::move(exclude)}, "rtl/top.sv");
    const DecisionTable table = source.table();
    Texts instances;
    std::size_t conditions = table.omissions.total(&LeftOut::conditions);
    for (const Point& point : table.points) {
        instances.push_back(point.instance);
        conditions += point.conditions.size();
    }
    CHECK(conditions == 5);
    return instances;
}

TEST_CASE("a pattern chooses an instance with all below it, or a file") {
    CHECK(kept({"t.p"}, {}) == Texts{"t.p.g[0].l", "t.p.g[1].l"});
    CHECK(kept({"p.g"}, {"*[0]"}) == Texts{"t.p.g[1].l"});
    CHECK(kept({"../rtl/*.sv"}, {"*.l"}) == Texts{"t.pl", "t"});
    CHECK(kept({}, {"p?"}) == Texts{"t.p.g[0].l", "t.p.g[1].l", "t"});
    for (const char* pattern : {"l", "op.sv", "*rtl*", "t.p.g[2]"})
        CHECK_THAT(error_from([&] { kept({}, {pattern}); }).what(), Diagnoses("[no-match]"));
    CHECK_THAT(error_from([] { kept({}, {"top.sv"}); }).what(), Diagnoses("[nothing-to-test]"));
    CHECK(matches_glob("*ab*c", "aabbabc"));
    CHECK(matches_glob(R"(g[1].\u?*)", R"(g[1].\u0/.x)"));
    CHECK_FALSE(matches_glob("g[1]", "g1"));
    CHECK_FALSE(matches_glob("*ab*c", "aabbacb"));
}

TEST_CASE("a z that hilt cannot follow to its inout is refused") {
    const auto with = [](const std::string& items) {
        return refusal("module t(input a, b, inout p);\n" + items + " endmodule");
    };
    CHECK_THAT(with("logic r; always_comb r = a ? b : 1'bz; assign p = r;"),
               Diagnoses("[tri-state] :2: | 'p' | through a variable"));
    CHECK_THAT(with("function logic f(logic e); return e ? 0 : 1'bz; endfunction assign p = f(a);"),
               Diagnoses("[tri-state] its z"));
    CHECK_THAT(with("wire w = a ? b : 1'bz; assign p = b ? w : 1'b0;"), Diagnoses("[tri-state] its z"));
    CHECK_THAT(with("assign (weak0, weak1) p = a;"), Diagnoses("[tri-state] a strength"));
    CHECK_THAT(with("d #(1) u(a, p); d v(b, p); endmodule module d #(IDLE = 1'bz) (input e, inout q); "
                    "assign q = e ? 1'b0 : IDLE;"),
               Diagnoses("[tri-state] a parameter"));
    CHECK_THAT(refusal("module t(input a, inout wand p); assign p = a; endmodule"), Diagnoses("[tri-state] wired"));
    CHECK_THAT(with("and (p, a, b);"), Diagnoses("[tri-state] this gate"));
    CHECK_THAT(with("d d(a); endmodule module d(inout q); assign q = 0;"), Diagnoses("[driven-input] :1: | 'a'"));
}

TEST_CASE("debug code that reaches a port is refused at its source") {
    const auto with = [](const std::string& items) {
        return refusal("module t(input clk, a, output logic y);\n" + items + " endmodule");
    };
    CHECK_THAT(with("int n; always @(posedge clk) n <= $random;\nassign y = n[0];"),
               Diagnoses("[simulator-only] :2: | '$random' | 'y'"));
    CHECK_THAT(with("real r; always @(posedge clk) begin r <= 1.5;\nif (r > 1) y <= a; end"),
               Diagnoses("[simulator-only] :2: | real 'r'"));
    CHECK_THAT(with("wire late = $time > 5; s s(late, y); endmodule module s(input i, output o); assign o = i;"),
               Diagnoses("[simulator-only] '$time'"));
    for (const std::string jump : {"continue", "break", "disable all"}) {
        CHECK_THAT(with("always_comb begin : all y = 0; for (int i = 0; i < 2; i++) begin if ($isunknown(a) || !a) " +
                        jump + "; y = 1; end end"),
                   Diagnoses("[simulator-only] '$isunknown'"));
    }
    CHECK_THAT(
        refusal("interface b; logic a, ok; endinterface\nmodule t(b p); assign p.ok = $isunknown(p.a); endmodule"),
        Diagnoses("[simulator-only] 'ok'"));
}

TEST_CASE("an interface's signal that the outside could drive in part is never a constant") {
    const auto text = [](const std::string& signal, const std::string& items) {
        return "interface b; " + signal + "; endinterface\nmodule t(b p, input a); " + items + " endmodule";
    };
    for (const char* signal : {"logic [1:0] r = 0", "bit [1:0] r", "bit r[2]"}) {
        CHECK_THAT(refusal(text(signal, "always @* p.r[0] = a;")), Diagnoses("[partly-driven] 'p.r'"));
        for (const char* whole : {"always @* {p.r[1], p.r[0]} = {a, a};", "always @* p.r[a] = a;"})
            CHECK_FALSE(Source(text(signal, whole)).table().ports.front().is_input);
    }
}

TEST_CASE("a memory image is followed into interfaces and packages") {
    const Source source(R"(package k; typedef logic words_t[2];
task automatic load(output words_t m); $readmemh("package.hex", m); endtask endpackage
interface b; logic a, d, m[2]; initial $readmemh("interface.hex", m); assign d = m[a]; endinterface
module t(b p, output y); k::words_t m; initial k::load(m); assign y = m[p.d]; endmodule)");
    const Texts images{source.workspace.write("package.hex", "0 1"), source.workspace.write("interface.hex", "1 0")};
    const DecisionTable table = source.table();
    for (const std::string& image : images) CHECK(std::ranges::count(table.files, image) == 1);
    CHECK(table.ports.size() == 2);
}

TEST_CASE("ports and black boxes that are not clear are refused") {
    const std::string top = "module t(input a, output y); wire w;\n";
    const DesignOptions boxed{.black_boxes = {"m"}};
    CHECK_THAT(refusal(top + "m u(a, y); endmodule", boxed), Diagnoses("[black-box-ports] :2: | 'm'"));
    CHECK_THAT(refusal(top + "m u(.o(w)), v(.i(w)); endmodule", boxed), Diagnoses("[black-box-ports] drives 'w'"));
    CHECK_THAT(refusal(top + "m u(.i(a)), v(.i({a, a})); endmodule", boxed), Diagnoses("[black-box-ports] differ"));
    CHECK_THAT(refusal(top + "logic r = 0; m u(.o(r)); endmodule", boxed),
               Diagnoses("[black-box-ports] initial value"));
    CHECK_THAT(refusal(top + "endmodule", boxed), Diagnoses("[unknown-module] 'm'"));
    CHECK_THAT(refusal(top + "endmodule", {.black_boxes = {"t"}}), Diagnoses("[bad-black-box] 't'"));
    CHECK_THAT(refusal(top + "endmodule", {.parameters = {"a.W=1"}}), Diagnoses("[unknown-port] 'a'"));
    CHECK_THAT(refusal("module t(interface bus); endmodule"), Diagnoses("[generic-interface]"));
    CHECK_THAT(refusal("module t(input struct {logic a;} s); endmodule"), Diagnoses("[bad-port] 's'"));
}

TEST_CASE("a parameter sets a type of an interface port") {
    const Source source(R"(interface b #(type T = logic); T d; endinterface
module t(b p, output y); assign y = ^p.d; endmodule)",
                        {.parameters = {"p.T=logic[4:0]"}});
    CHECK(source.design().interface.inputs.at(0).width == 5);
}

TEST_CASE("an output of a black box is a reset only if it is named as one") {
    Source source(R"(module t(input clk, a, output logic y);
wire rst; synchroniser s(.rst);
always @(posedge clk or posedge rst) if (rst) y <= 0; else y <= a;
endmodule)",
                  {.black_boxes = {"synchroniser"}});
    CHECK(source.design().interface.resets.empty());
    source.options.resets_high = {"s.rst"};
    CHECK(source.design().interface.resets.at(0).asynchronous);
}

}  // namespace
}  // namespace hilt::testing
