// However tests are cut into blocks, and on any number of threads, they give the same, and miss no disagreement.

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/app/jobs/bench.hpp"
#include "host/engine/graph/random.hpp"
#include "host/frontend/load.hpp"
#include "host/model/coverage/recorder.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "host/run/judge/listing.hpp"
#include "host/run/oracle/model.hpp"
#include "host/run/sources/test_list.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// With `odd`, it has what a record cannot hold: a loop, a decision wider than a word, and unknown conditions.
constexpr std::string_view mixed_source = R"(
module mixed (input clk, rst, odd, go, input [2:0] a, output logic [69:0] y, output logic late, vague);
    logic [10:0] count;
    logic [69:0] kept;
    logic unsure;
    always_ff @(posedge clk)
        if (rst) {count, kept} <= 0;
        else if (go || a[0] && a[1]) {count, kept} <= {count + 11'd1, kept[66:0], a};
    assign late = count == 2000 && a[2];
    assign unsure = odd && a == 5 ? 1'bx : a[0];
    assign vague = unsure && go;
    always_comb begin
        y = kept;
        if (odd) begin
            for (int i = 0; i < 3; i++) if (a[i] && kept[i]) y[i] = 0;
            if (WIDE) y[69] = 1;
        end
    end
endmodule)";

constexpr std::string_view model = R"(#include "hilt_model.hpp"
struct Model {
    unsigned count = 0;
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        out.late = count == 2000 && (in.a & 4) != 0 && in.a != 7;  // Wrong for 7.
        out.vague = (in.a & 1) != 0 && in.go && count != 6;        // Wrong for 6.
        if (count == 6 && in.a != 3) out.vague = hilt::unchecked;
        count = in.rst ? 0 : (count + (in.go || (in.a & 3) == 3)) % 2048;
    }
};
HILT_MODEL(Model);)";

struct MixedDesign {
    MixedDesign() {
        std::string wide = "kept[0]";
        for (int i = 1; i < 66; ++i) wide += " && kept[" + std::to_string(i) + "]";
        std::string source(mixed_source);
        source.replace(source.find("WIDE"), 4, wide);
        options.design.files = {workspace.write("mixed.sv", source)};
        options.design.predicates = {{.role = Predicate::Role::assumption, .text = "!(odd && !go && a == 6)"}};
        options.model = workspace.write("model.cpp", model);
    }

    Workspace workspace;
    SessionOptions options;
};

Row row(bool rst, bool odd, bool go, std::uint64_t a, std::uint64_t repeat = 1) {
    return {Bits(6, (rst ? 1U : 0U) | (odd ? 2U : 0U) | (go ? 4U : 0U) | (a << 3U)), Masked::unchecked(72), repeat};
}

/// The last one crosses a block, and goes on to show something new.
std::vector<Test> some_tests() {
    Random random(1);
    std::vector<Test> tests;
    for (int i = 0; i < 40; ++i) {
        Test& test = tests.emplace_back(Test{"t" + std::to_string(i), {row(i != 3, false, true, 3)}});
        for (std::uint64_t rows = random.any_scale(500); rows > 0; --rows) {
            test.rows.push_back({row(random.one_in(200), i % 2 == 0 && random.one_in(3), !random.one_in(4),
                                     random.below(8), random.any_scale(i == 7 ? 200 : 3))});
            if (!random.one_in(9)) continue;
            test.rows.back().expected.care.set(random.one_in(50) ? 71 : 70, true);
        }
    }
    tests[5].rows.back().expected = Masked::exactly(Bits::ones(72));
    tests.push_back({"long",
                     {row(true, false, false, 0), row(false, false, false, 0, BlockSimulator::full_steps),
                      row(false, false, true, 4, 2100), row(false, true, true, 7, 30)}});
    return tests;
}

std::vector<std::string> lines_of(const std::vector<Measured>& evaluations) {
    std::vector<std::string> lines;
    for (const auto& [point, seen, is_known] : evaluations) {
        std::string& line = lines.emplace_back(seen.conditions.binary());
        for (const std::uint64_t part : {std::uint64_t{point}, seen.test, seen.step, std::uint64_t{seen.ordinal}})
            line += ' ' + std::to_string(part);
        line += std::string(seen.outcome ? " T" : " F") + (is_known ? " known" : "");
    }
    return lines;
}

