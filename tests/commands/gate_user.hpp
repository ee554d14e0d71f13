#pragma once

#include <set>

#include "tests/commands/user.hpp"

namespace hilt::testing {

/// A user with a design whose pairs can be told at a glance: `a && b` and `a || c`, which hilt.toml names.
class GateUser : public User {
public:
    GateUser() {
        write("gate.sv", R"(module gate(input a, b, c, output y, z);
    assign y = a && b;
    assign z = a || c;
endmodule
)");
        write("hilt.toml", "design = ['gate.sv']\n");
    }

    /// Writes a vector file whose columns are test, requirement, a, b, c and y.
    void write_tests(const std::string& file, const std::string& rows) const {
        write(file, "test,requirement,a,b,c,y\n" + rows);
    }

    [[nodiscard]] Json report_in(const fs::path& folder) const { return Json::parse(read(folder / "report.json")); }
};

/// The conditions that have this key, as `a of a && b`.
inline std::set<std::string> conditions_with(const Json& report, const std::string& key) {
    std::set<std::string> found;
    for (const Json& decision : report.at("decisions")) {
        for (const Json& condition : decision.at("conditions")) {
            if (!condition.contains(key)) continue;
            found.insert(condition.at("text").get<std::string>() + " of " + decision.at("text").get<std::string>());
        }
    }
    return found;
}

}  // namespace hilt::testing
