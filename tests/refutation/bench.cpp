#include "tests/refutation/bench.hpp"

#include <ranges>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

// This goes into the design's own module, whose inputs become variables. Each run starts from x, so that a control
// which is active at power-up has an edge.
constexpr std::string_view free_bench = R"(
    reg clk = 0, rst, a, b, c, from_zero, with_reset, with_assumption, watching = 0;
    reg [3:0] next;
    reg [7:0] seen [0:{formulas}*16-1];
    integer seed = {seed}, run, edges, pick, i;
    wire in_opening = with_reset && edges < {edges};
    function allows(input rst, a, b);
        allows = !with_assumption || {assumption};
    endfunction
    task note(input integer number, input [2:0] values);
        if (watching && allows(rst, a, b)) seen[16 * number + {{in_opening, with_assumption, with_reset, from_zero}}][values] = 1;
    endtask
    task settle;
        begin #1; {settled} #1; end
    endtask
    {clocked}
    initial begin
        for (i = 0; i < {formulas} * 16; i = i + 1) seen[i] = 0;
        for (run = 0; run < 48; run = run + 1) begin
            watching = 0;
            clk = 0;
            repeat (6) #1 {{rst, a, b, c, {bits}}} = 'bx;
            #1 {{with_assumption, with_reset, from_zero}} = run;
            edges = 0;
            next = $random(seed);
            if (with_assumption) next[3:2] = 0;
            if (with_reset) next[3] = {level};
            {{rst, a, b, c}} = next;
            {power_up}
            watching = 1;
            settle;
            repeat (run < 24 ? 12 : 60) begin
                pick = {{$random(seed)}} % 10;
                next = {{rst, a, b, c}};
                if (pick < 4) clk = !clk;
                else if (pick == 4 && !with_assumption) next[2:0] = $random(seed);
                else if (pick < 8) next = next ^ (1 << (pick - 5));
                else if (!in_opening && (rst == {level} || pick == 9)) next[3] = !rst;
                if (allows(next[3], next[2], next[1])) {{rst, a, b, c}} = next;
                #1 if (pick < 4 && clk) edges = edges + 1;
                #1 if (!allows(rst, a, b)) rst = !rst;
                settle;
            end
        end
        for (i = 0; i < {formulas} * 16; i = i + 1) $display("%0d", seen[i]);
    end
endmodule
)";

std::string bench_text(const RandomCircuit& circuit, const Surroundings& surroundings, std::uint64_t seed) {
    std::string settled;
    std::string clocked;
    for (std::size_t i = 0; i < circuit.formulas.size(); ++i) {
        const Formula& formula = circuit.formulas[i];
        const std::string note = fmt::format("if ({}) note({}, {{{}}});\n", formula.guard, i,
                                             fmt::join(std::views::reverse(formula.signals), ", "));
        (formula.event.empty() ? settled : clocked) += note;
    }
    std::vector<std::string> names;
    std::string power_up;
    for (const auto& [name, initial] : circuit.bits) {
        names.push_back(name);
        power_up += fmt::format("{} = {}; ", name, initial ? (*initial ? "1" : "0") : "from_zero ? 0 : $random(seed)");
    }
    std::string text = circuit.module_text(false);
    text.replace(0, text.find('\n'), fmt::format("module bench; wire [{}:0] y;", names.size() + 5));
    text.erase(text.rfind("endmodule"));
    const bool is_late = surroundings.assumption == "!rst";
    std::string bench = fmt::format(
        free_bench, fmt::arg("formulas", circuit.formulas.size()), fmt::arg("seed", seed % 1'000'000'000),
        fmt::arg("edges", surroundings.reset_edges), fmt::arg("level", surroundings.reset_level ? 1 : 0),
        fmt::arg("assumption", (is_late ? "in_opening || " : "") + surroundings.assumption),
        fmt::arg("settled", settled), fmt::arg("clocked", "always @(posedge clk) begin " + clocked + " end"),
        fmt::arg("bits", fmt::join(names, ", ")), fmt::arg("power_up", power_up));
    // The inputs must be declared before the design reads them.
    const std::size_t declarations = bench.find(';') + 1;
    return text.insert(text.find('\n'), bench.substr(0, declarations)) + bench.substr(declarations);
}

}  // namespace

std::vector<Shown> run_freely(const RandomCircuit& circuit, const Surroundings& surroundings, std::uint64_t seed) {
    const Workspace workspace;
    workspace.write("bench.v", bench_text(circuit, surroundings, seed));
    const fs::path tools = source_folder() / ".env-test/bin";
    ProcessResult result;
    for (const std::vector<std::string>& command :
         {std::vector<std::string>{tools / "iverilog", "-o", "bench.vvp", "bench.v"},
          {tools / "vvp", "-n", "bench.vvp"}}) {
        result = run_process({command, workspace.path()}, Deadline(Deadline::Seconds(120)));
        if (!result.ok()) throw tool_error("tool-failed"_name, "Icarus failed", "", result.output);
    }
    std::istringstream numbers(result.output);
    std::vector<Shown> shown;
    for (std::size_t entry = 0; entry < circuit.formulas.size() * 16; ++entry) {
        unsigned vectors = 0;
        if (!(numbers >> vectors)) throw tool_error("tool-failed"_name, "Icarus stopped early", "", result.output);
        for (unsigned values = 0; values < 8; ++values) {
            if (((vectors >> values) & 1U) != 0)
                shown.push_back(
                    {entry / 16, values, (entry & 1U) != 0, (entry & 2U) != 0, (entry & 4U) != 0, (entry & 8U) != 0});
        }
    }
    return shown;
}

}  // namespace hilt::testing
