#include "host/app/project/invocation.hpp"

#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/app/project/project_file.hpp"
#include "tests/host/app/cli/folder.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::cli {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::CurrentFolder;
using Paths = std::vector<fs::path>;
using Words = std::vector<std::string>;

Project project_of(const Words& words) {
    return load_invocation(Verb::mcdc, words).project;
}

void check_refused(const Words& words, const std::string& expected) {
    const Error error = testing::error_from([&] { project_of(words); });
    CHECK_THAT(error.what(), testing::Diagnoses(expected));
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_FALSE(error.diagnostic().hint.empty());
}

TEST_CASE("flags are read in every usual spelling") {
    const CurrentFolder work{"a.v", "my b.v", "-c.v", "i/x", "j/x"};
    const Project project =
        project_of({"a.v", "-DA=1", "-D", "B", "+define+C+A=2", "-Ii", "+incdir+j", "-GW=8", "--top=t", "my b.v",
                    "./a.v", "--seed", "18446744073709551615", "-qj3", "--fail-under", "95%", "--", "-c.v"});
    CHECK(project.design.files == Paths{"a.v", "my b.v", "-c.v"});
    CHECK(project.design.defines == Words{"B", "C", "A=2"});
    CHECK(project.design.include_folders == Paths{"i", "j"});
    CHECK(project.design.parameters == Words{"W=8"});
    CHECK(project.design.top == "t");
    CHECK(project.seed == UINT64_MAX);
    CHECK(project.jobs == 3);
    CHECK(project.quiet);
    CHECK(project.fail_under == 95);
    CHECK(project.out == "hilt-out");
}

TEST_CASE("a bad command line is refused with a next step") {
    const CurrentFolder work{"uart.v", "m.cpp"};
    const auto [words, expected] = GENERATE(table<Words, std::string>({
        {Words{}, "[no-design]"},
        {Words{"urat.v"}, "[no-file] 'urat.v' | 'uart.v'"},
        {Words{"uart.v", "m.cpp"}, "[not-verilog] --model"},
        {Words{"--crit", "masking"}, "[unknown-option] '--criterion'"},
        {Words{"-top", "t"}, "[unknown-option] '--top'"},
        {Words{"-fail-under", "9"}, "[unknown-option] '--fail-under'"},
        {Words{"--criterion", "unique_cause"}, "[bad-value] 'unique-cause'?"},
        {Words{"--target", "bored"}, "[bad-value] 'board'?"},
        {Words{"--vectors", "v.csv"}, "[stray-option] 'hilt run'"},
        {Words{"--top"}, "--top"},
        {Words{"--top", "--quiet"}, "--top"},
        {Words{"--out", ""}, "[missing-value] 'out'"},
        {Words{"--timeout", "nan"}, "[bad-value] --timeout | 'nan'"},
        {Words{"--timeout", "5m"}, "[bad-value] '5m' | --timeout 60"},
        {Words{"--seed", "-1"}, "[bad-value] --seed | '-1'"},
        {Words{"--jobs", "0"}, "[bad-value] --jobs | from 1 to"},
        {Words{"--fail-under", "101"}, "[bad-value] --fail-under | '101'"},
        {Words{"-G", "W"}, "[bad-value] NAME=VALUE"},
        {Words{"+acc"}, "[unknown-option] '+acc'"},
        {Words{"uart.v", "--no-reset", "--reset", "r"}, "[conflict] no-reset"},
        {Words{"uart.v", "--reset-low", "r", "--reset", "r"}, "[conflict] 'r'"},
    }));
    check_refused(words, expected);
}

