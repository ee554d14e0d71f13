#pragma once

#include <map>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::testing {

using Catch::Matchers::ContainsSubstring;
using Json = nlohmann::json;

/// A folder with a small design, `counter.sv`, in which to type commands.
class User : public Workspace {
public:
    User() {
        write("counter.sv", R"(module counter(input clk, rst, enable, output logic [2:0] count, output wraps);
    always_ff @(posedge clk)
        if (rst) count <= 0;
        else if (enable) count <= count + 1;
    assign wraps = enable && count == 7;
endmodule
)");
    }

    /// Runs hilt, requires the exit status, and returns what it printed.
    std::string type(const std::vector<std::string>& arguments, int status = 0) const {  // NOLINT(*-use-nodiscard)
        const ProcessResult result = hilt(arguments);
        CAPTURE(arguments, result.output);
        REQUIRE(result.exit_code == status);
        return result.output;
    }

    [[nodiscard]] Json report() const { return Json::parse(read("hilt-out/report.json")); }

    /// The content of each file in `hilt-out`.
    [[nodiscard]] std::map<fs::path, std::string> results() const {
        std::map<fs::path, std::string> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path() / "hilt-out")) {
            files[entry.path()] = entry.is_directory() ? "" : read_file(entry.path());
        }
        return files;
    }
};

}  // namespace hilt::testing
