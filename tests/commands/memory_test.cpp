// Long vector files must cost no more memory than shorter ones, and lose no row for it.

#include <algorithm>
#include <fstream>
#include <optional>

#include <fmt/format.h>

#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

/// Runs hilt, and gives the most memory that it took itself, in kB.
std::size_t peak_memory(const User& user, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), hilt_program());
    Process process({arguments, user.path()});
    std::size_t peak = 0;
    std::optional<ProcessResult> result;
    while (!(result = process.wait(Deadline(Deadline::Seconds(0.002))))) {
        std::ifstream status(fmt::format("/proc/{}/status", process.id()));
        for (std::string word; status >> word;) {
            if (std::size_t size = 0; word == "VmHWM:" && status >> size) peak = std::max(peak, size);
        }
    }
    CAPTURE(arguments, result->output);
    REQUIRE((result->ok() && peak > 0));
    return peak;
}

/// Two tests of the counter with this many rows each, which all differ from their neighbours.
std::string long_counter_tests(std::size_t rows, std::string_view requirement) {
    std::string text = "test,requirement,rst,enable,wraps\n";
    for (const char* name : {"first", "second"}) {
        text += fmt::format("{},,1,0,\n", name);
        for (std::size_t row = 1; row < rows; ++row)
            text += fmt::format(",{},0,{},{:d}\n", requirement, row % 2, row % 16 == 15);
    }
    return text;
}

TEST_CASE("run, merge and check take no more memory for more rows, also with quotes", "[slow]") {
    const User user;
    std::map<std::string, std::vector<std::size_t>> peaks;
    for (const std::size_t rows : {120'000U, 480'000U}) {
        user.write("plain.csv", long_counter_tests(rows, ""));
        user.write("quoted.csv", long_counter_tests(rows, "\"R1, caf\u00e9\""));
        for (const std::string name : {"plain", "quoted"})
            peaks[name].push_back(peak_memory(user, {"run", "counter.sv", "--vectors", name + ".csv", "--out", name}));
        peaks["merge"].push_back(peak_memory(user, {"merge", "plain", "quoted"}));
        peaks["check"].push_back(peak_memory(user, {"check", "hilt-out"}));
        CHECK(user.report()["summary"]["steps"] == 4 * rows);
        CHECK(user.report()["summary"]["verdict"] == "passed");
    }
    // To hold the further rows, at 40 bytes each, would take 29 MB.
    for (const auto& [what, sizes] : peaks) {
        CAPTURE(what);
        CHECK(sizes[1] < sizes[0] + 15'000);
    }
}

}  // namespace
}  // namespace hilt::testing
