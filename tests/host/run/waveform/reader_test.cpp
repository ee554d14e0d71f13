#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "host/run/waveform/vcd_reader.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::measure {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string scope(const std::string& name, const std::string& inside) {
    return "$scope module " + name + " $end\n" + inside + "$upscope $end\n";
}

const std::string ports = "$var wire 1 ! a $end\n$var wire 1 \" b $end\n$var wire 3 # d [2:0] $end\n";
const std::string other_ports = "$var wire 1 A a $end\n$var wire 1 B b $end\n$var wire 3 C d [2:0] $end\n";
const std::string end = "$enddefinitions $end\n";
const std::string header = scope("tb", scope("dut", ports)) + end;

struct Read {
    std::string scope;
    std::string
        instants;  ///< Each as `time:dddba`, with a `~` before it if it follows a gap, and a `.` after the last time's.
    std::optional<Place> truncation;
};

Read read(const std::string& text, const std::string& wanted = "") {
    const testing::Workspace folder;
    const Sought sought{"unit", {{"a", 1, 0}, {"b", 1, 1}, {"d", 3, 2}, {"state", 1, 5, false}}, 1, wanted};
    VcdReader reader({folder.write("w.vcd", text), "w.vcd", sought});
    Read result{reader.header().scope};
    while (const Instant* instant = reader.next()) {
        result.instants += (instant->after_gap ? "~" : "") + time_text(instant->time, "").substr(1) + ":";
        for (std::size_t i = 5; i-- > 0;) {
            const std::optional<bool> bit = bit_of(instant->values, i);
            result.instants += !bit ? 'x' : *bit ? '1' : '0';
        }
        result.instants += instant->is_last ? '.' : ' ';
    }
    result.truncation = reader.truncation();
    return result;
}

std::string error_in(const std::string& text, const std::string& wanted = "") {
    const Error error = testing::error_from([&] { read(text, wanted); });
    CHECK(error.status() == ExitStatus::bad_input);
    return error.what();
}

}  // namespace

TEST_CASE("short vectors are extended as the standard says, and the last change of a time stands") {
    CHECK(read(header + "#0\n1! 0\" b1 #\n#1\nbx1 #\n#2\nbz #\n0! 1!\n#2\nZ\"\n#3 b10 # r1.5 % $comment 0! $end #4\n")
              .instants == "0:00101 1:xx101 2:xxxx1 3:010x1 ");
}

TEST_CASE("a port may be dumped bit by bit or in parts, and ports may share a code") {
    const std::string aliased = "$var wire 1 ! a $end $var wire 1 ! b $end ";
    const std::string changes = end + "#0 1! 1x 0y 0z b00 p #1 0! 1z b10 p #2\n";
    for (const char* pieces : {"$var wire 1 z d [2] $end $var wire 1 x d [0] $end $var wire 1 y d [1] $end ",
                               "$var wire 1 x \\d[0] $end $var wire 1 y d[1] $end $var wire 1 z d(2) $end ",
                               "$var wire 2 p d[2:1] $end $var wire 1 x d [0] $end "}) {
        CAPTURE(pieces);
        CHECK(read(scope("dut", aliased + pieces).append(changes)).instants == "0:00111 1:10100 ");
    }
}

TEST_CASE("a port may be dumped both whole and in pieces") {
    const std::string pieces = R"($var wire 1 x \d[0] $end $var wire 1 y \d[1] $end $var wire 1 z \d[2] $end )";
    const std::string changes = end + "#0 b110 # 0x 1y 1z #1\n";
    CHECK(read(scope("dut", ports + pieces) + changes).instants == "0:110xx ");
    CHECK(read(scope("dut", pieces + ports + "$var wire 3 # d $end ") + changes).instants == "0:110xx ");
    CHECK_THAT(error_in(scope("dut", ports + "$var wire 3 % d [5:3] $end ") + end), ContainsSubstring("6 bits there"));
}

TEST_CASE("names in lower case stand for the design's, unless the scope has capitals") {
    const testing::Workspace folder;
    const auto scope_in = [&](const std::string& text, const std::string& wanted = "") {
        const Sought sought{"Unit", {{"Clk"}, {"D", 3, 1}}, 1, wanted};
        return VcdReader({folder.write("w.vcd", text + end), "w.vcd", sought}).header().scope;
    };
    const std::string lower = "$var reg 1 ! clk $end $var reg 3 # d[2:0] $end ";
    CHECK(scope_in(scope("tb", scope("uut", lower))) == "tb.uut");
    CHECK(scope_in(scope("tb", scope("uut", lower)), "TB.UUT") == "tb.uut");
    CHECK(scope_in(scope("tb", scope("one", lower) + scope("two", "$var reg 1 A Clk $end $var reg 3 B D $end "))) ==
          "tb.two");
    CHECK_THROWS_WITH(scope_in(scope("dut", lower + "$var reg 1 % Other $end ")),
                      testing::Diagnoses("[ports-not-dumped]"));
}

TEST_CASE("times and values are read as Migen, PyMTL and simulators of VHDL write them") {
    CHECK(read(ports + "$dumpvars $end #0 H! l\" bHLU # #2.5 0 ! #2.50 b0b11 # #5.0 bh # #5.25 1\"\n").instants ==
          "0:10x01 2.5:01100 5:00100 5.25:00110.");
}

TEST_CASE("the bits of a port with a rising range keep their order") {
    const testing::Workspace folder;
    const std::string text = scope("dut", "$var wire 1 x d [0] $end $var wire 1 y d [1] $end ") + end + "#0 1x 0y #1\n";
    VcdReader reader({folder.write("w.vcd", text), "w.vcd", {"unit", {{.name = "d", .width = 2, .ascends = true}}}});
    CHECK(reader.next()->values.front() == Ternary{0b10});
}

