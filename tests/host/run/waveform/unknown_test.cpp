// What a testbench's run under Verilator gives the design, against what Icarus gives it with four states.

#include "tests/host/run/waveform/bench.hpp"

namespace hilt::testing {

TEST_CASE("each way to leave an input unknown gives the steps that Icarus gives", "[slow]") {
    const Bench user;
    user.write("wide.sv",
               R"(module wide(input clk, rst_n, late, open, bare, tied, freed, shared, pulled, modelled, local_, echo,
                                     input [1:0] part, sum, input [69:0] word, output reg y, output reg [1:0] count);
    always @(posedge clk or negedge rst_n) if (!rst_n) count <= 2; else count <= count + 1;
    always @(posedge clk) if (count == 0) y <= late && shared;
endmodule
)");
    user.write("tb.sv", R"(module driver(input on, output reg set, output line);
    assign line = on ? 1'b0 : 1'bz;
    initial #42 set = 1;
endmodule
module tb;
    reg clk, rst_n, late, freed = 1, on = 0, other = 0, local_ = 0, done;
    reg [1:0] part, sum = 0, one, two;
    reg [69:0] words[0:3];
    wire bare, shared, modelled, y;
    wire [1:0] count;
    tri1 pulled;
    integer file;
    driver first(on, modelled, shared), second(on, , pulled);
    assign shared = other ? 1'b1 : 1'bz;
    wide dut(.open(), .tied(1'bx), .echo(y), .word(words[count]), .*);
    task automatic copy; reg unset; local_ = unset; endtask
    initial begin wait (done); $display("ends"); $finish; end
    initial begin
        if ($test$plusargs("dump")) begin $dumpfile("tb.vcd"); $dumpvars(0, dut); end
        clk = 0; rst_n = 0; words[3] = 5;
        #2 rst_n = 1;
        if (count !== 2 && !$test$plusargs("dump")) $fatal(1, "the reset has not acted");
        forever #5 clk = !clk;
    end
    initial begin
        #1 @(negedge clk) begin part[0] = 1; on = 1; end
        @(negedge clk) begin late = 1; freed = 'z; sum = one - two; end
        @(negedge clk) begin on = 0; other = 1; copy; end
        @(negedge clk) begin other = 0; late = 1'bx; if (part === 3) $fatal(1, "only with ones"); end
        repeat (3) @(negedge clk);
        file = $fopen("runs.txt", "a"); $fdisplay(file, "ran"); $fclose(file);
        done = 1;
    end
endmodule
)");
    const std::string output = user.measure_with({"wide.sv", "--testbench", "tb.sv", "--pass-pattern", "^ends"}, 0);
    CHECK_THAT(output, ContainsSubstring("UNCHECKED") && ContainsSubstring("an unknown value, read at tb.sv:29:"));
    CHECK(user.read("runs.txt") == "ran\n");
    const std::string measured = user.vectors() + user.evaluations();
    REQUIRE(run_process({{"iverilog", "-g2012", "-o", "sim", "wide.sv", "tb.sv"}, user.path()}).ok());
    REQUIRE(run_process({{"vvp", "-n", "sim", "+dump"}, user.path()}).ok());
    user.measure_with({"wide.sv", "--vcd", "tb.vcd"}, 0);
    CHECK(measured == user.vectors() + user.evaluations());
}

TEST_CASE("a large memory keeps what a testbench wrote, and loses it in a gap", "[slow]") {
    const Bench user;
    user.write("ram.sv", R"(module ram(input clk, write, input [12:0] at, input [7:0] d, output reg [7:0] q);
    reg [7:0] words[8192];
    always @(posedge clk) if (write) words[at] <= d; else q <= words[at];
endmodule
)");
    user.write("tb.sv", R"(module tb;
    reg clk = 0, write = 1;
    reg [12:0] at = 0;
    reg [7:0] d = 0;
    wire [7:0] q;
    ram dut(.*);
    task tick; #5 clk = 1; #5 clk = 0; endtask
    initial begin
        $dumpfile("tb.vcd");
        $dumpvars(0, dut);
        repeat (100) begin at = at + 1; d = d + 1; tick; end
        at = 3;
`ifndef VERILATOR
        #1 $dumpoff; d = 9; tick; $dumpon; #1;
`endif
        write = 0;
        tick;
        if (q === 3) $display("PASS");
        tick;
        #1 $finish;
    end
endmodule
)");
    CHECK_THAT(user.measure_with({"ram.sv", "--testbench", "tb.sv", "--pass-pattern", "PASS"}, 0),
               ContainsSubstring("PASSED"));
    user.icarus("ram.sv");
    user.measure_with({"ram.sv", "--vcd", "tb.vcd"}, 0);
    CHECK(user.entry().at("guessed_output_bits") == 8);
}

TEST_CASE("a register is unknown after a dump that starts late, also when the vectors are run again") {
    const Bench user;
    std::string text = Bench::testbench(
        "d = 12; tick; d = 0; $dumpvars(0, tb); rst_n = 0; tick; rst_n = 1; {a, b, d} = 6'b111110; "
        "repeat (4) tick; d = 0; repeat (2) tick;");
    user.write("tb.sv", text.replace(text.find("$dumpvars(0, tb);"), 17, ""));
    user.icarus("unit.sv");
    for (const std::vector<std::string>& reset : {std::vector<std::string>(), {"--reset-low", "rst_n"}}) {
        CHECK_THAT(user.measure(reset), ContainsSubstring("the dump has 1 gap"));
        const auto check_statuses = [&] {
            CHECK(user.statuses("q[0] || hidden && q == 14") == "unknown unknown unknown");
            CHECK(user.statuses("!rst_n") == "covered");
        };
        check_statuses();
        user.write("kept.csv", user.vectors());
        std::vector<std::string> command{"run", "unit.sv", "--vectors", "kept.csv"};
        command.insert(command.end(), reset.begin(), reset.end());
        user.type(command);
        check_statuses();
    }
}

}  // namespace hilt::testing
