#include <set>

#include "tests/commands/user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// Line 5 feeds a register that nobody reads. Line 6 shows ten steps later, and only while `read` is high.
class Delay : public User {
public:
    Delay() {
        write("delay.sv", R"(module delay(input clk, rst_n, a, b, read, input [3:0] level, output out, low);
    logic spare;
    logic [9:0] line;
    always_ff @(posedge clk or negedge rst_n) if (!rst_n) {spare, line} <= 0; else begin
        spare <= a || b;
        line <= {line[8:0], a && b};
    end
    assign out = read && line[9];
    assign low = level < 9 && (level < 12 || read);
endmodule
)");
    }

    [[nodiscard]] Json conditions(int line) const {
        const Json all = report();
        return (*std::ranges::find_if(all["decisions"],
                                      [&](const Json& decision) { return decision["line"] == line; }))["conditions"];
    }
};

}  // namespace

TEST_CASE("an observable suite carries each effect to an output, or proves that nothing can") {
    const Delay user;
    user.type({"mcdc", "delay.sv"});
    for (const Json& condition : user.conditions(5)) CHECK(condition["status"] == "covered");

    user.type({"mcdc", "delay.sv", "--criterion", "observable", "--fail-under", "100"});
    for (const Json& condition : user.conditions(5))
        CHECK(Json{condition["status"], condition["reason"]} == Json{"unreachable", "it reaches no output"});
    CHECK(user.conditions(4)[0]["status"] == "covered");
    const Json report = user.report();
    for (const Json& condition : user.conditions(6)) {
        for (const Json& half : condition["pair"]) {
            const auto test =
                std::ranges::find_if(report["tests"], [&](const Json& each) { return each["name"] == half["test"]; });
            CHECK((*test)["steps"].get<int>() > half["step"].get<int>() + 10);
        }
    }
}

TEST_CASE("given tests are observable only in the outputs that they check") {
    const Delay user;
    const auto status_with = [&](const std::string& ending) {
        user.write("t.csv",
                   "test,repeat,rst_n,a,b,read,level,out,low\nt,1,0,0,0,0,0,x,x\n,1,1,1,1,0,0,x,1\n,1,1,0,1,0,0,x,1\n,"
                   "8,1,0,0,0,0,x,1\n" +
                       ending);
        user.type({"run", "delay.sv", "--vectors", "t.csv", "--criterion", "observable"});
        return user.conditions(6)[0]["status"];
    };
    CHECK(status_with(",1,1,0,0,1,0,1,1\n,1,1,0,0,1,0,0,1\n") == "covered");
    CHECK(status_with(",1,1,0,0,1,0,1,1\n,1,1,0,0,1,0,x,1\n") == "unknown");
    CHECK(status_with(",1,1,0,0,1,0,1,1\n,1,1,0,0,0,0,0,1\n") == "unknown");
    CHECK(user.conditions(5)[0]["status"] == "unreachable");
}

TEST_CASE("mutants are killed or proved equivalent as the edited source would be, and survivors get tests", "[slow]") {
    const Delay user;
    user.write("t.csv", "test,rst_n,a,b,read,level,low\nt,0,0,0,0,0,x\n,1,0,0,0,3,1\n,1,0,0,0,10,0\n");
    CHECK_THAT(user.type({"mutate", "delay.sv", "--vectors", "t.csv", "--kill"}),
               ContainsSubstring(
                   "survived: level < 9 && (level < 12 || read)  ->  level <= 9 && (level < 12 || read)  (test kill"));
    const Json mutation = user.report()["mutation"];
    user.write("kill.csv", user.read("hilt-out/kill.csv"));
    CHECK(mutation["total"] ==
          mutation["killed"].get<int>() + mutation["equivalent"].get<int>() + mutation["survived"].get<int>());

    const std::string source = user.read("delay.sv");
    std::map<std::string, int> tried;
    for (const Json& mutant : mutation["mutants"]) {
        if (mutant["line"] == 5) CHECK(mutant["status"] == "equivalent");
        if (mutant["status"] == "survived") CHECK(mutant["killable"] == true);
        if (mutant["line"] != 9 || tried[mutant["status"]]++ > 0) continue;
        const std::string from = mutant["from"];
        user.write("edited.sv", std::string(source).replace(source.find(from), from.size(), mutant["to"]));
        user.type({"run", "edited.sv", "--vectors", "t.csv"}, mutant["status"] == "killed" ? 1 : 0);
        if (mutant["status"] != "killed")
            user.type({"run", "edited.sv", "--vectors", "kill.csv"}, mutant["status"] == "survived" ? 1 : 0);
    }
    CHECK(tried.size() == 3);
}

