#include <csignal>

#include <catch2/generators/catch_generators.hpp>

#include "sim/verilator/build.hpp"
#include "tests/host/run/waveform/bench.hpp"

namespace hilt::testing {
namespace {

/// One testbench for every test here, so that it is built once. Plusargs choose what it does.
class Scripted : public Bench {
public:
    Scripted() {
        write("steps.svh", "repeat (60) begin shake; #5 clk = 1; {a, b, d} <= noise[29:24]; #5 clk = 0; end\n");
        write("tb.sv", testbench(R"(`include "steps.svh"
        if ($test$plusargs("load")) begin : load
            reg [3:0] words[2];
            $readmemh("data/words.hex", words);
            {a, b, d} = {2'b11, words[1]};
            tick;
        end
        if ($test$plusargs("error")) $error("wrong %0d", 42);
        if ($test$plusargs("fatal")) $fatal(1, "wrong %0d", 42);
        if ($test$plusargs("assert")) assert (q === 4'bxxxx && noise == 0) else $error("wrong %0d", 42);
        if ($test$plusargs("hang")) $display("hanging");
        while ($test$plusargs("hang")) #1000 if (noise != 0) shake;
        if ($test$plusargs("stall")) wait (noise == 0);)"));
        write("spare.sv", "module spare; endmodule\n");
    }

    std::string run(std::vector<std::string> more = {}, int status = 0) const {  // NOLINT(*-use-nodiscard)
        more.insert(more.begin(), {"unit.sv", "spare.sv", "--top", "unit", "--testbench", "tb.sv"});
        return measure_with(more, status);
    }

    /// As `verilator --binary --trace-vcd` would, with the testbench's own `$dumpvars`.
    void verilate() const {
        REQUIRE(run_process(verilator_command(
                                {"--timing", "--main", "--trace-vcd", "--Mdir", "obj", "unit.sv", "tb.sv"}, path()))
                    .ok());
        write("obj/Vtop.cpp", "#define VM_TRACE 1\n" + read("obj/Vtop.cpp"));
        write("obj/fatal.cpp", "void vl_fatal(const char*, int, const char*, const char*) { std::abort(); }\n");
        REQUIRE(run_process({{build_program(path() / "obj", 1, {})}, path()}).ok());
    }
};

}  // namespace

TEST_CASE("waveforms from Icarus and from Verilator, and the testbench itself, give the same coverage") {
    const Scripted user;
    user.icarus("unit.sv");
    user.measure();
    CHECK(user.entry().at("writer") == "Icarus Verilog");
    CHECK(user.statuses("a && b") == "covered covered");
    const std::string expected = user.vectors() + user.evaluations();

    user.verilate();
    user.measure();
    CHECK_THAT(user.entry().at("writer").get<std::string>(), ContainsSubstring("Verilated"));
    CHECK(user.vectors() + user.evaluations() == expected);

    user.write("tb.vcd", "the user's own");
    CHECK_THAT(user.run(), ContainsSubstring("UNCHECKED") && !ContainsSubstring("warning"));
    CHECK(user.vectors() + user.evaluations() == expected);
    CHECK(user.read("tb.vcd") == "the user's own");
    CHECK_THAT(user.read("hilt-out/testbench.log"), ContainsSubstring("saw 0,0,0,0x0"));
    for (const std::string name : {"tb.sv", "steps.svh"})
        CHECK(user.read("hilt-out/inputs/testbench/" + name) == user.read(name));
}

TEST_CASE("a testbench reads its files from the current folder, and fails without them", "[slow]") {
    const Scripted user;
    CHECK_THAT(user.run({"--plusarg", "load"}, 1),
               ContainsSubstring("data/words.hex") && ContainsSubstring("not found"));
    user.write("data/words.hex", "3\nb\n");
    user.run({"--plusarg", "load"});
    CHECK(user.report().at("summary").at("steps") == 62);
    const std::string vectors = user.vectors();
    CHECK_THAT(vectors.substr(vectors.rfind("tb+load")), ContainsSubstring(",1,1,1,0xb,"));
}

TEST_CASE("a testbench that fails earns nothing, also after a merge", "[slow]") {
    const Scripted user;
    CHECK_THAT(user.run({"--plusarg", GENERATE("error", "fatal", "assert")}, 1),
               ContainsSubstring("wrong 42") && ContainsSubstring("FAILED"));
    CHECK(user.report().at("tests").at(0).at("verdict") == "failed");
    CHECK(user.report().at("summary").at("covered") == 0);
    user.type({"merge", "hilt-out", "--out", "merged"}, 1);
    user.type({"check", "merged"});
    CHECK(Json::parse(user.read("merged/report.json")).at("summary").at("covered") == 0);
}

TEST_CASE("a testbench that never ends is stopped, and earns nothing", "[slow]") {
    const Scripted user;
    SECTION("by the time-out") {
        CHECK_THAT(user.run({"--plusarg", "hang", "--timeout", "0.5"}, 3),
                   ContainsSubstring("had not ended after 0.5 s") && ContainsSubstring("INCOMPLETE"));
    }
    SECTION("by Ctrl-C") {
        Process hilt({{hilt_program(), "measure", "unit.sv", "spare.sv", "--top", "unit", "--testbench", "tb.sv",
                       "--plusarg", "hang", "--timeout", "600"},
                      user.path()});
        while (hilt.output().find("running the testbench") == std::string::npos)
            REQUIRE(!hilt.wait(Deadline(Deadline::Seconds(0.02))));
        kill(hilt.id(), SIGINT);
        const ProcessResult result = hilt.wait({}).value_or(ProcessResult());
        CHECK(result.exit_code == 3);
        CHECK_THAT(result.output, ContainsSubstring("it was interrupted"));
    }
    CHECK(user.entry().at("end") == "stopped");
    CHECK(user.report().at("summary").at("covered") == 0);
}

TEST_CASE("a testbench that stalls is warned of") {
    CHECK_THAT(Scripted().run({"--plusarg", "stall"}), ContainsSubstring("without calling $finish"));
}

TEST_CASE("a testbench that Verilator cannot take is refused with its place") {
    const Scripted user;
    user.write("other.sv", "module other; endmodule\n");
    CHECK_THAT(user.run({"--testbench", "other.sv"}, 2), ContainsSubstring("--testbench-top one of: "));
    user.write("steps.svh", "\nmissing = 1;\n");
    CHECK_THAT(user.run({}, 2), ContainsSubstring("steps.svh:2:1: error") && ContainsSubstring("missing"));
}

}  // namespace hilt::testing