TEST_CASE("values of any width and place read back, wherever the buffer ends") {
    const testing::Workspace folder;
    std::mt19937 random(7);
    Sought sought{"unit"};
    std::string declarations;
    for (std::size_t offset = 0; const std::size_t width : {1U, 62U, 3U, 64U, 200U, 7U}) {
        const std::string name = "s" + std::string(width % 11, '_') + std::to_string(width);
        declarations += fmt::format("$var wire {0} {1} {1} $end\n", width, name);
        sought.signals.push_back({name, width, offset});
        sought.words = words_for(offset += width);
    }
    std::string text = scope("dut", declarations) + end;
    std::vector<std::string> wanted;
    while (text.size() < 600'000) {
        text += fmt::format("#{}\n", wanted.size());
        std::string& all = wanted.emplace_back();
        for (const Signal& signal : sought.signals) {
            std::string digits(1 + (random() % signal.width), ' ');
            for (char& digit : digits) digit = "0101x"[random() % 5];
            text += fmt::format("b{}{}{}\n", digits, std::string(1 + (random() % 200), ' '), signal.name);
            all.insert(0, std::string(signal.width - digits.size(), digits.front() == 'x' ? 'x' : '0') + digits);
        }
    }
    VcdReader reader({folder.write("w.vcd", text + "#999999\n"), "w.vcd", sought});
    for (const std::string& digits : wanted) {
        const Instant* instant = reader.next();
        REQUIRE(instant != nullptr);
        REQUIRE(to_text(slice_of(instant->values, 0, digits.size())) == "0b" + digits);
    }
    CHECK(reader.next() == nullptr);
}

TEST_CASE("the design's scope is inferred only where the waveform tells") {
    const std::string state = "$var reg 1 S state $end\n";
    CHECK(read(scope("TOP", scope("tb", other_ports + scope("dut", ports))) + end).scope == "tb.dut");
    CHECK(read(scope("unit", other_ports + scope("inner", ports)) + end, "unit").scope == "unit");
    CHECK(read(scope("tb", scope("dut", ports + state) + scope("model", other_ports)) + end).scope == "tb.dut");
    CHECK_THAT(error_in(scope("unit", other_ports + scope("inner", ports)) + end),
               ContainsSubstring("unit, unit.inner"));

    const std::string two = scope("tb", scope("one", ports) + scope("two", other_ports)) + end + "#0 1! 0A #1\n";
    CHECK_THAT(error_in(two), testing::Diagnoses("[ambiguous-scope] --scope | tb.one, tb.two"));
    CHECK(read(two, "tb.two").instants == "0:xxxx0 ");
    CHECK_THAT(error_in(two, "tb.three"), testing::Diagnoses("[unknown-scope] 'tb.three'"));
    CHECK_THAT(
        error_in(scope("dut", "$var wire 1 ! a $end $var wire 8 # d $end ") + end),
        testing::Diagnoses("[ports-not-dumped] 'b' is missing") && ContainsSubstring("'d' has 8 bits there and 3"));
}

TEST_CASE("a file that is cut anywhere gives no values that the whole file lacks, but for those marked last") {
    const std::string text = header + "#0\n$dumpvars\n0!\n1\"\nb101 #\n$end\n#10\nb110 #\n1!\n#205\n0\"\n#300\n";
    const Read whole = read(text);
    REQUIRE(!whole.truncation);
    for (std::size_t size = 0; size < text.size(); ++size) {
        const std::string cut = text.substr(0, size);
        CAPTURE(cut);
        if (size < header.size()) {
            CHECK_THAT(error_in(cut), testing::Diagnoses("[truncated-waveform]"));
            continue;
        }
        const Read part = read(cut);
        CHECK(whole.instants.starts_with(part.instants.substr(0, part.instants.rfind(' ') + 1)));
        CHECK(!(part.truncation && part.instants.ends_with('.')));
        if (!cut.ends_with('\n')) CHECK(part.truncation);
    }
}

TEST_CASE("what was not dumped is a gap") {
    CHECK(read(header + "#5 0! #6 $dumpoff x! $end #7 #8 $dumpon 1! $end #9 #10\n").instants ==
          "~5:xxxx0 ~8:xxxx1 9:xxxx1 ");
}

TEST_CASE("a damaged file is refused with its line") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({{"#5\n#4\n", "earlier"},
                                                                           {"#0\n#1e3\n", "not a time"},
                                                                           {"#0\n#1.5e3\n", "not a time"},
                                                                           {"#1.5\n#1.25\n", "earlier"},
                                                                           {"#0\nb1021 #\n", "no value for 3 bits"},
                                                                           {"#0\nb12 #\n", "not binary"},
                                                                           {"#0\nError: disk\n", "not a change"}}));
    CHECK_THAT(error_in(header + text), ContainsSubstring("w.vcd:10") && ContainsSubstring(message));
}

TEST_CASE("files of other kinds are refused") {
    CHECK_THAT(error_in("\x1f\x8b\x08 packed"), testing::Diagnoses("[not-a-vcd-file] unpack"));
    CHECK_THAT(error_in("module tb;\n"), testing::Diagnoses("[not-a-vcd-file] 'module'"));
}

TEST_CASE("times are shown with their unit") {
    CHECK(time_text({125000}, "1ps") == "125 ns");
    CHECK(time_text({1255}, "100ps") == "125500 ps");
    CHECK(time_text({100}, "10us") == "1 ms");
    CHECK(time_text({0}, "10ns") == "0 ns");
    CHECK(time_text({7}, "") == "#7");
}

}  // namespace hilt::measure
