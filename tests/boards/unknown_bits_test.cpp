// A board has two states, and starts at zero. What is unknown on it is for the netlist to say.

#include "tests/boards/accumulator.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("a board passes no test on an unknown output or a recorded value", "[slow]") {
    if (passed_on_virtual_board({}, {"glasgow"})) return;
    const Accumulator user;
    const auto run = [&](const std::string& rows, int status) {
        user.write("tests.csv", "rst,keep,value,total,origin\n1,0,0,x,\n" + rows);
        const std::string output = user.run(status, {"--probes"});
        user.type({"check", "hilt-out"});
        return output;
    };
    CHECK_THAT(run("0,0,0b1x,0,\n0,0,0,2,\n", 1), ContainsSubstring("the input 'value'"));
    CHECK(user.report()["board"]["matches_simulation"] == true);

    CHECK_THAT(run("0,x,5,0,recorded\n0,0,0,5,recorded\n", 0), ContainsSubstring("UNCHECKED"));
    CHECK_THAT(user.read("hilt-out/vectors.csv"), ContainsSubstring("0,x,0x0005,0x0000,x,recorded"));
    CHECK_THAT(run("0,0,5,0,recorded\n0,0,0,6,recorded\n", 1), ContainsSubstring("(recording)"));
}
