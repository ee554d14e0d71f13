#pragma once

#include <fmt/format.h>

#include "tests/commands/user.hpp"

namespace hilt::testing {

/// A user with two designs. `unit.sv` has an asynchronous reset, and prints the inputs that each clock edge sees.
/// `vote.sv` has no clock.
class Bench : public User {
public:
    Bench() {
        write("unit.sv", R"(module unit(input clk, rst_n, a, b, input [3:0] d, output reg [3:0] q, output y);
    reg hidden = 0;
    always @(posedge clk or negedge rst_n)
        if (!rst_n) q <= 0;
        else if (a && b) q <= d;
        else if (a) q <= q + 1;
    always @(posedge clk) if (d[3] && d[2]) hidden <= !hidden;
    assign y = q[0] || hidden && q == 14;
`ifndef SYNTHESIS
    always @(posedge clk) $display("saw %b,%b,%b,0x%h", rst_n, a, b, d);
`endif
endmodule
)");
        write("vote.sv", "module vote(input a, b, c, output y);\n    assign y = a && b || c;\nendmodule\n");
    }

    /// A testbench for `unit.sv`. After an edge in reset, `body` runs with the clock low, from 10 ns.
    static std::string testbench(std::string_view body) {
        return fmt::format(R"(`timescale 1ns/1ps
module tb;
    reg clk = 0, rst_n = 0, a = 0, b = 0;
    reg [3:0] d = 0;
    wire [3:0] q;
    wire y;
    unit dut(.*);
    reg [31:0] noise = 1;
    task shake; noise = noise * 1664525 + 1013904223; endtask
    task tick; #5 clk = 1; #5 clk = 0; endtask
    initial begin
        $dumpfile("tb.vcd");
        $dumpvars(0, tb);
        tick;
        rst_n = 1;
        {}
        #1 $finish;
    end
endmodule
)",
                           body);
    }

    /// Runs `tb.sv` under Icarus, and returns what it printed.
    std::string icarus(const std::string& design) const {  // NOLINT(modernize-use-nodiscard)
        std::string output;
        for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
                 {"iverilog", "-g2012", "-o", "sim", design, "tb.sv"}, {"vvp", "-n", "sim"}}) {
            const ProcessResult result = run_process({arguments, path()});
            INFO(result.output);
            REQUIRE(result.ok());
            output = result.output;
        }
        return output;
    }

    /// Leaves the waveform of testbench(body) in `tb.vcd`.
    std::string simulate(std::string_view body) const {  // NOLINT(modernize-use-nodiscard)
        write("tb.sv", testbench(body));
        return icarus("unit.sv");
    }

    /// Runs `hilt measure`. Whatever its verdict, `hilt check` must confirm the bundle.
    std::string measure_with(std::vector<std::string> arguments, int status) const {  // NOLINT(*-use-nodiscard)
        arguments.insert(arguments.begin(), "measure");
        std::string output = type(arguments, status);
        if (output.find("hilt-out/report.json") != std::string::npos) type({"check", "hilt-out"});
        return output;
    }

    /// Measures `tb.vcd`.
    std::string measure(std::vector<std::string> more = {}, int status = 0) const {  // NOLINT(*-use-nodiscard)
        more.insert(more.begin(), {"unit.sv", "--vcd", "tb.vcd"});
        return measure_with(more, status);
    }

    /// The status of each condition of the decision with this text.
    [[nodiscard]] std::string statuses(const std::string& text) const {
        std::string all;
        const Json json = report();
        for (const Json& decision : json.at("decisions")) {
            if (decision.at("text") != text) continue;
            for (const Json& condition : decision.at("conditions"))
                all += (all.empty() ? "" : " ") + condition.at("status").get<std::string>();
        }
        return all;
    }

    [[nodiscard]] std::string evaluations() const { return read("hilt-out/evaluations.csv"); }
    [[nodiscard]] std::string vectors() const { return read("hilt-out/vectors.csv"); }
    [[nodiscard]] Json entry() const { return report().at("measure").at(0); }
};

/// Seeded inputs that change between edges.
inline constexpr std::string_view random_steps = "repeat (60) begin shake; {a, b, d} = noise[29:24]; tick; end";

}  // namespace hilt::testing