TEST_CASE("a version 1 project file reads, with paths relative to it") {
    const CurrentFolder work{"p/rtl/top.sv", "p/a.v", "p/lists/b.v", "p/cells.v", "p/top_model.cpp", "p/tests.csv"};
    work.write("p/lists/root.f", "a.v");
    work.write("p/lists/own.f", "b.v");
    work.write("p/hilt.toml", read_file(testing::source_folder() / "tests/host/app/cli/samples/version_1.toml"));
    const Project project = load_invocation(Verb::run, {"--project", "p/hilt.toml"}).project;
    const DesignOptions& design = project.design;
    CHECK(design.files == Paths{"p/rtl/top.sv", "p/a.v", "p/lists/b.v"});
    CHECK(design.include_folders == Paths{"p/rtl"});
    CHECK(design.library_folders == Paths{"p/lists"});
    CHECK(design.library_files == Paths{"p/cells.v"});
    CHECK(design.defines == Words{"FAST", "DEPTH=4"});
    CHECK(design.parameters == Words{"WIDTH=8"});
    CHECK(Words{design.top, design.clocks.at(0).name, design.resets_high.at(0), design.resets_low.at(0)} ==
          Words{"top", "clk", "rst", "por_n"});
    CHECK(design.reset_steps == 3U);
    CHECK(design.power_up == PowerUp::unknown);
    CHECK(Paths{project.model, project.vectors, project.out} == Paths{"p/top_model.cpp", "p/tests.csv", "p/results"});
    CHECK(project.criterion == Criterion::unique_cause);
    CHECK(project.model_timeout == 2.5);
    CHECK(project.timeout == 120);
    CHECK(project.seed == 42);
    CHECK(project.jobs == 3);
    CHECK(project.fail_under == 99.5);
    CHECK(project.quiet);
}

TEST_CASE("flags override keys, and another design gets only the general keys") {
    const CurrentFolder work{"a.v", "b.v", "m.cpp", "i/x", "j/x"};
    work.write("hilt.toml",
               "design = 'a.v'\nmodel = 'm.cpp'\nreset = 'r'\ndefine = ['A=1', 'B']\ninclude = 'i'\nseed = 5\n");
    const Project project = project_of({"./a.v", "-DA=2", "-Ij", "--no-reset", "--seed", "6"});
    CHECK(project.model == "m.cpp");
    CHECK(project.design.defines == Words{"B", "A=2"});
    CHECK(project.design.include_folders == Paths{"j", "i"});
    CHECK(project.design.resets_high.empty());
    CHECK(project.seed == 6);

    const Invocation other = load_invocation(Verb::mcdc, {"b.v"});
    CHECK(other.project.design.files == Paths{"b.v"});
    CHECK(other.project.model.empty());
    CHECK(other.project.seed == 5);
    CHECK_THAT(other.note, ContainsSubstring("using hilt.toml without define, include, model, reset,"));

    const Project named = project_of({"b.v", "--project", "hilt.toml"});
    CHECK(named.design.files == Paths{"b.v"});
    CHECK(named.model == "m.cpp");
    CHECK(load_invocation(Verb::init, {"a.v"}).project.seed == 1);
}

TEST_CASE("a bad project file is refused with its place") {
    const CurrentFolder work{};
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"\ntimout = 5", "[unknown-key] hilt.toml:2:1: error | 'timout' | 'timeout'"},
        {"[hilt]\ntop = 'a'", "[unknown-key] 'hilt' | heading"},
        {"top = uart", "[bad-toml] hilt.toml:1:7: error"},
        {"seed = 1\ntop =\u00a0'a'", "[bad-toml] no-break space"},
        {"top = \u201ca\u201d", "[bad-toml] curly quotes"},
        {"top = ['a']", "[bad-value] hilt.toml:1:7: error | 'top'"},
        {"quiet = 'no'", "[bad-value] quiet = false"},
        {"jobs = 1.5", "[bad-value] hilt.toml:1:8: error | jobs"},
        {"fail-under = 1\nfail_under = 2", "[duplicate] 'fail-under'"},
        {"design = ['gone.v']", "[no-file] hilt.toml:1:11: error | 'gone.v'"},
    }));
    work.write("hilt.toml", text);
    check_refused({}, expected);
}

