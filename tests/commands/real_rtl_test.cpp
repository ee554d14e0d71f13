// Inouts, interfaces, black boxes and debug code, and counting only a part of a design.

#include "tests/commands/real_rtl.hpp"

#include <set>

#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

using NameList = std::vector<std::string>;

class Designer : public User {
public:
    Designer() {
        write("pads.v", real_rtl::pads);
        write("link.sv", real_rtl::link);
        write("link_model.cpp", real_rtl::link_model);
        write("boxed.v", real_rtl::boxed);
        write("debug.sv", real_rtl::debug);
    }

    /// Of the inputs or the outputs.
    [[nodiscard]] NameList ports(const char* direction) const {
        const Json design = report().at("design");
        NameList names;
        for (const Json& port : design.at(direction)) names.push_back(port.at("name"));
        return names;
    }

    /// The first letter of each condition's status, with `?` for unknown.
    [[nodiscard]] std::string statuses(const std::string& instance, const std::string& text) const {
        const Json decisions = report().at("decisions");
        std::string letters;
        for (const Json& decision : decisions) {
            if (decision.at("instance") != instance || decision.at("text") != text) continue;
            for (const Json& condition : decision.at("conditions"))
                letters += condition.at("status") == "unknown" ? '?' : condition.at("status").get<std::string>()[0];
        }
        return letters;
    }

    /// Runs the exported testbench on the original source, and returns what Icarus printed.
    [[nodiscard]] std::string in_icarus(const NameList& sources) const {
        Command compile{{"iverilog", "-g2012", "-o", "bench", "hilt-out/testbench.v"}, path()};
        compile.arguments.insert(compile.arguments.end(), sources.begin(), sources.end());
        const ProcessResult built = run_process(compile);
        return built.ok() ? run_process({{"vvp", "bench"}, path()}).output : built.output;
    }

    void replace(const std::string& file, std::string_view from, std::string_view to) const {
        std::string text = read(file);
        write(file, text.replace(text.find(from), from.size(), to));
    }
};

const NameList boxes{"mcdc", "boxed.v", "--black-box", "store", "--black-box", "vendor_lock"};

