// Random designs with several clocks that run freely, in Icarus. No waveform may mismatch, and no evaluation may be
// credited more often than Icarus has printed it. HILT_SEEDS=FIRST,COUNT tries other designs than the usual few.

#include <bit>
#include <cstdlib>
#include <map>
#include <sstream>

#include "host/engine/graph/random.hpp"
#include "host/frontend/load.hpp"
#include "host/run/waveform/waveform_source.hpp"
#include "tests/host/run/waveform/bench.hpp"

namespace hilt::testing {
namespace {

/// By line, and by the values of its two conditions.
using Counts = std::map<std::pair<std::size_t, std::string>, std::uint64_t>;

class FreeRunning {
public:
    explicit FreeRunning(std::uint64_t seed) : random_(seed), is_wild_(seed % 2 != 0), clocks_(2 + random_.below(2)) {}

    /// Each register has a line of its own.
    std::string design() {
        std::string text = fmt::format("module free(input c0, c1, {}rst, input [3:0] in, output [{}:0] out);\n",
                                       clocks_ == 3 ? "c2, " : "", registers - 1);
        const bool has_values = random_.one_in(2);
        for (std::size_t i = 0; i < registers; ++i)
            text += fmt::format("reg r{0}{1}; assign out[{0}] = r{0};\n", i, has_values ? " = 0" : "");
        for (std::size_t i = 0; i < registers; ++i) text += process(i) + "\n";
        return text + "endmodule\n";
    }

    /// Clocks have their edges at even times. Inputs change at odd ones, or with `<=` on an edge.
    std::string testbench() {
        std::string text =
            "module tb;\nreg c0, c1, c2, rst; reg [3:0] in = 0; integer seed = 1; free dut(.*, .out());\n";
        for (std::size_t i = 0; i < clocks_; ++i) {
            text += fmt::format("initial begin #{1} c{0} = {2}; forever #{3} c{0} = !c{0}; end\n", i,
                                random_.one_in(6) ? 2 * random_.below(5) : 0, random_.one_in(4) ? 1 : 0,
                                2 * (2 + random_.below(9)));
        }
        if (!is_wild_ && random_.one_in(2)) {
            text += "always @(posedge c0) in[1:0] <= $random(seed);\nalways @(posedge c1) in[3:2] <= $random(seed);\n";
        } else {
            text += "initial #1 forever #(2 + 2 * ($random(seed) & 7)) in = $random(seed);\n";
        }
        return text + R"(initial begin
    $dumpfile("tb.vcd");
    $dumpvars(0, dut);
    #0 rst = 1;
    #131 rst = 0;
    repeat (8) begin #(60 + 2 * ($random(seed) & 63)) rst = 1; #($random(seed) & 1 ? 2 : 90) rst = 0; end
    #100 $finish;
end
endmodule
)";
    }

private:
    static constexpr std::size_t registers = 7;

    std::string input() { return fmt::format("in[{}]", random_.below(4)); }
    std::string operand() {
        const char* const sign = random_.one_in(2) ? "!" : "";
        return sign + (random_.one_in(2) ? input() : fmt::format("r{}", random_.below(registers)));
    }

    std::string process(std::size_t i) {
        const std::string clock = fmt::format("c{}", i < clocks_ ? i : random_.below(clocks_));
        std::string logic;
        std::string event = "posedge " + clock;
        switch (i < clocks_ ? 0 : random_.below(is_wild_ ? 8 : 3)) {
            case 2:
                logic = fmt::format("reg l{0}; always @* if (!{1}) l{0} = {2}; wire g{0} = {1} & l{0}; ", i, clock,
                                    input());
                event = fmt::format("posedge g{}", i);
                break;
            case 3:
                event = "negedge " + clock;
                break;
            case 4:
                event = fmt::format("posedge r{}", random_.below(i));
                break;
            case 5:
                logic = fmt::format("wire g{} = {} & {}; ", i, clock, input());
                event = fmt::format("posedge g{}", i);
                break;
            case 6:
                return fmt::format("always @* if ({}) r{} = {};", clock, i, input());
            default:
                break;
        }
        const bool is_asynchronous = !event.ends_with(clock) || random_.one_in(2);
        const std::string left = input();
        const std::string right = fmt::format("r{}", random_.below(registers));
        const std::string value = operand();
        return fmt::format(R"({0}always @({1}{2}) if (rst) r{3} <= 0; else begin )"
                           R"($display("saw %0d %b%b", `__LINE__, {4}, {5}); )"
                           "if ({4} || {5}) r{3} <= r{3} ^ {6}; end",
                           logic, event, is_asynchronous ? " or posedge rst" : "", i, left, right, value);
    }

