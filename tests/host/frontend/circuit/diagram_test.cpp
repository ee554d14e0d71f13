#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "host/frontend/load.hpp"
#include "host/model/design/design.hpp"
#include "tests/host/frontend/circuit/fixture.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string refusal_of(const std::string& text) {
    const Workspace workspace;
    const Error error = error_from([&] { circuit::load(workspace.write("d.json", text)); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK(!error.diagnostic().hint.empty());
    return error.what();
}

}  // namespace

TEST_CASE("each fault of a diagram is refused with its place and its block") {
    Sheet sheet;
    const std::string a = sheet.input("a");
    const std::string n = sheet.input("n", "int8");
    const std::string big = sheet.gate("gt", {n, sheet.constant("5")}, "big");
    sheet.output("y", sheet.gate("and", {a, big}, "both"));
    sheet.testgen = R"("depth": 4, "decisions": [{"block": 5, "start": 0}])";
    REQUIRE(sheet.load().circuit.decisions.size() == 1);

    const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
        {R"("name": "n",)", R"("name": "é" 1,)", "[bad-json] d.json:3:40: error"},
        {"intrepyd-diagram", "other", ":1:12: error: this is not an intrepyd diagram"},
        {R"("version": 3)", R"("version": 2)", "has version '2'"},
        {"int8", "real", ":3:65: error: block 'n': the type 'real' has no Verilog form"},
        {"int8", "float32", "block 'n': the type 'float32'"},
        {"int8", "int", "block 'n': the type 'int'"},
        {"int8", "int7", "there is no type 'int7'"},
        {"int8", "bool", ":5:1: error: gt 'big': it needs numbers, but input 'n' is bool"},
        {R"("gt")", R"("add")", ":6:1: error: and 'both': its input 'b' must be bool, but add 'big' is int8"},
        {R"("gt")", R"("greater")", "block 'big': there is no operator 'greater'"},
        {R"("5")", R"("128")", "gt 'big': 128 does not fit int8"},
        {R"("5")", R"("0.5")", "block 3: expected true, false, ? or a whole number"},
        {R"("5")", "1e999", "[bad-json] number overflow"},
        {R"("output")", R"("external")", "there is no kind of block 'external'"},
        {R"("output")", R"("component", "symbol": "mk_tonn")", "did you mean 'mk_ton'?"},
        {R"("id": 6)", R"("id": 1)", "its id 1 is also that of input 'a', on line 2"},
        {R"("id": 6,)", "", R"(:7:1: error: "id" is missing)"},
        {R"("parent": null)", R"("parent": 2)", "its parent 2 is no sub-system"},
        {R"("kind": "input", "name": "a", "parent": null)", R"("kind": "subsystem", "parent": 1)",
         "it is inside itself"},
        {R"({"from": 1, "to": 5, "port": "a"},)", "", ":6:1: error: and 'both': its input 'a' is not wired"},
        {R"("to": 5, "port": "a")", R"("to": 5, "port": "b")", "its input 'b' has two wires"},
        {R"("to": 5, "port": "a")", R"("to": 5, "port": "in0")", ":10:1: error: and 'both': it has no input 'in0'"},
        {R"("from": 1,)", R"("from": 9,)", "comes from block 9, and there is none"},
        {R"("from": 1,)", R"("from": 1, "fromPort": 1,)", "input 'a': it has no output 1"},
        {R"("from": 2,)", R"("from": 5,)",
         ":5:1: error: gt 'big': it is in a cycle without a latch, through and 'both'"},
        {R"("block": 5)", R"("block": 2)", "input 'n': it is not a boolean"},
        {R"("block": 5)", R"("block": 9)", "[unknown-block] block 9"},
        {R"("start": 0)", R"("start": 5)", "starts at step 5, but tests end at step 4"},
        {R"("depth": 4)", R"("timeout": [])", "expected a number of seconds"},
    }));
    std::string text = sheet.text();
    text.replace(text.find(from), from.size(), to);
    CHECK_THAT(refusal_of(text), Diagnoses(message));
}

TEST_CASE("deep and long diagrams are read or refused without recursion") {
    CHECK_THAT(refusal_of(""), Diagnoses("[bad-json] d.json:1:1: error"));
    CHECK_THAT(refusal_of(std::string(200'000, '[') + std::string(200'000, ']')), ContainsSubstring("not an intrepyd"));

    Sheet nested;
    for (int i = 0; i < 40; ++i) nested.parent = nested.block("subsystem", "s");
    CHECK_THAT(refusal_of(nested.text()), ContainsSubstring("inside more than 32 sub-systems"));

    // The first block is the last in the chain.
    constexpr int length = 50'000;
    Sheet chain;
    for (int i = 1; i <= length; ++i) chain.gate("not", {std::to_string(i + 1)});
    chain.input("a");
    chain.output("y", "1");
    CHECK(chain.load().emitted.design.decisions->at(0).point.tree.nodes().size() == length + 1);

    Sheet large;
    const std::string d = large.input("d");
    for (int i = 0; i < 11; ++i)
        large.block("component", "", R"("symbol": "ShiftRegister", "params": {"length": 10000})",
                    {{"init", d}, {"d", d}});
    CHECK_THAT(refusal_of(large.text()), ContainsSubstring("more than 100000 nets"));
}

TEST_CASE("any name is emitted safely, and a plain one is kept") {
    Sheet sheet;
    std::vector<std::string> inputs;
    for (const char* name : {"a b",
                             "a_b",
                             "a.b",
                             "module",
                             "logic",
                             "arrêt",
                             "re\u0301gle",
                             "温度",
                             "hilt__top",
                             "hilt_in",
                             "2nd",
                             "clk",
                             "rst",
                             "set",
                             "sheet",
                             "process",
                             "unused",
                             "divisor",
                             R"(x\n`define y */ \\)",
                             "verilator lint_on",
                             "a_b"}) {
        inputs.push_back(sheet.input(name));
    }
    sheet.output("set", sheet.block("latch", "wire", "",
                                    {{"init", inputs[0]}, {"next", sheet.gate("xor", inputs, "first_step")}}));
    sheet.block("assertion", R"(synopsys translate_off\n)", "", {{"in", inputs[0]}});
    const Emitted emitted = sheet.load().emitted;
    require_clean(emitted);
    std::string names;
    for (const Port& port : load_design(emitted.design).interface.inputs) names += port.name + " ";
    CHECK(names ==
          "rst_2 a_b_2 a_b a_b_3 module_ logic_ arret regle net n_hilt_top n_hilt_in n_2nd clk rst set sheet process_ "
          "unused "
          "divisor "
          "x_define_y verilator_lint_on a_b_4 ");
    CHECK(emitted.design.top == "sheet_circuit");
    CHECK(emitted.design.clocks.at(0).name == "clk_2");
    CHECK(emitted.design.predicates.at(0).text == "!rst_2");
}

TEST_CASE("an undefined constant is an input of the type that its user needs") {
    Sheet sheet;
    sheet.block("latch", "n", R"("type": "int16", "output": true)", {{"init", "2"}, {"next", "1"}});
    sheet.block("const", "", R"("value": "?")");
    const Interface interface = load_design(sheet.load().emitted.design).interface;
    REQUIRE(interface.inputs.size() == 2);
    CHECK((interface.inputs[1].name == "undefined_2" && interface.inputs[1].width == 16));
    CHECK(interface.outputs.at(0).name == "n");
}

}  // namespace hilt::testing