/// Gives a few rows at a time, so that most tests are cut.
class Crumbs : public hilt::Source {
public:
    explicit Crumbs(const std::vector<Test>& tests) : tests_(tests) {}

    bool next(Rows& rows, std::size_t /*most_rows*/) override {
        for (std::uint64_t left = 1 + random_.below(150); left > 0 && test_ < tests_.size(); --left) {
            if (row_ == 0 || rows.parts.empty()) rows.begin_part(test_, tests_[test_].name, step_);
            rows.add(tests_[test_].rows[row_]);
            step_ += tests_[test_].rows[row_++].repeat;
            rows.parts.back().ends_test = row_ == tests_[test_].rows.size();
            if (!rows.parts.back().ends_test) continue;
            row_ = step_ = 0;
            ++test_;
        }
        return !rows.parts.empty();
    }

private:
    const std::vector<Test>& tests_;
    Random random_{3};
    std::size_t test_ = 0;
    std::size_t row_ = 0;
    std::uint64_t step_ = 0;
};

/// All that a run of the pipeline gives, as lines.
std::vector<std::string> outcome_of(Pipeline& pipeline, hilt::Source& source, Oracle* oracle, OracleKind kind,
                                    bool skips_repeats) {
    const Design& design = pipeline.design();
    Report report{.oracle = kind, .interface = design.interface};
    Recorder recorder(design.table.points, Criterion::unique_cause);
    Credit credit(pipeline, Probes::simulator);
    credit.on_credit = std::bind_front(&Recorder::add, &recorder);
    credit.credits_repeats = !skips_repeats;
    Listing listing(pipeline, oracle, report, true);
    pipeline.run(source, {oracle, nullptr, false, Probes::simulator, std::bind_front(&Credit::take, &credit),
                          std::bind_front(&Listing::take, &listing)});
    listing.finish();
    CHECK(report.failures.empty() == (kind == OracleKind::recorded));
    CHECK(report.failures.size() < report.tests.size() / 2);

    CHECK((kind != OracleKind::vectors || report.tests == some_tests()));

    std::vector<std::string> lines = lines_of(recorder.take());
    lines.push_back(credit.breaches().value().message);
    lines.push_back(write_vectors(report.tests, design.interface));
    lines.push_back(report.checked_outputs.hex() + ' ' + std::to_string(report.uncompared_bits));
    for (const TestResult& result : report.results) lines.push_back(std::to_string(result.checked_bits));
    for (const Failure& failure : report.failures) {
        lines.push_back(std::to_string(failure.mismatch_count) + failure.waveform);
        for (const Mismatch& mismatch : failure.mismatches) lines.push_back(to_text(mismatch));
    }
    return lines;
}

}  // namespace

TEST_CASE("tests earn, check and warn the same however they are cut, and whether or not repeats are skipped") {
    const MixedDesign mixed;
    const Design design = load_design(mixed.options.design);
    const Simulators simulators = open_simulators(design, 1);
    const std::vector<Test> tests = some_tests();
    const std::unique_ptr<Oracle> oracle = load_model({mixed.options.model}, design.interface);
    Pipeline alone(design, simulators, 1);
    Pipeline shared(design, simulators, 3);
    for (const OracleKind kind : {OracleKind::model, OracleKind::vectors, OracleKind::recorded}) {
        Oracle* const asked = kind == OracleKind::model ? oracle.get() : nullptr;
        TestList whole(tests);
        Crumbs crumbs(tests);
        CHECK((outcome_of(shared, crumbs, asked, kind, true) == outcome_of(alone, whole, asked, kind, false)));
    }
}

