// Icarus Verilog shares nothing with hilt's front end, netlist or simulator, and reads the source as the user wrote it.

#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/app/jobs/jobs.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

/// Prints the outputs of each step on a line.
constexpr std::string_view bench_template = R"(module bench;
    reg clock = 0;
    reg [{inputs}-1:0] in;
    wire [{outputs}-1:0] out;
    {top} under_test({connections});
    task steps(input integer count, input [{inputs}-1:0] values);
        repeat (count) begin
            in = values;
            #1 $display("%b", out);
            #1 clock = 1;
            #1 clock = 0;
        end
    endtask
    initial begin
        #1 {steps}
    end
endmodule
)";

std::string bench_for(const Interface& interface, const Test& test) {
    std::vector<std::string> connections{fmt::format(".{}(clock)", interface.clocks.at(0).name)};
    for (const Port& port : interface.inputs) {
        connections.push_back(fmt::format(".{}(in[{}+:{}])", port.name, port.offset, port.width));
    }
    for (const Port& port : interface.outputs) {
        connections.push_back(fmt::format(".{}(out[{}+:{}])", port.name, port.offset, port.width));
    }
    std::string steps;
    for (const Row& row : test.rows) {
        steps += fmt::format("steps({}, {}'h{});\n", row.repeat, row.inputs.width(), row.inputs.hex());
    }
    return fmt::format(bench_template, fmt::arg("inputs", interface.input_width()),
                       fmt::arg("outputs", interface.output_width()), fmt::arg("top", interface.top),
                       fmt::arg("connections", fmt::join(connections, ", ")), fmt::arg("steps", steps));
}

std::string output_of(const Workspace& workspace, const std::vector<std::string>& arguments) {
    const ProcessResult result = run_process({arguments, workspace.path()});
    INFO(result.output);
    REQUIRE(result.ok());
    return result.output;
}

}  // namespace

TEST_CASE("Icarus Verilog gives the outputs that hilt writes into vectors.csv", "[slow]") {
    const fs::path source = source_folder() / "tests/cases" / GENERATE("uart.v", "lock.sv", "ring.sv", "watchdog.sv");
    const Report report = run_mcdc({.design = {.files = {source}}}, {.timeout = 600});
    const Interface& interface = report.interface;
    const Workspace workspace;
    const fs::path vectors = workspace.write("vectors.csv", write_vectors(report.tests, interface));
    for (const Test& test : read_vectors(vectors, interface).tests) {
        workspace.write("bench.sv", bench_for(interface, test));
        output_of(workspace, {"iverilog", "-g2012", "-o", "bench.vvp", "bench.sv", source.string()});
        std::istringstream lines(output_of(workspace, {"vvp", "-n", "bench.vvp"}));
        std::uint64_t step = 0;
        for (const Row& row : test.rows) {
            for (std::uint64_t i = 0; i < row.repeat; ++i, ++step) {
                std::string line;
                std::getline(lines, line);
                if (step < interface.opening_steps()) continue;
                CAPTURE(source, test.name, step);
                REQUIRE(row.expected.care.all());
                REQUIRE(line == row.expected.value.binary());
            }
        }
    }
}

}  // namespace hilt::testing