TEST_CASE("a written project file reads back the same") {
    const CurrentFolder work{"a.v"};
    const Words parts{"a", " ", "\"", "'", "\\", "é", "#", "\n", "\t", "]"};
    for (unsigned seed = 0; seed < 50; ++seed) {
        CAPTURE(seed);
        std::mt19937_64 random(seed);
        Words words{"a.v", "--seed", std::to_string(random()), "--timeout", ".5", "--quiet"};
        for (auto n = random() % 12; n > 0; --n) {
            words.push_back("-DM" + std::to_string(n) + "=");
            for (auto length = random() % 8; length > 0; --length) words.back() += parts[random() % parts.size()];
        }
        const Invocation given = load_invocation(Verb::init, words);
        work.write("sub/p.toml", write_project_file(given.arguments.settings, "sub"));
        const Project read = project_of({"--project", "sub/p.toml"});
        REQUIRE(read.design.files == Paths{"a.v"});
        REQUIRE(read.design.defines == given.project.design.defines);
        REQUIRE(read.seed == given.project.seed);
        REQUIRE(read.timeout == 0.5);
        REQUIRE(read.out == "sub/hilt-out");
    }
}

TEST_CASE("file lists are expanded") {
    const CurrentFolder work{"a.v", "my dir/b.v", "ip/c.v", "ip/inc/x", "d.v", "lib/e.v"};
    setenv("HILT_TEST_FOLDER", "my dir", 1);
    work.write("top.f",
               "\xef\xbb\xbf// sources\r\na.v # first\r\n/* two\r\nlines */ ${HILT_TEST_FOLDER}/b.v \"my dir\\b.v\"\r\n"
               "-sv +define+A+W=8'hff -D B \\\r\n '-DS=\"x y\"' -GN=2 -y lib -v lib/e.v +libext+.v+.vl\r\n"
               "-F ip/own.f --top-module t");
    work.write("ip/own.f", "c.v +incdir+inc -f root.f");
    work.write("ip/root.f", "d.v a.v");
    const Invocation invocation = load_invocation(Verb::mcdc, {"-f", "top.f"});
    const DesignOptions& design = invocation.project.design;
    CHECK(design.files == Paths{"a.v", "my dir/b.v", "ip/c.v", "d.v"});
    CHECK(design.defines == Words{"A", "W=8'hff", "B", "S=\"x y\""});
    CHECK(design.parameters == Words{"N=2"});
    CHECK(design.include_folders == Paths{"ip/inc"});
    CHECK(design.library_folders == Paths{"lib"});
    CHECK(design.library_files == Paths{"lib/e.v"});
    CHECK(design.top == "t");
    REQUIRE(invocation.warnings.size() == 1);
    CHECK_THAT(invocation.warnings[0].message, ContainsSubstring("'.vl'"));
}

TEST_CASE("a bad file list is refused with its place") {
    const CurrentFolder work{"ip/c.v"};
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"\n c.v", "[no-file] ip/a.f:2:2: error | 'c.v' | it is beside the list"},
        {"-f ip/b.f", "[list-loop] ip/b.f:1:1: error | 'ip/a.f'"},
        {"-f gone.f", "[no-file] 'gone.f'"},
        {"x/$HILT_TEST_UNSET/a.v", "[unset-variable] ip/a.f:1:3: error | HILT_TEST_UNSET"},
        {"-full64", "[unknown-option] '-full64'"},
        {"-y", "[missing-value] -y"},
        {"+incdir+ ip", "[missing-value] '+incdir+'"},
        {"\"a.v\nb.v\"", "[unclosed] quote"},
        {"/* a.v", "[unclosed] comment"},
    }));
    work.write("ip/a.f", text);
    work.write("ip/b.f", "-F ip/a.f");
    check_refused({"-f", "ip/a.f"}, expected);
}

}  // namespace
}  // namespace hilt::cli