TEST_CASE("a disagreement late in a long test is found, though the test has shown both evaluations before", "[slow]") {
    const MixedDesign mixed;
    Design design = load_design(mixed.options.design);
    const Simulators simulators = open_simulators(design, 1);
    const std::vector<Test> tests{{"t",
                                   {row(true, false, false, 0), row(false, false, true, 0), row(false, false, true, 1),
                                    row(false, false, true, 0, 150'000)}}};
    // A signal that is true in one step alone.
    Aig& aig = design.netlist.aig;
    Lit carry = always;
    Lit once = always;
    for (unsigned bit = 0; bit < 18; ++bit) {
        const Lit latch = aig.add_latch(false);
        aig.set_next(latch, aig.differ(latch, carry));
        carry = aig.both(carry, latch);
        once = aig.both(once, latch.is(((140'001U >> bit) & 1U) != 0));
    }
    const auto point = std::ranges::find(design.table.points, "go || a[0] && a[1]", &Point::text);
    Probe& probe = *std::ranges::find(design.netlist.probes, point - design.table.points.begin(), &Probe::point);
    Lit& doctored = *std::array{&probe.conditions[1], &probe.enable, &probe.outcome, &design.netlist.outputs[69],
                                design.netlist.predicates.data()}[GENERATE(0, 1, 2, 3, 4)];
    doctored = aig.differ(doctored, once);

    Pipeline pipeline(design, simulators, 2);
    Credit credit(pipeline, Probes::simulator);
    TestList source(tests);
    const auto play = [&] {
        pipeline.run(source, {.probes = Probes::simulator, .record = std::bind_front(&Credit::take, &credit)});
    };
    CHECK_THAT(error_from(play).what(), Diagnoses("[disagreement]") && ContainsSubstring("test t, step 140001,"));
}

TEST_CASE("a sweep gives the same on any number of threads, up to its hundredth failure") {
    MixedDesign mixed;
    mixed.options.design.predicates = {{.role = Predicate::Role::proposition, .text = "go", .name = "go"},
                                       {.role = Predicate::Role::proposition, .text = "a == 3", .name = "three"}};
    const auto sweep_with = [&](std::size_t jobs) {
        mixed.options.jobs = jobs;
        return run_classes(mixed.options, {.length = 7}, {.timeout = 600});
    };
    for (const bool fails : {true, false}) {
        if (!fails) mixed.options.model.clear();
        const Report alone = sweep_with(1);
        const Report shared = sweep_with(3);
        CHECK(alone.classes->sequences.is_complete == !fails);
        CHECK(alone.classes->sequences.run > 2'000);
        CHECK(shared.classes->sequences.run == alone.classes->sequences.run);
        CHECK(shared.run == alone.run);
    }
}

TEST_CASE("a report whose rows are in a spool says the same as one that has them in memory", "[slow]") {
    MixedDesign mixed;
    const bool has_model = GENERATE(true, false);
    if (!has_model) mixed.options.model.clear();
    std::vector<Test> tests = some_tests();
    Random random(2);
    for (const char* name : {"a long test that passes", "a long test that fails"}) {
        Test& test = tests.emplace_back(Test{name, {row(true, false, false, 0)}});
        for (int i = 0; i < 60'000; ++i) test.rows.push_back(row(false, false, random.one_in(2), random.below(2)));
        test.rows[50'000].requirement = "R1";
    }
    tests.back().rows.back().expected = Masked::exactly(Bits::ones(72));
    const Interface interface = load_design(mixed.options.design).interface;
    // The first unknown input comes late, so the judge needs the spooled rows back.
    Row& undriven = tests.back().rows[55'000];
    undriven.unknown = Bits(interface.input_width());
    undriven.unknown.set(interface.input_width() - 1, true);
    const fs::path file = mixed.workspace.write("tests.csv", write_vectors(tests, interface));

    const Report streamed = run_vectors(mixed.options, file, 600);
    const Report whole = run_vectors(mixed.options, file, 600, true);
    REQUIRE((streamed.spool && !whole.spool));
    CHECK((read_file(streamed.spool->vectors()) == write_vectors(whole.tests, interface)));
    CHECK(streamed.run == whole.run);
    CHECK(lines_of(streamed.evaluations) == lines_of(whole.evaluations));
    CHECK(streamed.uncompared_bits == whole.uncompared_bits);
    CHECK(streamed.warnings.size() == whole.warnings.size());
    const std::size_t passes = tests.size() - 2;
    CHECK(streamed.tests[passes].rows.size() < 20'000);
    CHECK(streamed.steps_of(passes) == 60'001);
    CHECK(streamed.results[passes].requirements == std::set<std::string>{"R1"});
    CHECK(streamed.failures.back().mismatches.front().step == 60'000);
}

}  // namespace hilt::testing
