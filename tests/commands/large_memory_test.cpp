// A memory that is too large for a register for each bit, from source to a confirmed bundle.

#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

/// `same` is 1 whatever a word holds, if the last two reads were of that word.
constexpr std::string_view ram = R"(module ram(input clk, we, input [13:0] a, input [7:0] d,
           output logic [7:0] q, output same, output magic, output [7:0] constant);
    logic [7:0] mem [16384], rom [32768], before_q;
    initial $readmemh("rom.hex", rom);
    always_ff @(posedge clk) begin
        if (we) mem[a] <= d;
        q <= mem[a];
        before_q <= q;
    end
    assign same = q == before_q;
    assign magic = q == 8'h5a && we;
    assign constant = rom[{1'b1, a}];
endmodule
)";

/// What is written comes out 8,191 steps later, long after the netlist has forgotten it.
constexpr std::string_view delay_line = R"(module line(input clk, a, b, output logic [7:0] q, output late);
    logic [7:0] mem [8192];
    logic [12:0] at = 0;
    always_ff @(posedge clk) begin
        mem[at] <= {7'b0, a && b};
        q <= mem[at + 13'd1];
        at <= at + 1;
    end
    assign late = q[0] && a;
endmodule
)";

std::size_t word_for(std::size_t address) {
    return ((address * 167) ^ (address >> 7U)) % 256;
}

class RamUser : public User {
public:
    RamUser() {
        write("ram.sv", ram);
        std::string image;
        for (std::size_t i = 0; i < 32'768; ++i) image += fmt::format("{:02x}\n", word_for(i));
        write("rom.hex", image);
    }

    std::string run(const std::string& rows, int status) const {  // NOLINT(modernize-use-nodiscard)
        write("t.csv", "test,we,a,d,q,same,constant\n" + rows);
        return type({"run", "ram.sv", "--vectors", "t.csv", "--export", "testbench"}, status);
    }
};

}  // namespace

TEST_CASE("a test that fills a large memory and reads it back is judged in every step", "[slow]") {
    const RamUser user;
    std::string rows;
    for (std::size_t i = 0; i < 16'384; ++i)
        rows += fmt::format("t,1,{},{},x,x,{}\n", i, word_for(i + 9), word_for(16'384 + i));
    rows += "t,0,0,0,x,x,x\n";
    for (std::size_t i = 0; i < 16'383; ++i) rows += fmt::format("t,0,{},0,{},x,x\n", i + 1, word_for(i + 9));
    CHECK_THAT(user.run(rows, 0), ContainsSubstring("PASSED"));
    user.type({"check"});
    REQUIRE(run_process({{"iverilog", "-g2012", "-o", "bench", "hilt-out/testbench.v", "ram.sv"}, user.path()}).ok());
    CHECK(run_process({{"vvp", "bench"}, user.path()}).ok());

    // Each test starts from power-up, and a word that nothing wrote is one word, though not a known one.
    const std::string unwritten = "t,1,7,3,x,x,x\nu,0,7,0,x,x,x\nu,0,7,0,x,x,x\n";
    CHECK_THAT(user.run(unwritten + "u,0,7,0,x,1,x\n", 0), ContainsSubstring("PASSED"));
    user.type({"check"});
    CHECK_THAT(user.run(unwritten + "u,0,7,0,0,x,x\n", 1),
               ContainsSubstring("the memory 'mem' that nothing has written"));
    user.type({"check"});

    user.type({"mcdc", "ram.sv", "--fail-under", "100"});
    CHECK(user.report()["summary"]["unreachable"] == 0);
    user.type({"check"});
}

TEST_CASE("nothing is proved from what the netlist has forgotten of a large memory", "[slow]") {
    const User user;
    user.write("line.sv", delay_line);
    for (const char* criterion : {"masking", "observable"}) {
        user.type({"mcdc", "line.sv", "--power-up", "zero", "--criterion", criterion, "--timeout", "2"});
        CHECK(user.report()["summary"]["unreachable"] == 0);
        user.type({"check"});
    }
    user.write("t.csv", "test,repeat,a,b,q\nt,1,1,1,0\nt,8191,0,0,0\nt,1,1,0,1\n");
    CHECK_THAT(user.type({"run", "line.sv", "--power-up", "zero", "--vectors", "t.csv"}), ContainsSubstring("PASSED"));
    user.type({"mutate", "line.sv", "--power-up", "zero", "--vectors", "t.csv", "--timeout", "2"});
    CHECK(user.report()["mutation"]["equivalent"] == 0);
}

}  // namespace hilt::testing
