#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/workspace.hpp"

using namespace hilt;
using namespace hilt::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

ProcessResult run_bare(std::vector<std::string> arguments, const fs::path& folder = {}) {
    // Builds are keyed by the tools' paths, which are new each time.
    static const ScratchFolder own_cache;
    return run_process({std::move(arguments),
                        folder,
                        {{"PATH", "/usr/bin:/bin"},
                         {"LD_LIBRARY_PATH", ""},
                         {"CMAKE_PREFIX_PATH", ""},
                         {"HILT_ENV", ""},
                         {"HILT_CACHE", own_cache.path()}}});
}

std::string must_run(std::vector<std::string> arguments, const fs::path& folder = {}) {
    const ProcessResult result = run_bare(std::move(arguments), folder);
    INFO(result.output);
    REQUIRE(result.ok());
    return result.output;
}

void check_names_only(const fs::path& prefix, const std::string& text) {
    CHECK_THAT(text, ContainsSubstring(prefix.string()) && !ContainsSubstring("not found"));
    CHECK_THAT(text, !ContainsSubstring(source_folder().string() + "/") && !ContainsSubstring(HILT_ENV));
}

/// Neither the loader, hilt nor CMake has a way back to the checkout.
void check_stands_alone(const fs::path& prefix) {
    const fs::path carried = prefix / HILT_LIBDIR / "hilt";
    for (const fs::path& folder : {prefix / "bin", carried / "bin"}) {
        for (const fs::directory_entry& program : fs::directory_iterator(folder)) {
            check_names_only(prefix, must_run({"ldd", program.path()}));
            CHECK_THAT(must_run({"readelf", "--dynamic", program.path()}), !ContainsSubstring(HILT_ENV));
        }
    }
    check_names_only(carried, must_run({prefix / "bin/hilt", "doctor"}));
    for (const fs::directory_entry& file : fs::directory_iterator(prefix / HILT_LIBDIR / "cmake/hilt"))
        CHECK_THAT(read_file(file), !ContainsSubstring(HILT_ENV));
    CHECK(fs::exists(carried / "licenses/sdcc-libraries/copyright"));
    CHECK_THAT(read_file(carried / "hilt-packages.txt"), ContainsSubstring("\nreadline ") && ContainsSubstring("GPL"));
    CHECK_THAT(read_file(carried / "licenses/yosys/COPYING"), ContainsSubstring("ISC License"));
}

std::string without_indentation(const std::string& text) {
    std::istringstream lines(text);
    std::string result;
    for (std::string line; std::getline(lines >> std::ws, line);) result += line + "\n";
    return result;
}

}  // namespace

TEST_CASE("an installation that was moved runs a model, and a project uses its library from Catch2", "[slow]") {
    const Workspace workspace;
    const fs::path prefix = workspace.path() / "my prefix";
    const fs::path project = workspace.path() / "project";
    const fs::path build = workspace.path() / "build";
    must_run(
        {HILT_CMAKE, "--install", hilt_program().parent_path().parent_path(), "--prefix", workspace.path() / "old"});
    fs::rename(workspace.path() / "old", prefix);
    check_stands_alone(prefix);
    fs::copy(source_folder() / "examples/library", project);

    must_run({HILT_CMAKE, "-S", project, "-B", build, "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + prefix.string(),
              std::string("-DCMAKE_CXX_COMPILER=") + HILT_COMPILER,
              std::string("-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror ") + HILT_SANITIZERS});
    must_run({HILT_CMAKE, "--build", build});
    CHECK_THAT(must_run({HILT_CTEST, "--output-on-failure"}, build), ContainsSubstring("0 tests failed out of 3"));

    check_names_only(prefix, must_run({"ldd", build / "credits_test"}));

    const fs::path example = prefix / "share/doc/hilt/examples/interlock";
    const auto mcdc = [&](const char* design) {
        return run_bare({prefix / "bin/hilt", "mcdc", example / design, "--model", example / "interlock_model.cpp"},
                        project);
    };
    CHECK(mcdc("interlock_bug.sv").exit_code == 1);
    must_run({prefix / "bin/hilt-virtual-board", "--check"});

    // With a planted bug, Catch2 shows the mismatch and the choices.
    std::string design = read_file(project / "credits.sv");
    const std::string_view guard = " && left != 3";
    write_file(project / "credits.sv", design.erase(design.find(guard), guard.size()));
    const ProcessResult failed = run_bare({build / "credits_test", "every short history*"}, project);
    CHECK_FALSE(failed.ok());
    CHECK_THAT(failed.output, ContainsSubstring("step 2: 'left' is 0x0, expected 0x3 by the model"));
    CHECK_THAT(failed.output, ContainsSubstring("either() chose 1 (2 of 2)"));
}

TEST_CASE("the code in docs/guides/library.md comes from the example") {
    const fs::path folder = source_folder() / "examples/library";
    const std::string example =
        without_indentation(read_file(folder / "CMakeLists.txt") + read_file(folder / "credits_test.cpp"));
    const std::string page = read_file(source_folder() / "docs/guides/library.md");
    int snippets = 0;
    for (const std::string_view fence : {"```cpp\n", "```cmake\n"}) {
        for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at), ++snippets) {
            at += fence.size();
            CHECK_THAT(example, ContainsSubstring(without_indentation(page.substr(at, page.find("```", at) - at))));
        }
    }
    CHECK(snippets >= 4);
}
