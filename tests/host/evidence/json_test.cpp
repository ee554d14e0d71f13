#include "host/evidence/views/json.hpp"

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "tests/host/evidence/sample_report.hpp"

namespace hilt {
namespace {

TEST_CASE("report.json keeps every key and value of version 1") {
    Report report = testing::sample_report();
    testing::add_failure(report, "t0");
    const nlohmann::json actual =
        nlohmann::json::parse(to_json(report, {.vectors = "vectors.csv", .failures = {{"f.csv", "f.vcd"}}})).flatten();
    const nlohmann::json expected = nlohmann::json::parse(R"json({
        "format": "hilt-report", "version": 1, "command": "mcdc", "run": "r1",
        "target": {"kind": "verilator", "virtual": false}, "criterion": "masking", "oracle": "model",
        "summary": {"conditions": 3, "covered": 1, "unreachable": 1, "waived": 0, "unknown": 1,
                    "branches": {"total": 3, "covered": 3, "unreachable": 0, "waived": 0, "unknown": 0},
                    "closure": 83.3, "covered_share": 66.6, "skipped": 1, "tests": 1, "steps": 3,
                    "checked_bits": 8, "mismatches": 5, "failed_tests": 1, "verdict": "failed"},
        "design": {"top": "top", "sources": ["a.v"], "defines": [], "parameters": [],
                   "clocks": [{"name": "clk", "edge": "rising", "kind": "pulsed", "period": null, "phase": null}],
                   "proofs_exclude": [], "reset_steps": 1,
                   "resets": [{"name": "rst_n", "active": "low", "asynchronous": true}],
                   "inputs": [{"name": "rst_n"}], "outputs": [{"name": "y", "width": 4, "signed": false}],
                   "power_up": "zero", "registers_without_reset": ["top.count"], "equivalence": "proved"},
        "search": {"seed": 7, "timeout": 60, "seconds": 0.5, "end": "finished"},
        "vectors": "vectors.csv", "tests": [{"name": "t0", "steps": 3, "requirements": ["REQ-1"]}],
        "decisions": [{"id": "d1", "kind": "if", "file": "a.v", "line": 2, "column": 6, "instance": "top",
                       "text": "a && FAST || c", "source_line": "\tif (a && FAST || c)", "logic": "((c0 && c1) || c2)",
                       "conditions": [
            {"text": "a", "status": "unknown", "reason": "no pair was found"},
            {"text": "FAST", "file": "a.v", "line": 2, "column": 11, "constant": true, "status": "unreachable",
             "proof": "combinational", "reason": "constant parameter"},
            {"text": "c", "status": "covered", "pair": [
                {"test": "t0", "step": 1, "run": "r1", "target": "verilator", "evaluation": 0,
                 "values": [false, true, false], "outcome": false},
                {"test": "t0", "step": 2, "evaluation": 1, "values": [false, true, true], "outcome": true}]}]}],
        "branches": [{"id": "d1", "outcome": true, "status": "covered", "taken": {"test": "t0", "step": 2}},
                     {"id": "d1", "outcome": false}, {"id": "a1", "kind": "case-arm", "line": 5, "text": "default"}],
        "skipped": [{"file": "a.v", "line": 9, "column": 12, "instance": "top", "text": "p & q",
                     "reason": "bitwise logic on vectors"}],
        "mismatches": [{"test": "t0", "step": 2, "port": "y", "expected": "0b1x0x", "actual": "0x3",
                        "source": "model"}],
        "failures": [{"test": "t0", "mismatches": 5, "shrunk": {"steps": 1, "vectors": "f.csv", "waveform": "f.vcd"}}],
        "warnings": []})json")
                                        .flatten();
    for (const auto& item : expected.items()) {
        INFO(item.key());
        REQUIRE(actual.contains(item.key()));
        CHECK(actual[item.key()] == item.value());
    }
    CHECK_FALSE(actual.contains("/decisions/1/id"));
    CHECK_FALSE(actual.contains("/decisions/0/conditions/0/proof"));
}

TEST_CASE("a report of nothing claims nothing") {
    const nlohmann::json json = nlohmann::json::parse(to_json(Report{}));
    CHECK(json["summary"]["closure"].is_null());
    CHECK(json["summary"]["covered_share"].is_null());
    CHECK(json["summary"]["verdict"] == "unchecked");
    CHECK(json["search"].is_null());
    for (const char* key : {"tests", "decisions", "branches", "skipped", "mismatches", "failures", "warnings"}) {
        CHECK(json[key] == nlohmann::json::array());
    }
}

TEST_CASE("source that is not UTF-8 still gives valid JSON") {
    Report report = testing::sample_report();
    report.points[0].source_line = "// gr\xfcn";
    CHECK(nlohmann::json::parse(to_json(report))["decisions"][0]["source_line"] == "// gr\ufffdn");
}

}  // namespace
}  // namespace hilt
