// Waveforms in the forms that other writers than Icarus give them.

#include "tests/host/run/waveform/bench.hpp"

namespace hilt::testing {

TEST_CASE("ports that are dumped by member and by element give the steps that whole ones give") {
    const Bench user;
    user.write("parts.sv", R"(typedef struct packed { logic v; logic [0:2] tag; } req_t;
typedef union packed { req_t req; logic [3:0] raw; } either_t;
module parts(input req_t [0:1] pair, input either_t both, input logic [2:1][1:0] lanes, input req_t queue[2], output y);
    assign y = pair[0].v && both.raw[0] || lanes[1] == queue[1].tag[0:1];
endmodule
)");
    const auto vectors = [&](const std::string& declarations, const std::string& values) {
        user.write("tb.vcd", "$scope module parts $end $var wire 1 y y $end " + declarations +
                                 " $upscope $end $enddefinitions $end #0 1y " + values + " #1\n");
        user.measure_with({"parts.sv", "--vcd", "tb.vcd"}, 0);
        return user.vectors();
    };
    const std::string whole = vectors(R"($var wire 8 a pair $end $var wire 4 b both $end $var wire 4 c lanes $end
        $var wire 4 d queue[0] [3:0] $end $var wire 4 e queue[1] [3:0] $end)",
                                      "b10010100 a b0011 b b1001 c b1000 d b0110 e");
    CHECK_THAT(whole, ContainsSubstring("0x94,0x3,0x9,0x68"));
    CHECK(whole == vectors(R"(
        $scope struct pair[0] $end $var wire 1 a v $end $var wire 3 b tag [0:2] $end $upscope $end
        $scope struct pair[1] $end $var wire 1 c v $end
            $var wire 1 a tag [0] $end $var wire 1 c tag [1] $end $var wire 1 c tag [2] $end $upscope $end
        $scope union both $end $var wire 4 d raw [3:0] $end
            $scope struct req $end $var wire 1 c v $end $var wire 3 e tag [0:2] $end $upscope $end $upscope $end
        $var wire 2 f lanes[2] [1:0] $end $var wire 2 g lanes[1] [1:0] $end
        $var wire 1 a queue(0).v $end $var wire 3 h queue(0).tag $end $var wire 4 i queue[1] $end)",
                           "1a b001 b 0c b0011 d b011 e b10 f b01 g b0 h b0110 i"));
}

TEST_CASE("an edge at the last time is a step, and last inputs that may not have lasted are named") {
    const Bench user;
    user.simulate("{a, b} = 3; tick; a = 0; tick; {a, b} = 2; #5 clk = 1; $finish;");
    user.measure();
    CHECK(user.statuses("a && b") == "covered covered");

    user.write("tb.vcd", R"($var wire 1 a a $end $var wire 1 a b $end $var wire 1 a c $end $var wire 1 a y $end
        $enddefinitions $end #0 0a #2.5 1a
)");
    CHECK_THAT(user.measure_with({"vote.sv", "--vcd", "tb.vcd"}, 0), ContainsSubstring("at its last time, #2.5"));
    CHECK(user.entry().at("steps") == 1);
}

TEST_CASE("a clock that starts high has an edge at time 0 if the design shows one") {
    const Bench user;
    user.write("turns.sv",
               "module turns(input clk, output reg [1:0] n = 0); always @(posedge clk) n <= n + 1; endmodule");
    for (const auto& [values, steps] :
         {std::pair("b0 n #5 0c #10 1c b1 n", 2), std::pair("b1 n #5 0c #10 1c b10 n", 3)}) {
        user.write("tb.vcd", fmt::format("$var wire 1 c clk $end $var wire 2 n n $end $enddefinitions $end "
                                         "#0 1c {} #15 0c #20 1c #21\n",
                                         values));
        user.measure_with({"turns.sv", "--vcd", "tb.vcd"}, 0);
        CHECK(user.entry().at("steps") == steps);
    }
}

}  // namespace hilt::testing