NameList operator+(NameList first, const NameList& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace

TEST_CASE("an inout is an input, an output and an enable, as Icarus resolves them") {
    const Designer user;
    user.type({"mcdc", "pads.v", "--export", "testbench"});
    CHECK(user.ports("inputs") ==
          NameList{"rst", "pull", "drive", "value", "sda.in", "gpio.in", "bus.in", "strobe.in"});
    CHECK(user.report().at("summary").at("closure") == 100);
    // The design reads its own 0 while it pulls the line, whatever the outside does.
    CHECK(user.statuses("pads", "pull[0] && level") == "uu");
    CHECK(user.statuses("pads", "!pull[0] && sda") == "uc");
    CHECK_THAT(user.in_icarus({"pads.v"}), ContainsSubstring("UNCHECKED: no mismatch"));
    user.type({"check", "hilt-out"});

    user.write("tests.csv",
               "rst,pull,drive,value,sda.in,gpio.in,bus.in,strobe.in,sda.out,sda.enable,echo,gpio.out,gpio.enable,"
               "bus.out,bus.enable,strobe.enable\n"
               "1,0,0,0,1,0,0,0,0,0,1,0,0,0,0,1\n"
               "0,2,0b1011,0b1001,1,0,0,0,0,1,0,0b1001,0b1101,0b1001,0b1011,1\n"
               "0,0,0b0100,0b1111,0,0,0,0,0,0,0,0b0010,0b0010,0,0,0\n");
    CHECK_THAT(user.type({"run", "pads.v", "--vectors", "tests.csv", "--export", "testbench"}),
               ContainsSubstring("PASSED"));
    CHECK_THAT(user.type({"measure", "pads.v", "--vcd", "tests.csv"}, 2), Diagnoses("[undriven-inout] 'sda'"));
    user.replace("pads.v", "pull ? 1'b0 : 1'bz", "pull ? 1'b0 : 1'b1");
    CHECK_THAT(user.in_icarus({"pads.v"}), ContainsSubstring("sda.enable is"));
}

TEST_CASE("a fault in the test of an open-drain driver shows in the enable") {
    const Designer user;
    user.type({"mcdc", "pads.v", "--top", "open_drain", "--criterion", "observable"});
    CHECK(user.statuses("open_drain", "pull") == "c");
}

TEST_CASE("each signal of an interface and each member of an unpacked structure is a port") {
    const Designer user;
    CHECK_THAT(user.type({"mcdc", "link.sv", "-G", "in.W=4", "--model", "link_model.cpp"}),
               ContainsSubstring("PASSED"));
    CHECK(user.ports("inputs") == NameList{"in.rst_n", "in.valid", "in.data", "lamps[0].dimmed", "lamps[1].on",
                                           "lamps[1].dimmed", "mode", "settings.limit", "settings.enabled", "allowed",
                                           "weights"});
    CHECK(user.ports("outputs") == NameList{"in.ready", "lamps[0].on", "kept.limit", "kept.enabled", "last"});
    const Json design = user.report().at("design");
    CHECK(design.at("inputs").at(2).at("width") == 4);
    CHECK(design.at("clocks").at(0).at("name") == "in.clk");
    CHECK(design.at("resets").at(0).at("name") == "in.rst_n");
    CHECK(user.statuses("link.in", "valid && ready") == "cc");
    CHECK(user.statuses("link.in", "valid && data > limit") == "cc");
    CHECK(user.statuses("link", "in.is_over(settings.limit) || lamps[1].dimmed") == "cc");
    CHECK(user.statuses("link.inner", "valid && ready") == "cu");
    user.type({"check", "hilt-out"});
}

TEST_CASE("tests drive the outputs of a black box, and the report says so") {
    const Designer user;
    CHECK_THAT(user.type({"mcdc", "boxed.v", "--black-box", "store"}, 2), ContainsSubstring("--black-box"));
    CHECK_THAT(user.type(boxes + NameList{"--export", "testbench"}),
               ContainsSubstring("3 instances are black boxes") && ContainsSubstring("never gives"));
    CHECK(user.ports("inputs") == NameList{"rst", "next", "bank[0].store.word", "bank[1].store.word", "lock.LOCKED"});
    CHECK(user.ports("outputs") ==
          NameList{"alarm", "never", "same", "bank[0].store.address", "bank[1].store.address", "lock.BUSY"});
    CHECK(user.statuses("boxed.watch", "word[0] && locked") == "cc");
    CHECK(user.statuses("boxed", "words[7:4] == 3 && words[7]") == "uu");
    CHECK(user.report().at("black_boxes").at(2).at("has_source") == false);
    user.write("lock.v", "module vendor_lock #(parameter CYCLES = 0) (input CLK, BUSY, output LOCKED); endmodule\n");
    CHECK_THAT(user.in_icarus({"boxed.v", "lock.v"}), ContainsSubstring("UNCHECKED: no mismatch"));
    CHECK_THAT(user.type({"check", "hilt-out"}), ContainsSubstring("the black box 'store'"));

    Json report = user.report();
    report.erase("black_boxes");
    user.write("hilt-out/report.json", report.dump());
    CHECK_THAT(user.type({"check", "hilt-out"}, 1), ContainsSubstring("'black_boxes' of the report is missing"));
}

TEST_CASE("what --only and --exclude leave out is listed in every view, and cannot be hidden") {
    const Designer user;
    user.type(boxes + NameList{"--out", "all"});
    const Json all = Json::parse(user.read("all/report.json")).at("summary");
    user.write("waivers.toml", R"([[waiver]]
instance = "boxed.watch"
decision = "word[0] && locked"
conditions = ["locked"]
category = "unused-function"
reason = "It is only an example."
author = "A. Tester"
)");
    const NameList part = boxes + NameList{"--exclude", "wat*"};
    const std::string caveat = "2 conditions and 2 branches";
    CHECK_THAT(user.type(part + NameList{"--export=junit,lcov,ucis,markdown,testbench", "--waivers", "waivers.toml",
                                         "--fail-under", "100"}),
               ContainsSubstring("boxed.watch in boxed.v: " + caveat));
    for (const std::string file : {"report.html", "junit.xml", "lcov.info", "ucis.xml", "summary.md", "testbench.v"})
        CHECK_THAT(user.read("hilt-out/" + file), ContainsSubstring(caveat));
    Json report = user.report();
    CHECK(report["summary"]["conditions"] == all.at("conditions").get<int>() - 2);
    CHECK(report["summary"]["left_out"]["conditions"] == 2);
    user.type({"check", "hilt-out"});

    user.type(part + NameList{"--seed", "2", "--out", "again"});
    CHECK_THAT(user.type({"merge", "hilt-out", "again", "--out", "both"}), ContainsSubstring(caveat));
    user.type({"check", "both"});
    CHECK_THAT(user.type({"merge", "hilt-out", "all", "--out", "both"}, 2), ContainsSubstring("--exclude"));

    report["left_out"] = Json::array();
    user.write("hilt-out/report.json", report.dump());
    CHECK_THAT(user.type({"check", "hilt-out"}, 1), ContainsSubstring("'left_out' of the report"));
}

TEST_CASE("debug code is taken out and listed, and each memory gets its own image") {
    const Designer user;
    user.write("first.hex", "1 2 3 4\n");
    user.write("second_rom.hex", "// A comment\n@1 b c d\n@0 a\n");
    user.write("flags.mem", "0 1 0 0\n");
    user.write("tests.csv",
               "rst_n,go,stop,first,second,flag\n0,0,0,1,0xa,0\n1,0,1,1,0xa,0\n1,1,0,1,0xa,0\n1,1,0,2,0xb,1\n"
               "1,0,1,2,0xb,1\n1,0,0,3,0xc,0\n0,0,0,1,0xa,0\n");
    CHECK_THAT(user.type({"run", "debug.sv", "--vectors", "tests.csv"}), ContainsSubstring("PASSED"));
    const Json report = user.report();
    std::set<std::string> decisions;
    for (const Json& branch : report.at("branches")) decisions.insert(branch.at("text"));
    CHECK(decisions ==
          std::set<std::string>{"!rst_n", "state == IDLE && go", "state == RUN && stop", "NOISY && verbose"});
    CHECK(report.at("summary").at("closure") == 100);
    CHECK_THAT(report.at("skipped").dump(),
               ContainsSubstring("verbose && took > 3") && ContainsSubstring("go && stop"));
    CHECK_FALSE(fs::exists(user.path() / "debug.log"));
    user.type({"check", "hilt-out"});
}

TEST_CASE("a bundle keeps an unknown power-up, and a choice of files") {
    const Designer user;
    user.write("rtl/keep.sv", R"(module keep(input clk, rst, a, output y, z);
    logic stale;
    always_ff @(posedge clk) stale <= stale;
    assign y = stale || a;
    counter counter(.clk, .rst, .enable(a), .count(), .wraps(z));
endmodule
)");
    user.write("hilt.toml", "design = ['rtl/keep.sv', 'counter.sv']\nonly = ['rtl/*.sv']\n");
    user.type({"mcdc", "--power-up", "zero"});
    CHECK(user.statuses("keep", "stale || a") == "uc");
    user.type({"mcdc"});
    CHECK(user.statuses("keep", "stale || a") == "??");
    CHECK(user.report().at("left_out").at(0).at("file") == "counter.sv");
    user.type({"check", "hilt-out"});
}

TEST_CASE("an assumption may not read what a block of debug code writes") {
    const Designer user;
    user.write("t.sv", R"(module t(input clk, start, go, output y); logic armed = 0; time since;
always @(posedge clk) if (start) begin armed <= 1; since <= $time; end
assign y = !go; endmodule)");
    CHECK_THAT(user.type({"mcdc", "t.sv", "--assume", "armed || !go"}, 2), Diagnoses("[reads-debug-code] 'armed'"));
}

TEST_CASE("each instance gets its own image, though the name is padded") {
    const Designer user;
    user.write("t.sv", R"(module rom #(HIGH = 0) (input a, b, output y); logic m[2];
initial $readmemh({"rom_", HIGH ? "hi" : "low", ".hex"}, m);
assign y = m[a] && b; endmodule
module t(input a, b, output y, z); rom #(0) low(a, b, y); rom #(1) high(a, b, z); endmodule)");
    user.write("rom_low.hex", "0 0");
    user.write("rom_hi.hex", "0 1");
    user.type({"mcdc", "t.sv"});
    CHECK(user.statuses("t.low", "m[a] && b") == "uu");
    CHECK(user.statuses("t.high", "m[a] && b") == "cc");
}

TEST_CASE("an interface's inout has the outside's level wherever it is read, and a wide decision can be left out") {
    const Designer user;
    std::string wide = "v[0]";
    for (int i = 1; i < 70; ++i) wide += " || v[" + std::to_string(i) + "]";
    user.write("t.sv", R"(interface b; wire sda; logic pull; modport m(inout sda, input pull); endinterface
module t(b.m p, input [69:0] v, output y, z);
assign p.sda = p.pull ? 1'b0 : 1'bz; wire level = p.sda; assign y = !level; any u(v, z); endmodule
module any(input [69:0] v, output y); assign y = )" +
                           wide + "; endmodule");
    user.type({"mcdc", "t.sv", "--exclude", "u"});
    CHECK(user.statuses("t", "!level") == "c");
}

}  // namespace hilt::testing
