// Passes that rest on recorded values or on unknown outputs, and bundles that have no origins.

#include "tests/host/check/checker/reviewer.hpp"

namespace hilt::testing {

TEST_CASE("a pass on recorded values alone is rejected", "[slow]") {
    const Reviewer user;
    user.write("t.csv", "test,rst,enable,count,origin\nt,1,0,x,\nt,0,1,0,\n");
    user.type({"run", "counter.sv", "--vectors", "t.csv"});
    user.confirms();
    CHECK_THAT(user.rejects([&] { user.replace("vectors.csv", "0x0,x,\n", "0x0,x,recorded\n"); }),
               ContainsSubstring("has the verdict 'passed', but it compares no output"));
}

TEST_CASE("a pass over an output that can differ is rejected", "[slow]") {
    const Reviewer user;
    user.write("d.v", R"(module d(input clk, input [1:0] a, output [1:0] same, sum, output tied);
  reg [1:0] r, next;
  reg is_later = 0;
  always @(posedge clk) begin r <= r; next <= r + 2'd1; is_later <= 1; end
  assign sum = r + a;
  assign same = sum - r;
  assign tied = !is_later || next != r;
endmodule
)");
    user.write("t.csv", "a,same,tied\n0,0,1\n1,1,1\n");
    user.type({"run", "d.v", "--vectors", "t.csv"});
    CHECK(user.report()["summary"]["checked_bits"] == 6);
    user.confirms();
    CHECK_THAT(user.rejects([&] { user.replace("vectors.csv", "0x1,0x1,x,1", "0x1,0x1,0x1,1"); }),
               ContainsSubstring("in step 1, 'sum' can differ"));
    CHECK_THAT(user.rejects([&] { user.replace("vectors.csv", "0x1,0x1,x,1", "0b0x,0x0,x,1"); }),
               ContainsSubstring("in step 1, 'same' can differ"));
}

TEST_CASE("the first release's recorded values pass nothing once they are merged", "[slow]") {
    const Reviewer user;
    fs::copy(source_folder() / "tests/formats/unjudged", user.path(), fs::copy_options::recursive);
    user.confirms("recorded");
    user.confirms("measured");
    CHECK_THAT(user.type({"merge", "recorded", "measured"}), ContainsSubstring("UNCHECKED"));
    user.confirms();
    user.write("merged.csv", user.read("hilt-out/vectors.csv"));
    CHECK_THAT(user.type({"run", "recorded/inputs/source/gate.v", "--vectors", "merged.csv"}),
               ContainsSubstring("UNCHECKED"));
}

}  // namespace hilt::testing
