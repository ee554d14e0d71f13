#pragma once

#include <random>
#include <string>

#include <fmt/format.h>

#include "tests/boards/board_user.hpp"

namespace hilt::testing {

/// One design for all tests that need no other, so that they share its bitstreams. Reset leaves `kept` as it is.
class Accumulator : public User {
public:
    Accumulator() {
        write("sum.sv", R"(module sum(input clk, rst, keep, input [13:0] value, output logic [13:0] total,
    output logic [13:0] kept = 0);
    always_ff @(negedge clk) total <= rst ? 0 : total + value;
    always_ff @(negedge clk) if (keep) kept <= total;
endmodule
)");
    }

    /// Writes tests whose totals are worked out here.
    void write_tests(int count, int steps) const {
        std::mt19937 random(1);
        std::string text = "test,rst,keep,value,total\n";
        for (int test = 0; test < count; ++test) {
            text += fmt::format("t{},1,0,0,x\n", test);
            for (unsigned step = 1, total = 0; step < static_cast<unsigned>(steps); ++step) {
                const unsigned value = random() % 16384;
                text += fmt::format(",0,0,{},{}\n", value, total);
                total = (total + value) % 16384;
            }
        }
        write("tests.csv", text);
    }

    /// Writes three tests, of which the last would see what the first stores.
    void write_tests_with_one_restart() const {
        write("tests.csv",
              "test,rst,keep,value,total,kept\n"
              "stores,1,0,0,x,x\n,0,0,7,0,x\n,0,1,0,7,x\n,0,0,0,7,7\n"
              "ignores,1,0,0,x,x\n,0,0,1,0,x\n"
              "reads,1,0,0,x,x\n,0,0,1,0,0\n");
    }

    std::string run(int status = 0, const Words& more = {}) const {  // NOLINT(*-use-nodiscard)
        return type(arguments() + more, status);
    }
    static Words arguments() { return Words{"run", "sum.sv", "--vectors", "tests.csv"} + on_board(); }
};

}  // namespace hilt::testing
