#include "tests/refutation/bench.hpp"

#include <array>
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
    reg clk, clk2, rst, a, b, c, from_zero, with_reset, with_assumption, with_ratio, watching = 0;
    reg [3:0] next;
    reg [2:0] was, ticked;
    reg [7:0] seen [0:{formulas}*32-1];
    integer seed = {seed}, run, rounds, now, pick, i;
    wire in_opening = with_reset && rounds < {rounds};
    function allows(input rst, a, b);
        allows = !with_assumption || {assumption};
    endfunction
    task note(input integer number, input [2:0] values);
        if (watching && allows(rst, a, b))
            seen[32 * number + {{in_opening, with_ratio, with_assumption, with_reset, from_zero}}][values] = 1;
    endtask
    task settle;
        begin #1; {settled} #1; end
    endtask
    {clocked}
    initial begin
        for (i = 0; i < {formulas} * 32; i = i + 1) seen[i] = 0;
        for (run = 0; run < 64; run = run + 1) begin
            watching = 0;
            repeat (6) #1 {{clk, clk2, rst, a, b, c, {bits}}} = 'bx;
            #1 {{with_ratio, with_assumption, with_reset, from_zero}} = run & {{{has_ratio}, 3'b111}};
            {{rounds, ticked}} = 0;
            now = -1;
            next = $random(seed);
            if (with_assumption) next[3:2] = 0;
            if (with_reset) next[3] = {level};
            {{clk, clk2}} = with_ratio ? {waves} : $random(seed);
            {{rst, a, b, c}} = next;
            {power_up}
            #1 watching = 1;
            settle;
            repeat (run < 32 ? 16 : 72) begin
                pick = {{$random(seed)}} % 12;
                next = {{rst, a, b, c}};
                was = {{clk, clk2, c}};
                if (pick < 6 && with_ratio) begin now = now + 1; {{clk, clk2}} = {waves}; end
                else if (pick < 6) {{clk, clk2}} = {{clk, clk2}} ^ (pick < 3 ? 2 : pick < 5 ? 1 : {both});
                else if (pick == 6 && !with_assumption) next[2:{least_data}] = $random(seed);
                else if (pick < 10) next = next ^ (1 << (pick - 7));
                else if (!in_opening && (rst == {level} || pick == 11)) next[3] = !rst;
                if (allows(next[3], next[2], next[1])) {{rst, a, b, c}} = next;
                #1 ticked = ticked | {ticks};
                if (&ticked) {{rounds, ticked}} = {{rounds + 32'd1, 3'b0}};
                #1 if (!allows(rst, a, b)) rst = !rst;
                settle;
            end
        end
        for (i = 0; i < {formulas} * 32; i = i + 1) $display("%0d", seen[i]);
    end
endmodule
)";

/// The parts of the bench that say what the clocks do. Time goes in half units, so that half a period is whole.
struct ClockCode {
    explicit ClockCode(const std::vector<Clock>& clocks) {
        std::string related = "1'b0";
        for (const Clock& clock : clocks) {
            const std::size_t i = clock.name == "clk" ? 0 : (clock.name == "clk2" ? 1 : 2);
            ticks.at(i) = fmt::format("{} != was[{}]", clock.name, 2 - i);
            if (!clock.is_toggled) ticks.at(i) += fmt::format(" && {} == {:d}", clock.name, clock.rising);
            if (i == 2) least_data = 1;
            if (i < 2) both += 1 << (1 - i);
            if (clock.period == 0) continue;
            has_ratio = true;
            related += " || " + ticks.at(i);
            waves.at(i) = fmt::format("((now + 4 * {0} - 2 * {1}) % (2 * {0}) < {0}) == 1'b{2:d}", clock.period,
                                      clock.phase, clock.rising);
        }
        if (has_ratio) ticks[0] = ticks[1] = related;
    }

    std::array<std::string, 3> ticks{"1'b1", "1'b1", "1'b1"};  ///< For `clk`, `clk2` and `c`: a round needs no more.
    std::array<std::string, 2> waves{"1'b0", "1'b0"};
    bool has_ratio = false;
    int least_data = 0;  ///< A root never moves together with other inputs,
    int both = 0;        ///< so these are the clocks that do.
};

std::string bench_text(const RandomCircuit& circuit, const Surroundings& surroundings, std::uint64_t seed) {
    std::string settled;
    std::string clocked;
    for (std::size_t i = 0; i < circuit.formulas.size(); ++i) {
        const Formula& formula = circuit.formulas[i];
        const std::string note = fmt::format("if ({}) note({}, {{{}}});\n", formula.guard, i,
                                             fmt::join(std::views::reverse(formula.signals), ", "));
        if (formula.event.empty()) settled += note;
        if (!formula.event.empty()) clocked += fmt::format("always @({}) {}", formula.event, note);
    }
    std::vector<std::string> names;
    std::string power_up;
    for (const auto& [name, initial] : circuit.bits) {
        names.push_back(name);
        power_up += fmt::format("{} = {}; ", name, initial ? (*initial ? "1" : "0") : "from_zero ? 0 : $random(seed)");
    }
    std::string text = circuit.module_text(true);
    text.replace(0, text.find('\n'), fmt::format("module bench; wire [{}:0] y;", names.size() + 5));
    text.erase(text.rfind("endmodule"));
    const ClockCode clocks(surroundings.clocks);
    const bool is_late = surroundings.assumption == "!rst";
    std::string bench =
        fmt::format(free_bench, fmt::arg("formulas", circuit.formulas.size()), fmt::arg("seed", seed % 1'000'000'000),
                    fmt::arg("rounds", surroundings.reset_rounds), fmt::arg("level", surroundings.reset_level ? 1 : 0),
                    fmt::arg("assumption", (is_late ? "in_opening || " : "") + surroundings.assumption),
                    fmt::arg("settled", settled), fmt::arg("clocked", clocked),
                    fmt::arg("has_ratio", clocks.has_ratio ? "1'b1" : "1'b0"), fmt::arg("both", clocks.both),
                    fmt::arg("least_data", clocks.least_data),
                    fmt::arg("ticks", fmt::format("{{{}}}", fmt::join(clocks.ticks, ", "))),
                    fmt::arg("waves", fmt::format("{{{}}}", fmt::join(clocks.waves, ", "))),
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
    for (std::size_t entry = 0; entry < circuit.formulas.size() * 32; ++entry) {
        unsigned vectors = 0;
        if (!(numbers >> vectors)) throw tool_error("tool-failed"_name, "Icarus stopped early", "", result.output);
        for (unsigned values = 0; values < 8; ++values) {
            if (((vectors >> values) & 1U) != 0)
                shown.push_back({entry / 32, values, (entry & 1U) != 0, (entry & 2U) != 0, (entry & 4U) != 0,
                                 (entry & 8U) != 0, (entry & 16U) != 0});
        }
    }
    return shown;
}

}  // namespace hilt::testing
