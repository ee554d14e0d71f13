// A proof reaches its report with a certificate that the checker accepts, or does not reach it at all.

#include <atomic>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/check/checker/invariant.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/certificates/certify.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/generate/mcdc/prove.hpp"

namespace hilt::testing {
namespace {

/// `digit` stays under 10 with either premise, and `ring` is never 3 only if it starts at 0. The asynchronous reset
/// gives proofs a copy of the design that tests do not share.
struct Digits {
    DesignOptions options{.texts = {{"digits.v", R"(module digits(input clk, rst, go, output reg a, b);
  reg [3:0] digit;
  reg [1:0] ring;
  always @(posedge clk or posedge rst) if (rst) digit <= 0; else if (go) digit <= digit == 9 ? 0 : digit + 1;
  always @(posedge clk) ring <= {ring[0], ring[1] == ring[0]};
  always @* if (digit == 13) a = 1; else a = 0;
  always @* if (ring == 3) b = 1; else b = 0;
endmodule
)"}}};
    Design design = load();

    [[nodiscard]] Objective branch_on(std::size_t line) const {
        PointId id = 0;
        while (design.table.points.at(id).place.line != line) ++id;
        return Objective::of(Branch{id, true});
    }

    [[nodiscard]] Report report_of(const Findings& findings) const {
        Report report;
        report.points = design.table.points;
        for (const auto& [objective, finding] : findings) {
            if (finding.is_proof()) report.coverage.push_back({objective, Status::unreachable, {}, finding});
        }
        return report;
    }

    /// The number of invariants, if the checker accepts all and no proof was taken back.
    [[nodiscard]] std::size_t accepted(const Report& report) const {
        CHECK(report.warnings.empty());
        for (const ObjectiveResult& result : report.coverage) CHECK(result.status == Status::unreachable);
        const check::Json entries = check::Json::parse(report.certificates).at("invariants");
        for (const check::Json& entry : entries) CHECK(check::Invariant(entry, design).flaw().empty());
        return entries.size();
    }

private:
    Design load() {
        options.resets_high = {"rst"};
        options.power_up = PowerUp::zero;
        return load_design(options);
    }
};

Deadline no_time() {
    return Deadline(Deadline::Seconds(0));
}

}  // namespace

TEST_CASE("a proof brings its certificate, under just the premises that it needs") {
    const Digits digits;
    const Findings findings = generate_mcdc(digits.design, {.search = {.jobs = GENERATE(1U, 2U)}}).findings;
    CHECK(findings.at(digits.branch_on(6)).premises == std::vector<std::string>{"reset rst for 1 step"});
    CHECK(findings.at(digits.branch_on(7)).premises == std::vector<std::string>{"power-up zero"});
    Report report = digits.report_of(findings);
    certify(digits.design, digits.options, report, no_time());
    CHECK(digits.accepted(report) == 2);
}

TEST_CASE("an interrupt after the search costs no proof, though each keeps all premises") {
    const Digits digits;
    std::atomic<bool> is_interrupted = false;
    GeneratorOptions options{.search = {.deadline = Deadline(Deadline::Seconds(600), &is_interrupted)}};
    options.progress = [&](std::string_view text) { is_interrupted = is_interrupted || text == "compacting"; };
    const Findings findings = generate_mcdc(digits.design, options).findings;
    CHECK(findings.at(digits.branch_on(6)).premises.size() == 2);
    Report report = digits.report_of(findings);
    certify(digits.design, digits.options, report, no_time());
    CHECK(digits.accepted(report) == 1);
}

TEST_CASE("the clauses of a proof settle it under other premises with no search, unless it needs those") {
    const Digits digits;
    const Objectives both{digits.branch_on(6), digits.branch_on(7)};
    ProofAttempt attempt;
    attempt.restriction.premises = granted_premises(digits.design);
    const std::vector<Retried> first = prove_objectives(digits.design, both, Criterion::masking, attempt);
    add_certificate(attempt.hints, first[0].finding.certificate);
    attempt.restriction.premises.erase("reset rst for 1 step");
    attempt.settings.most_effort = -1;
    CHECK(prove_objectives(digits.design, both, Criterion::masking, attempt)[1].finding.is_proof());
    attempt.restriction.premises.clear();
    for (const Retried& again : prove_objectives(digits.design, both, Criterion::masking, attempt))
        CHECK_FALSE(again.finding.is_proof());
}

TEST_CASE("a proof without a certificate is made again, or else becomes unknown") {
    const Digits digits;
    Findings findings = generate_mcdc(digits.design, {}).findings;
    for (auto& [objective, finding] : findings) finding.certificate.reset();
    Report report = digits.report_of(findings);

    SECTION("whatever the stored ones say") {
        const std::string lie = R"({"invariants": [{"signals": [{"register": "ring", "bit": 0}], "gates": [],
            "clauses": [[-1]]}, {"signals": [{"register": "none", "bit": 0}]}, {"signals": [], "gates": [[0, 9]]}, 7]})";
        certify(digits.design, digits.options, report, {}, {.stored = {lie, "{"}});
        CHECK(digits.accepted(report) == 2);
    }
    SECTION("with no time") {
        certify(digits.design, digits.options, report, no_time());
        for (const ObjectiveResult& result : report.coverage) CHECK(result.status == Status::unknown);
        CHECK(report.warnings.size() == 1);
        CHECK(report.cut_short.size() == 1);
    }
    SECTION("if it lists too few premises") {
        findings.at(digits.branch_on(7)).premises.clear();
        report = digits.report_of(findings);
        certify(digits.design, digits.options, report, {});
        for (const ObjectiveResult& result : report.coverage)
            CHECK((result.status == Status::unknown) == (result.objective == digits.branch_on(7)));
        CHECK(report.warnings.size() == 1);
    }
}

}  // namespace hilt::testing
