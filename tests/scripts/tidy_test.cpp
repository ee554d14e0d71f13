#include <chrono>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// A build of two clean files in one unit, which share a header.
class LintedProject : public Workspace {
public:
    LintedProject() {
        write("host/both.hpp", "#pragma once\nint first();\nint second();\nusing Count = int;\n");
        const auto source = [&](const std::string& name) {
            return write("host/" + name + ".cpp", include + "int " + name + "() { return 1; }\n").string();
        };
        write("Unity/unity.cxx", fmt::format("#include \"{}\"\n#include \"{}\"\n", source("first"), source("second")));
        configure("");
    }

    void configure(const std::string& flags) const {
        write("compile_commands.json",
              fmt::format(R"([{{"file": "{0}/Unity/unity.cxx", "command": "c++ '-I{0}' {1} -o a.o -c unity.cxx"}}])",
                          path().string(), flags));
    }

    /// Requires the exit status, and returns what was printed.
    [[nodiscard]] std::string lint(int status, const std::string& how = "--together") const {
        const ProcessResult result =
            run_process({{source_folder() / ".env-lint/bin/python", source_folder() / "scripts/tidy.py", ".", how,
                          "host/first.cpp", "host/second.cpp"},
                         path(),
                         {{"XDG_CACHE_HOME", path() / "cache"}}});
        CAPTURE(result.output);
        REQUIRE(result.exit_code == status);
        return result.output;
    }

    const std::string include = "#include \"host/both.hpp\"\n";
};

}  // namespace

TEST_CASE("a finding in a unit has its own file and line, and is never taken for clean") {
    const auto [text, finding] = GENERATE(table<std::string, std::string>({
        {"static int* const nothing = 0;", "modernize-use-nullptr"},
        // These checks look only at the main file.
        {"namespace space {}\nnamespace unused = space;", "misc-unused-alias-decls"},
        {"int exported() { return 1; }", "misc-use-internal-linkage"},
        {"#include \"host/both.hpp\"", "readability-duplicate-include"},
    }));
    const std::string file = GENERATE("host/first.cpp", "host/second.cpp");
    const LintedProject project;
    project.write(file, project.read(file) + text + "\n");
    const std::string place = file + (text.find('\n') == std::string::npos ? ":3:" : ":4:");
    for (int run = 0; run < 2; ++run)
        CHECK_THAT(project.lint(1), ContainsSubstring(place) && ContainsSubstring(finding));
}

TEST_CASE("a clean unit is skipped until its files, a header or its flags change") {
    const LintedProject project;
    project.write("host/first.cpp", project.read("host/first.cpp") + "#ifdef BROKEN\n#error broken\n#endif\n");
    CHECK_THAT(project.lint(0), ContainsSubstring("1 of 1 units"));
    CHECK_THAT(project.lint(0), ContainsSubstring("0 of 1 units"));
    SECTION("a file") {
        project.write("host/second.cpp", "#define BROKEN\n");
        CHECK_THAT(project.lint(1), ContainsSubstring("host/first.cpp:4:"));
    }
    SECTION("a header") {
        project.write("host/both.hpp", project.read("host/both.hpp") + "int BadlyNamed();\n");
        CHECK_THAT(project.lint(1), ContainsSubstring("host/both.hpp:5:"));
    }
    SECTION("a header that has gone") {
        fs::remove(project.path() / "host/both.hpp");
        CHECK_THAT(project.lint(1), ContainsSubstring("not found"));
    }
    SECTION("the flags") {
        project.configure("-DBROKEN");
        CHECK_THAT(project.lint(1), ContainsSubstring("host/first.cpp:4:"));
    }
}

TEST_CASE("a unit whose header is saved during the run is not recorded as clean") {
    const LintedProject project;
    fs::last_write_time(project.path() / "host/both.hpp", fs::file_time_type::clock::now() + std::chrono::hours(1));
    for (int run = 0; run < 2; ++run) CHECK_THAT(project.lint(0), ContainsSubstring("1 of 1 units"));
}

TEST_CASE("a file that leans on its neighbour's #include fails when it is checked alone") {
    const LintedProject project;
    project.write("host/first.cpp", "static const Count one = 1;\n");
    CHECK_THAT(project.lint(0), ContainsSubstring("1 of 1 units"));
    CHECK_THAT(project.lint(1, "--alone"), ContainsSubstring("unknown type name 'Count'"));
}

}  // namespace hilt::testing
