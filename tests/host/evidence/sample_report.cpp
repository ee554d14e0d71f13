#include "tests/host/evidence/sample_report.hpp"

namespace hilt::testing {

Report sample_report() {
    Report report{.command = "mcdc", .run = "r1", .target = {.kind = "verilator"}, .oracle = OracleKind::model};
    report.interface = {.top = "top",
                        .inputs = {{"rst_n", 1, 0}, {"a", 1, 1}, {"c", 1, 2}},
                        .outputs = {{"y", 4, 0}},
                        .clocks = {{"clk"}},
                        .resets = {{"rst_n", 0, false, true}}};
    report.sources = {"a.v"};
    report.registers_without_reset = {"top.count"};
    report.equivalence = Equivalence::proved;
    report.search = {.seed = 7, .timeout = 60, .seconds = 0.5};
    report.points = {{.id = "d1",
                      .kind = PointKind::if_statement,
                      .place = {"a.v", 2, 6},
                      .instance = "top",
                      .text = "a && FAST || c",
                      .source_line = "\tif (a && FAST || c)",
                      .conditions = {{"a", {"a.v", 2, 6}}, {"FAST", {"a.v", 2, 11}, true}, {"c", {"a.v", 2, 19}}}},
                     {.id = "a1",
                      .kind = PointKind::case_arm,
                      .place = {"a.v", 5, 3},
                      .instance = "top",
                      .text = "default",
                      .source_line = "  default: y = 0;"}};
    using Op = Tree::Op;
    for (const Tree::Node& node : std::vector<Tree::Node>{{Op::condition, 0},
                                                          {Op::condition, 1},
                                                          {Op::conjunction, 0, 1},
                                                          {Op::condition, 2},
                                                          {Op::disjunction, 2, 3}}) {
        report.points[0].tree.add(node);
    }
    report.tests = {
        {"t0", {{Bits(3, 0), Masked::unchecked(4)}, {Bits(3, 1), Masked::exactly(Bits(4, 3)), 2, "REQ-1"}}}};
    report.results = {{.checked_bits = 8, .requirements = {"REQ-1"}}};
    const Sighting low{.step = 1, .conditions = Bits(3, 0b010), .outcome = false};
    const Sighting high{.step = 2, .ordinal = 1, .conditions = Bits(3, 0b110)};
    using enum ObjectiveKind;
    report.coverage = {{{condition, 0, 0}, Status::unknown, {}, {.reason = "no pair was found"}},
                       {{condition, 0, 1}, Status::unreachable, {}, {ProofMethod::combinational, "constant parameter"}},
                       {{condition, 0, 2}, Status::covered, {low, high}},
                       {{branch, 0, 0}, Status::covered, {high}},
                       {{branch, 0, 1}, Status::covered, {low}},
                       {{branch, 1, 0}, Status::covered, {{.step = 1}}}};
    report.skipped = {{{"a.v", 9, 12}, "top", "p & q", "bitwise logic on vectors"}};
    report.checked_bits = 8;
    return report;
}

void add_failure(Report& report, const std::string& name) {
    const Masked expected{Bits(4, 0b1000), Bits(4, 0b1010)};
    if (name == "t0") report.results.front().has_failed = true;
    report.failures.push_back({.mismatches = {{name, 2, "y", expected, Bits(4, 3), "model"}},
                               .mismatch_count = 5,
                               .shrunk = Test{name, {{Bits(3, 0), expected}}},
                               .waveform = "wave of " + name});
}

}  // namespace hilt::testing
