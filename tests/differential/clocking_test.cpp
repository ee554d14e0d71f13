// HILT_SEEDS=FIRST,COUNT compares other modules than the usual few.

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "host/engine/graph/random.hpp"
#include "host/frontend/load.hpp"
#include "sim/systemc/systemc_target.hpp"
#include "sim/verilator/verilator_target.hpp"
#include "tests/differential/comparison.hpp"
#include "tests/differential/random_clocking.hpp"

namespace hilt::testing {
namespace {

using OpenSimulator = decltype(&open_verilator);

/// Each module has clocks of its own. Those of the first have a ratio.
Batch clocked_batch(const std::vector<std::string>& modules) {
    DesignOptions options{.top = "top", .clocks = {{"a0", 4, 1}, {"b0", 6, 3}}, .no_reset = true};
    std::string ports = "input [5:0] i";
    std::string instances;
    for (std::size_t i = 0; i < modules.size(); ++i) {
        options.texts.push_back(
            {fmt::format("subject{}", i),
             fmt::format("module subject{}(input a, b, input [5:0] i, output [7:0] y);\n{}endmodule\n", i,
                         modules[i])});
        ports += fmt::format(", input a{0}, b{0}, output [7:0] y{0}", i);
        instances += fmt::format("subject{0} of{0}(a{0}, b{0}, i, y{0});\n", i);
    }
    ports += ", output reg on_a, on_b";
    instances += "always @(posedge a0) on_a <= i[0]; always @(posedge b0) on_b <= i[0];\n";
    options.texts.push_back({"top", fmt::format("module top({});\n{}endmodule\n", ports, instances)});
    return {load_design(options), modules.size()};
}

/// Few inputs change at once, since races would else leave little known.
std::vector<Bits> calm_steps(const Interface& interface, Random& random) {
    const std::vector<std::size_t> rests = interface.rests();
    std::vector<Bits> steps;
    Bits inputs(interface.input_width(), random.word() % 64);
    while (steps.size() < 25) {
        for (std::size_t bit = 0; bit < inputs.width(); ++bit)
            inputs.set(bit, std::ranges::count(rests, bit) != 0 ? random.one_in(3) : inputs[bit] != random.one_in(5));
        steps.push_back(inputs);
    }
    return steps;
}

/// Returns the share of the output bits that the netlist knew.
double check_agreement(const std::vector<std::string>& modules, OpenSimulator open) {
    const Batch batch = clocked_batch(modules);
    const Design& design = batch.design;
    CHECK(prove_instrumentation(design, Deadline()));
    const auto target = open(design.for_simulation(Variant::instrumented), design.interface, design.table.keys, 1);
    Random random(modules.size());
    std::set<std::size_t> failed;
    std::string outputs;
    for (int test = 0; test < 20; ++test) {
        const std::vector<Bits> steps = calm_steps(design.interface, random);
        const std::map<std::size_t, Account> seen = batch.measured(*target, steps);
        for (const auto& [i, predicted] : batch.netlist(steps)) {
            std::string history;
            for (std::size_t step = 0; step < steps.size() && !failed.contains(i); ++step) {
                outputs += predicted[step].output;
                history += fmt::format("{} {}\n", steps[step].binary(), predicted[step].output);
                const std::string difference = first_difference(design, predicted[step], seen.at(i)[step]);
                if (difference.empty()) continue;
                FAIL_CHECK(fmt::format("subject{}\n{}{}{} in the simulator", i, modules[i], history, difference));
                failed.insert(i);
            }
        }
    }
    return 1 - (static_cast<double>(std::ranges::count(outputs, 'x')) / static_cast<double>(outputs.size()));
}

void check_random_clocking(OpenSimulator open, const std::string& usual_seeds) {
    const char* given = std::getenv("HILT_SEEDS");
    const std::string seeds = given != nullptr ? given : usual_seeds;
    const std::uint64_t first = std::stoull(seeds);
    const std::uint64_t end = first + std::stoull(seeds.substr(seeds.find(',') + 1));
    for (std::uint64_t seed = first; seed < end;) {
        INFO("subject0 has the seed " << seed);
        std::vector<std::string> modules;
        while (seed < end && modules.size() < 24) modules.push_back(random_clocking(seed++));
        CHECK(check_agreement(modules, open) > 0.6);
    }
}

}  // namespace

TEST_CASE("the netlist and Verilator agree on random clocking", "[slow]") {
    check_random_clocking(open_verilator, "440,24");
}

TEST_CASE("the netlist and SystemC agree on random clocking", "[slow]") {
    check_random_clocking(open_systemc, "100,8");
}

TEST_CASE("an asynchronous load follows its data through calls, names, memories, constants and other loads", "[slow]") {
    const std::vector<std::string> modules{
        R"(reg [7:0] q = 0; assign y = q;
           function automatic logic [7:0] mixed(input logic flip); return flip ? ~i : i; endfunction
           always @(posedge a or posedge i[0]) if (i[0]) q <= mixed(i[1]); else q <= q + 1;
        )",
        R"(reg [7:0] q = 0; assign y = q; integer n;
           if (1) begin : far wire [7:0] value = {i[5:2], ~i[5:2]}; end
           always @(posedge a or negedge i[0])
             for (n = 0; n < 8; n = n + 1) if (i[0] != 1'b1) q[n] <= far.value[7 - n]; else q[n] <= !q[n];
        )",
        R"(reg [7:0] q = 0, words [2]; assign y = q; initial begin words[0] = 3; words[1] = 5; end
           always @(posedge b) words[i[1]] <= words[i[1]] + 1;
           always @(posedge a or posedge i[0]) if (i[0]) q <= words[i[2]]; else q <= 0;
        )",
        R"(reg [3:0] first = 0, second = 0; assign y = {first, second};
           if (1) always @(posedge a or posedge i[0])
             if (i[0]) begin second <= first + 1; first <= i[5:2]; end else first <= 0;
           else assign y = 0;
        )",
        R"(reg [3:0] both = 0, one = 0; assign y = {both, one};
           always @(posedge a or posedge i[0] or posedge i[1])
             if (i[0]) begin both <= 0; one <= 0; end
             else if (i[1]) both <= 9;
             else begin both <= both + 1; one <= one + 1; end
        )",
        R"(wire [7:0] clocks = {a, a, a, 1'b0, 1'b1, a, a, a}, clears = {2'b01, i[0], i[0], i[0], 2'b00, i[1]};
           wire [7:0] loads = {3'b000, i[1], 2'b01, i[0], i[1]}, values = {i[5:2], 2'b01, i[5:4]};
           for (genvar n = 0; n < 8; n++) flop one(clocks[n], clears[n], loads[n], values[n], y[n]);
           endmodule
           module flop(input clk, clear, load, value, output reg q = 0);
           always @(posedge clk or posedge clear or posedge load) if (clear) q <= 0; else if (load) q <= value; else q <= !q;
        )",
        R"(bundle wires(a); assign wires.load = i[0]; assign wires.value = i[5:2]; loader inner(wires, y);
           endmodule
           interface bundle(input clk); logic load; logic [3:0] value; modport sink(input clk, load, value);
           endinterface
           module loader(bundle.sink bus, output logic [7:0] q = 0);
           always_ff @(posedge bus.clk, posedge bus.load) if (bus.load) q <= bus.value[2:0]; else q <= q + 1;
        )",
    };
    CHECK(check_agreement(modules, open_verilator) > 0.8);
}

}  // namespace hilt::testing
