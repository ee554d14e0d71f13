#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "tests/differential/witnesses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

constexpr std::string_view bench_template = R"(module bench;
    reg clk = 0, armed = 0, zero = 0;
    event sample;
    {declarations}
    original original(.*);
    {recorder}
    initial begin
        #1 {steps}
    end
    function automatic logic record(input int number, input int count, input logic [255:0] bits);
        if (armed) $display("e %0d %0d %b", number, count, bits);
        return 1;
    endfunction
    function automatic int ones(input logic [1023:0] bits);
        for (ones = 0; bits != 0; bits = bits >> 1) ones += bits[0];
    endfunction
    task step(input [{width}-1:0] values);
        {{{inputs}}} = values;
        #1 armed = 1;
        -> sample;
        #1 $display("y %b", original.y);
        clk = 1;
        #1 armed = 0;
        clk = 0;
        $display("end");
        #1;
    endtask
endmodule
)";

std::string bench_for(const Subject& subject, std::span<const Bits> steps) {
    std::string declarations = "wire [" + std::to_string(subject.width - 1) + ":0] y;";
    std::string inputs;
    for (const Input& input : all_inputs) {
        declarations += fmt::format(" reg {};", declaration(input));
        inputs.insert(0, std::string(input.name) + (inputs.empty() ? "" : ", "));
    }
    std::string calls;
    for (const Bits& step : steps) calls += fmt::format("step({}'h{});\n", step.width(), step.hex());
    return fmt::format(bench_template, fmt::arg("declarations", declarations), fmt::arg("inputs", inputs),
                       fmt::arg("recorder", subject.recorder.empty() ? "" : "recorder recorder(.y(), .*);"),
                       fmt::arg("width", steps.front().width()), fmt::arg("steps", calls));
}

std::string last_lines(const std::string& output) {
    return output.substr(output.size() - std::min<std::size_t>(output.size(), 200));
}

std::string run(const Workspace& workspace, std::vector<std::string> arguments) {
    // Debian's version has no `break`, and few casts.
    arguments.front() = source_folder() / ".env-test/bin" / arguments.front();
    const ProcessResult result = run_process({arguments, workspace.path()}, Deadline(Deadline::Seconds(60)));
    if (!result.ok()) throw tool_error("tool-failed"_name, "Icarus failed", "", last_lines(result.output));
    return result.output;
}

}  // namespace

Account run_icarus(const Subject& subject, std::span<const Bits> steps) {
    const Workspace workspace;
    workspace.write("bench.sv", module_text("original", subject.reference, subject.width) +
                                    module_text("recorder", subject.recorder, subject.width) +
                                    bench_for(subject, steps));
    // Without the second flag, an expression with a plain number in it is widened until it cannot overflow.
    run(workspace, {"iverilog", "-g2012", "-gstrict-expr-width", "-s", "bench", "-o", "bench.vvp", "bench.sv"});
    std::string output = run(workspace, {"vvp", "-n", "bench.vvp"});
    std::ranges::replace(output, 'z', 'x');
    std::istringstream words(output);
    Account account(1);
    for (std::string word; words >> word;) {
        if (word == "y") words >> account.back().output;
        if (word == "end") account.emplace_back();
        if (word != "e") continue;
        int number = 0;
        std::size_t count = 0;
        words >> number >> count >> word;
        account.back().evaluations.emplace(number, word.substr(word.size() - count));
    }
    account.pop_back();
    if (account.size() != steps.size())
        throw tool_error("tool-failed"_name, "Icarus stopped early", "", last_lines(output));
    return account;
}

}  // namespace hilt::testing