TEST_CASE("influence tells what a test used from what it only executed") {
    const Delay user;
    user.write("t.csv", "test,rst_n,a,b,read,level,low\nt,0,0,0,0,0,x\n,1,1,1,0,3,1\nsame,0,0,0,0,0,x\n,1,0,0,0,4,1\n");
    const std::string output = user.type({"explain", "delay.sv", "--vectors", "t.csv", "--influence"});
    CHECK_THAT(output, ContainsSubstring("delay.sv:5:9: executed but not used: assignment `spare <= a || b`"));
    const Json influence = user.report()["influence"];
    std::set<std::string> used;
    for (const Json& element : influence["elements"]) {
        if (element["status"] == "used") used.insert(element["text"]);
    }
    CHECK(used == std::set<std::string>{"level < 9", "level < 12", "level < 9 && (level < 12 || read) is true",
                                        "low = level < 9 && (level < 12 || read)"});
    CHECK(influence["needless"] == Json{"same"});
}

TEST_CASE("every construct takes its faults", "[slow]") {
    const User user;
    for (const char* name : {"constructs_procedural.sv", "constructs_structure.sv", "interlock.intrepyd.json"}) {
        const std::string file = source_folder() / "tests/cases" / name;
        user.type({"mutate", file, "--criterion", "observable"});
        CHECK(user.report()["mutation"]["score"] > 90);
        user.write("t.csv", user.read("hilt-out/vectors.csv"));
        user.type({"explain", file, "--vectors", "t.csv", "--influence"});
    }
}

TEST_CASE("nothing is proved of a fault that hilt cannot put everywhere") {
    const User user;
    user.write("partly.sv",
               R"(module partly(input p, q, input [3:0] x, output [3:0] y, z, output differs, output [1:0] w);
    function automatic logic [3:0] limit(logic [3:0] u); return u > 9 ? 4'd9 : u; endfunction
    function automatic logic both(logic u, logic v); return u & v; endfunction
    logic [3:0] rom[16];
    initial for (int i = 0; i < 16; i++) rom[i] = limit(4'(i));
    assign y = rom[x], z = limit({1'b0, x[2:0]});
    assign differs = both(p, q) != both(p, q);
    assign w = ~p ^ ~(p == 0);
endmodule
)");
    user.type({"mutate", "partly.sv", "--criterion", "observable", "--timeout", "5"});
    const Json report = user.report();
    CHECK(report["mutation"]["survived"] > 0);
    for (const Json& mutant : report["mutation"]["mutants"])
        CHECK((mutant["line"] == 3 || mutant["status"] != "equivalent"));
    for (const Json& condition : report["decisions"][1]["conditions"]) CHECK(condition["status"] == "unknown");
}

TEST_CASE("a test is not needless for what was not analysed") {
    const User user;
    user.write("sum.sv",
               "module sum(input op, input [3:0] a, output logic [3:0] y);\n"
               "always_comb begin y = 5; case (op) 0: y += a; 1: y -= a; endcase end endmodule\n");
    user.write("t.csv", "test,op,a,y\nadd,0,1,6\nsub,1,1,4\n");
    CHECK_THAT(user.type({"explain", "sum.sv", "--vectors", "t.csv", "--influence"}),
               !ContainsSubstring("executed but not used"));
    CHECK(user.report()["influence"]["needless"].empty());
}
