#include <csignal>
#include <cstdlib>
#include <fstream>

#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

/// No search ends on this: the last condition can be reached, but only after 2^63 steps.
constexpr std::string_view endless = R"(module endless(input clk, a, b, output y, late);
    logic [63:0] count = 0;
    always_ff @(posedge clk) count <= count + 1;
    assign y = a && b;
    assign late = count[63] && a;
endmodule)";

bool catches_interrupt(const Process& process) {
    std::ifstream status("/proc/" + std::to_string(process.id()) + "/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("SigCgt:")) return ((std::stoull(line.substr(7), nullptr, 16) >> (SIGINT - 1)) & 1U) != 0;
    }
    return false;
}

void check_cut_short(const User& user, const std::string& end) {
    const Json report = user.report();
    CHECK(report.at("search").at("end") == end);
    CHECK(report.at("summary").at("unknown") >= 2);
    CHECK(report.at("summary").at("unreachable") == 0);
    CHECK_THAT(user.read("hilt-out/vectors.csv"), ContainsSubstring("\nt0,"));
}

std::map<fs::path, fs::file_time_type> dated_contents(const fs::path& folder) {
    std::map<fs::path, fs::file_time_type> contents;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (!entry.is_symlink()) contents[entry.path()] = entry.last_write_time();
    }
    return contents;
}

}  // namespace

TEST_CASE("hilt init prepares hilt mcdc, and its empty model passes nothing") {
    const User user;
    CHECK_THAT(user.type({"init", "counter.sv"}), ContainsSubstring("counter_model.cpp"));
    CHECK_THAT(user.type({"mcdc"}), ContainsSubstring("UNCHECKED") && !ContainsSubstring("PASSED"));
    CHECK(user.report().at("oracle") == "model");
    CHECK(user.report().at("summary").at("closure") == 100);

    const std::string project = user.read("hilt.toml");
    user.type({"init", "counter.sv"}, 2);
    CHECK(user.read("hilt.toml") == project);
}

TEST_CASE("hilt doctor finds the tools, and says when one is missing") {
    const User user;
    CHECK_THAT(user.type({"doctor"}), ContainsSubstring("Verilator") && !ContainsSubstring("FAILED"));
    const ProcessResult result =
        run_process({{hilt_program().string(), "doctor"}, user.path(), {{"HILT_ENV", user.path().string()}}});
    CHECK(result.exit_code == 3);
    CHECK_THAT(result.output, ContainsSubstring("FAILED") && ContainsSubstring("hint: "));
}

TEST_CASE("a time-out still writes results") {
    const User user;
    user.write("endless.sv", endless);
    CHECK_THAT(user.type({"mcdc", "endless.sv", "--timeout", "1", "--fail-under", "100"}, 1),
               ContainsSubstring("time-out"));
    check_cut_short(user, "time-out");
}

TEST_CASE("an interrupt still writes results") {
    const User user;
    user.write("endless.sv", endless);
    Process process({{hilt_program().string(), "mcdc", "endless.sv", "--timeout", "600"}, user.path()});
    while (!catches_interrupt(process)) {
        REQUIRE_FALSE(process.wait(Deadline(std::chrono::milliseconds(10))).has_value());
    }
    REQUIRE(kill(process.id(), SIGINT) == 0);
    const ProcessResult result = process.wait({}).value();
    CAPTURE(result.output);
    REQUIRE(result.ok());
    check_cut_short(user, "interrupted");
}

TEST_CASE("a repeat builds nothing, and a change is built") {
    const User user;
    // A cache that no other test writes to. It borrows only what is slow to build and the same for every design.
    const fs::path cache = user.path() / "cache";
    fs::create_directory(cache);
    for (const std::string kind : {"runtime", "model-runner"}) {
        const fs::path shared = fs::path(std::getenv("HILT_CACHE")) / kind;
        fs::create_directories(shared);
        fs::create_directory_symlink(shared, cache / kind);
    }
    const auto cache_after_run = [&] {
        REQUIRE(run_process({{hilt_program().string(), "mcdc"}, user.path(), {{"HILT_CACHE", cache.string()}}}).ok());
        return dated_contents(cache);
    };
    user.type({"init", "counter.sv"});
    const auto first = cache_after_run();
    const std::string vectors = user.read("hilt-out/vectors.csv");
    CHECK((cache_after_run() == first));
    CHECK(user.read("hilt-out/vectors.csv") == vectors);

    std::string source = user.read("counter.sv");
    user.write("counter.sv", source.replace(source.find("== 7"), 4, "== 6"));
    CHECK(cache_after_run().size() > first.size());
}

}  // namespace hilt::testing
