// Each case is a kind of disagreement that there has been. Icarus gives the right values, and hilt must know them all.

#include <cstdlib>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/frontend/load.hpp"
#include "tests/differential/comparison.hpp"
#include "tests/differential/random_module.hpp"
#include "tests/differential/reduce.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The file's format is described at its start.
std::vector<Subject> read_cases(const fs::path& file) {
    std::vector<Subject> subjects;
    std::istringstream lines(read_file(file));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("== ")) {
            subjects.push_back({line.substr(line.find(' ', 3) + 1), std::stoi(line.substr(3))});
        } else if (!subjects.empty()) {
            const std::string text = line.starts_with("< ") || line.starts_with("> ") ? line.substr(2) : line;
            if (!line.starts_with("> ")) subjects.back().source += text + "\n";
            if (!line.starts_with("< ")) subjects.back().reference += text + "\n";
        }
    }
    return subjects;
}

}  // namespace

TEST_CASE("the netlist, Verilator and Icarus agree where they once did not", "[slow]") {
    const char* other = std::getenv("HILT_CASES");
    const std::vector<Subject> subjects =
        read_cases(other != nullptr ? other : source_folder() / "tests/differential/known_cases.txt");
    REQUIRE(!subjects.empty());
    const std::vector<Verdict> verdicts = Comparison{random_steps(1, 300)}.run(subjects);
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        const Verdict& verdict = verdicts[i];
        const bool is_exact = verdict.cautious_bits == 0 || subjects[i].title.ends_with("unknown");
        INFO(subjects[i].title << "\n" << verdict.problems() << verdict.icarus_failure);
        CHECK(verdict.problems().size() + verdict.icarus_failure.size() == 0);
        CHECK(is_exact);
    }
}

TEST_CASE("a write in an operand that is not always evaluated is refused") {
    const std::string value = GENERATE("a && k++ > 3", "a || (k = 0)", "a ? 0 : --k");
    const std::string text =
        "module m(input a, input [3:0] u, output logic [3:0] k, y);\n"
        "always_comb begin k = u;\ny = " +
        value + "; end\nendmodule\n";
    const Error error = error_from([&] { load_design({.texts = {{"m.sv", text}}}); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK(error.diagnostic().place.line == 3);
    CHECK_THAT(error.what(), Diagnoses("[conditional-write]"));
}

TEST_CASE("the comparison finds a planted fault") {
    const auto in_both = [](const Verdict& verdict, const std::string& words) {
        CHECK_THAT(verdict.verilator, ContainsSubstring(words));
        CHECK_THAT(verdict.icarus, ContainsSubstring(words));
    };
    using enum Node::Kind;
    const Node both{logical, "(@0 && @1)", {{.text = "a"}, {.text = "b"}}};
    const Node none{statement, ""};
    const Node items{statement, "@0@1@2", {none, {continuous, "v = @0;\n", {both}}, none}};
    const std::vector subjects{print({"", {{"v", "logic v;", "v", 1}}, items})};
    Comparison comparison{random_steps(0, 30)};
    const auto verdict = [&] { return comparison.run(subjects).front(); };
    REQUIRE(verdict().problems().empty());

    comparison.tamper = [](Design& design) { design.netlist.outputs[1] = !design.netlist.outputs[1]; };
    in_both(verdict(), "the output");
    comparison.tamper = [](Design& design) { design.netlist.probes[0].conditions[1] = never; };
    in_both(verdict(), "is evaluated in the netlist, and not");
    comparison.tamper = [](Design& design) { design.netlist.probes[0].enable = never; };
    in_both(verdict(), "is not evaluated in the netlist, and is");

    comparison.tamper = {};
    const Subject claims_too_much{"", 1, "assign y = 0;", "assign y = 1'bx;"};
    comparison.with_verilator = false;
    CHECK_THAT(comparison.run(std::span(&claims_too_much, 1)).front().icarus, ContainsSubstring("x in Icarus"));
}

TEST_CASE("a module is reduced to little more than its fault") {
    const auto divides = [](const Subject& subject) { return subject.source.find(" / ") != std::string::npos; };
    const auto still_fails = [&](const std::vector<Subject>& subjects) {
        std::vector<bool> failing(subjects.size());
        for (std::size_t i = 0; i < subjects.size(); ++i) failing[i] = divides(subjects[i]);
        return failing;
    };
    std::uint64_t seed = 0;
    while (!divides(print(random_module(seed))) || print(random_module(seed)).source.size() < 2000) ++seed;
    const Subject small = print(reduce(random_module(seed), still_fails));
    INFO(small.source);
    CHECK(divides(small));
    CHECK(small.source.size() < 600);
}

}  // namespace hilt::testing
