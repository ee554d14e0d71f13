#include "host/app/cli/health.hpp"

#include <cstdlib>
#include <utility>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::cli {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Sets an environment variable while it lives. hilt takes an empty one as unset.
class Variable {
public:
    Variable(const char* name, const fs::path& value) : name_(name) {
        if (const char* before = std::getenv(name)) before_ = before;
        setenv(name, value.c_str(), 1);
    }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable() { setenv(name_, before_.c_str(), 1); }

private:
    const char* name_;
    std::string before_;
};

TEST_CASE("the installed tools are healthy, and give their versions") {
    const std::vector<Check> checks = check_health();
    for (const Check& check : checks) {
        INFO((check.problem ? to_text(*check.problem, "error") : ""));
        CHECK_FALSE(check.problem);
    }
    CHECK_THAT(checks.at(0).version, ContainsSubstring("Verilator 5."));
    CHECK_THAT(checks.at(1).version, ContainsSubstring("Yosys 0."));
    CHECK_THAT(checks.at(2).version, ContainsSubstring("ABC"));
    CHECK_THAT(checks.at(5).path.string(), ContainsSubstring("libsystemc"));
    CHECK(checks.at(5).is_optional);
}

TEST_CASE("missing tools, a compiler that makes nothing and an unusable cache are each found") {
    const testing::Workspace work;
    const Variable prefix("HILT_ENV", work.path());
    const Variable compiler("HILT_CXX", "/bin/true");
    const Variable cache("HILT_CACHE", work.write("file", "") / "cache");
    const Variable path("PATH", work.path());
    for (const Check& check : check_health()) {
        INFO(check.name);
        REQUIRE(check.problem);
        CHECK_THAT(check.problem->hint, ContainsSubstring(check.is_optional ? "scripts/setup" : "set HILT_"));
    }
}

}  // namespace
}  // namespace hilt::cli