    Random random_;
    bool is_wild_;
    std::size_t clocks_;
};

Counts printed_in(const std::string& output) {
    Counts counts;
    std::istringstream lines(output);
    std::string word;
    for (std::pair<std::size_t, std::string> key; lines >> word;) {
        if (word == "saw" && lines >> key.first >> key.second) ++counts[key];
    }
    return counts;
}

struct Tally {
    Counts credited;
    std::uint64_t compared = 0;  ///< Bits of outputs.
    std::uint64_t recorded = 0;

    /// What the pipeline does with a block, with the netlist in the place of a simulator.
    void take(const Design& design, const Predictor& predictor, const PlayedBlock& played) {
        for (const std::uint64_t word : played.block.care) compared += static_cast<std::uint64_t>(std::popcount(word));
        for (std::size_t at = 0; at < played.block.steps; ++at) {
            const std::size_t first = at * predictor.layout().words;
            for (const Predictor::Field& field : predictor.fields()) {
                const auto [enabled, outcome, conditions] =
                    field.read(&played.predicted.records[first], &played.predicted.unknown_records[first]);
                if (field.conditions != 2 || enabled != true || !outcome || !conditions.care.all()) continue;
                const Point& point = design.table.points[field.point];
                if (point.text.find("||") == std::string::npos) continue;
                if (played.is_in_doubt(at) && played.confirm(at, {field.point, conditions.value, *outcome},
                                                             Known::everything) != Known::everything)
                    continue;
                ++credited[{point.place.line, fmt::format("{:d}{:d}", conditions.value[0], conditions.value[1])}];
            }
        }
    }
};

Tally replay(const Design& design, measure::Waveform& waveform) {
    const measure::InstantLogic logic(design);
    waveform.recording.sought = logic.sought;
    measure::WaveformSource source(logic, {&waveform, 1}, "", 1);
    Predictor predictor(design, true);
    Tally tally;
    for (;;) {
        const auto rows = std::make_shared<Rows>(Rows{design.interface.input_width(), design.interface.output_width()});
        if (!source.next(*rows, 100)) break;
        PlayedBlock played;
        for (Cutter cutter(rows, 64); cutter.next(played.block);) {
            predictor.predict(played.block, played.predicted);
            source.review(played);
            tally.take(design, predictor, played);
        }
    }
    tally.recorded = (waveform.replayed.steps - waveform.replayed.added_steps) * design.interface.output_width();
    return tally;
}

}  // namespace

TEST_CASE("waveforms of random designs with free-running clocks replay as Icarus ran them", "[slow]") {
    const char* const given = std::getenv("HILT_SEEDS");
    const std::string seeds = given != nullptr ? given : "0,16";
    const std::uint64_t first = std::stoull(seeds);
    const std::uint64_t count = std::stoull(seeds.substr(seeds.find(',') + 1));
    Tally all;
    std::uint64_t credits = 0;
    std::uint64_t prints = 0;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        const Bench user;
        FreeRunning random(seed);
        const std::string source = random.design();
        const std::string testbench = random.testbench();
        CAPTURE(seed, source, testbench);
        DesignOptions options{.files = {user.write("free.sv", source)}};
        if (seed % 3 == 0) options.resets_high = {"rst"};
        user.write("tb.sv", testbench);
        Counts printed = printed_in(user.icarus("free.sv"));
        measure::Waveform waveform{"tb", {user.path() / "tb.vcd", "tb.vcd"}};
        const Tally tally = replay(load_design(options), waveform);
        CAPTURE(waveform.replayed.failure_time.whole);
        CHECK(waveform.replayed.outputs.mismatch_count == 0);
        for (const auto& [key, times] : tally.credited) {
            CAPTURE(key.first, key.second);
            CHECK(times <= printed[key]);
            credits += times;
        }
        for (const auto& [key, times] : printed) prints += times;
        all.compared += tally.compared;
        all.recorded += tally.recorded;
    }
    fmt::print("{} designs: {} of {} output bits compared, {} of {} evaluations credited\n", count, all.compared,
               all.recorded, credits, prints);
    // A replay that knew nothing would pass too.
    CHECK(all.compared > all.recorded / 2);
    CHECK(credits > prints / 2);
}

}  // namespace hilt::testing
