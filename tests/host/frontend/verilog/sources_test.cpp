// The ways in which a design's text reaches hilt.

#include <catch2/catch_test_macros.hpp>

#include "tests/host/frontend/verilog/source.hpp"

namespace hilt::testing {
namespace {

TEST_CASE("UTF-16, CRLF and Latin-1 sources read like clean ones") {
    const std::string text = "module t(input a, output y); // \xb5s\r\nassign y = !a;\r\nendmodule\r\n";
    std::string wide = "\xff\xfe";
    for (const char character : text) wide += {character, '\0'};
    for (const std::string& encoded : {text, wide}) {
        const Point point = Source(encoded).table().points.at(0);
        CHECK(point.place.line == 2);
        CHECK(point.source_line == "assign y = !a;");
    }
}

TEST_CASE("a Verilog file may use SystemVerilog's keywords as names") {
    const Source source("module t(input bit, do, output \\a.b ); assign \\a.b = bit & do; endmodule", {}, "top.v");
    const Design design = source.design();
    CHECK(points_of(design.table) == Texts{"t: bit & do"});
    CHECK(design.interface.outputs.at(0).name == "a.b");
}

TEST_CASE("includes, defines and library folders are followed") {
    Source source("`include \"names.svh\"\nmodule t(input a, output y); leaf u(`INPUT && `LEVEL, y); endmodule",
                  {.defines = {"LEVEL=1'b0"}});
    source.options.include_folders = {source.workspace.write("include/names.svh", "`define INPUT a").parent_path()};
    const fs::path leaf =
        source.workspace.write("lib/leaf.v", "module leaf(input a, output y); assign y = !a; endmodule");
    source.options.library_folders = {leaf.parent_path()};
    const DecisionTable table = source.table();
    REQUIRE(points_of(table) == Texts{"t.u: !a", "t: `INPUT && `LEVEL"});
    CHECK(table.points[0].place.file == leaf.string());
    CHECK(table.points[1].conditions[1].constant == false);
    CHECK(table.files.size() == 3);
}

TEST_CASE("strings, negative numbers and enums given with -G reach the netlist") {
    const Source source(R"(
        package p; typedef enum {SLOW, FAST} speed_t; endpackage
        module t #(parameter NAME = "no", int SHIFT = 0, p::speed_t SPEED = p::SLOW) (output y);
          assign y = NAME == "yes" && SHIFT == -3 && SPEED == p::FAST;
        endmodule)",
                        {.parameters = {"NAME=\"yes\"", "SHIFT=-3", "SPEED=1"}});
    CHECK(source.design().netlist.outputs == std::vector{always});
}

TEST_CASE("supply nets are constants") {
    const Source source("module t(output [1:0] y); supply0 gnd; supply1 vdd; assign y = {vdd, gnd}; endmodule");
    CHECK(source.design().netlist.outputs == std::vector{never, always});
}

}  // namespace
}  // namespace hilt::testing
