#include "host/model/vectors/vector_file.hpp"

#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::error_from;
using testing::Workspace;

Interface lock() {
    return {.top = "lock",
            .inputs = {{"rst", 1, 0}, {"valid", 1, 1}, {"key", 32, 2}},
            .outputs = {{"open", 1, 0}, {"count", 4, 1}},
            .clocks = {{"clk"}},
            .resets = {{.name = "rst", .is_stated = true}}};
}

VectorFile read(std::string_view text, const Interface& interface = lock()) {
    const Workspace work;
    return read_vectors(work.write("v.csv", text), interface);
}

Bits random_bits(std::size_t width, std::mt19937& random) {
    Bits bits(width);
    for (std::size_t i = 0; i < width; ++i) bits.set(i, random() % 2 == 0);
    return bits;
}

TEST_CASE("a version 1 file reads, and is written again with an empty origin in each row") {
    const fs::path sample = testing::source_folder() / "tests/host/model/vectors/samples/version_1.csv";
    const VectorFile file = read_vectors(sample, lock());
    REQUIRE(file.tests.size() == 2);
    CHECK(file.warnings.empty());
    CHECK(file.tests[0].steps() == 7);
    CHECK(file.tests[0].rows[1] ==
          Row{Bits(34, (0xc0de2468ULL << 2U) | 2U), {Bits(5, 0b10000), Bits(5, 0b10101)}, 1, "REQ-1, \"unlock\""});
    CHECK(file.tests[1].name == "=second");
    std::string text;
    for (const char c : read_file(sample)) text += c == '\n' ? ",\n" : std::string(1, c);
    CHECK(write_vectors(file.tests, lock()) == text.insert(text.find('\n'), "origin"));
}

TEST_CASE("files as spreadsheets save them read like clean ones") {
    const std::string text = GENERATE(
        "\xef\xbb\xbftest,rst,valid,key,open\r\na,1,0,5,x\r\na,0,1,5,1\r\n",
        "test;rst;valid;key;open\na;1,0;0;5,00;-\na;0;1;5;1",
        "test\trst\tvalid\tkey\topen\na\t1\t0\t5\t\n\t0\t1\t\t1\n",
        "sep=:\ntest:rst:valid:key:open\na:1:0:5:x\na:0:1:5:1\n",
        "Lock tests, rev. 3;;;;\nTest;;;;\n;;;;\nTEST;Rst;VALID;Key;OPEN;;\na;TRUE;false;5;X;;\n;;;;\na;0;1;5;1;;\n",
        " open , \"key\" ,test,port.rst,valid\n,5, a ,1,0\n# a note\n1,5,\"a\",0,1\n",
        ",test,rst,valid,key,open\n,a,1,0,5,x\n,test,rst,valid,key,open\n,a,0,1,5,1\n");
    CAPTURE(text);
    const std::vector<Test> clean{
        {"a", {{Bits(34, 0b10101), Masked::unchecked(5)}, {Bits(34, 0b10110), {Bits(5, 1), Bits(5, 1)}}}}};
    const VectorFile file = read(text);
    CHECK(file.tests == clean);
    CHECK(file.warnings.empty());
}

TEST_CASE("a bad file is refused with its place and a next step") {
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"", "v.csv:1:1: error: this file is empty"},
        {"a,1,0,5\n", "hint: start the file with the row test,requirement,repeat,rst,valid,key,open,count"},
        {"test,rst,valid,key\n", "[no-tests] :1:1: error"},
        {"test,rst,vaild,key\n", "[unknown-column] :1:10: error | 'vaild' | 'lock' | 'valid'"},
        {"test,CLK,rst,valid,key\n", "[clock-column] :1:6: error | 'CLK'"},
        {"test,clocks,rst,valid,key\na,-,1,0,0\n", "[step-without-tick] :2:3: error | 'clk'"},
        {"test,rst\na,1\n", "[missing-column] 'valid' | 'key'"},
        {"test,rst,valid,key,KEY\n", "[duplicate] :1:20: error | 'KEY'"},
        {"test,rst,valid,key\na,1,2,0\n", ":2:5: error: '2' in column 'valid' does not fit in 1 bit"},
        {"test,rst,valid,key\na,1,-,0\n", "[dash-as-input] :2:5: error | 'valid' | '-'"},
        {"test,rst,valid,key,origin\na,1,0,0,me\n", "[unknown-origin] :2:9: error | 'me'"},
        {"a,1,x,0\ntest,rst,valid,key\na,0,0,0\n", "[step-above-header] :1:1: error"},
        {"test,rst,valid,key\na,1,,0\n", "[no-first-value] :2:5: error | 'valid'"},
        {"test,rst,valid,key\n,1,0,0\n", "[unnamed-test] :2:1: error"},
        {"test,rst,valid,key\na,1,0,1,234\n", "[cell-without-heading] :2:9: error | '234'"},
        {"test,rst,valid,key\na,1,0,0\nb,1,0,0\na,0,0,0\n", "[test-comes-back] :4:1: error | 'a' | line 2"},
        {"test,rst,valid,key\n\"a,1,0,0\n", ":2:1: error: this quote is not closed"},
        {"test,rst,valid,key\n\"a,1,0,0\n\"b\",1,0,0\n", ":2:1: error: this quote is not closed"},
        {"test,rst,valid,key\na,1,0,0\nSaved on Monday\n", ":3:1: error: 'Saved on Monday' opens a test"},
        {"a,1,0,0\ntest,rst,valid,key\na,0,0,0\n", "[step-above-header] :1:1: error"},
        {"repeat,rst,valid,key\n0,1,0,0\n", "[bad-repeat] '0'"},
        {"repeat,rst,valid,key\n-1,1,0,0\n", "[bad-repeat] '-1'"},
        {"repeat,rst,valid,key\n18446744073709551617,1,0,0\n", "[too-many-steps] 50000000 steps"},
        {"repeat,rst,valid,key\n50000000,1,0,0\n1,0,0,0\n", "[too-many-steps] :3:1: error"},
    }));
    const Error error = error_from([&] { read(text); });
    CHECK_THAT(error.what(), testing::Diagnoses(expected));
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_FALSE(error.diagnostic().hint.empty());
}

TEST_CASE("ports that differ only in letter case stay distinct") {
    const Interface interface{.top = "m", .inputs = {{"ab", 1, 0}, {"AB", 1, 1}}};
    CHECK(read("AB,ab\n1,0\n", interface).tests[0].rows[0].inputs == Bits(2, 2));
    CHECK_THAT(error_from([&] { read("Ab,ab\n1,0\n", interface); }).what(), ContainsSubstring("'ab' or 'AB'"));
}

TEST_CASE("what may not be meant is warned about") {
    const auto only_warning = [](const VectorFile& file) {
        REQUIRE(file.warnings.size() == 1);
        return to_text(file.warnings.front(), "warning");
    };
    CHECK_THAT(only_warning(read("test,rst,valid,key\na,1,0,0\nb,0,0,0\nc,0,0,0\n")),
               ContainsSubstring(":3:1: warning: the test 'b' and 1 more do not open with reset"));
    CHECK_THAT(only_warning(read("test,rst,valid,key,open\na,1,0,0\n")), ContainsSubstring("4 of 5 cells"));
    CHECK_THAT(only_warning(read("test,rst,valid,key\na b,1,0,0\na\u00a0b,0,0,0\nA b,1,0,0\n")),
               ContainsSubstring(":4:1: warning: 'A b' opens a new test"));
    const Interface interface{.top = "m", .inputs = {{"a"}}, .outputs = {{"repeat"}}};
    CHECK_THAT(only_warning(read("a,repeat\n0,1\n", interface)), ContainsSubstring("port.repeat"));
}

TEST_CASE("names that a spreadsheet would calculate are written as text") {
    const Interface interface{.top = "m", .inputs = {{"=a", 1, 0}, {"Test", 1, 1}}};
    const std::vector<Test> tests{{"=1+1", {{Bits(2), Masked::unchecked(0), 1, "@x,y"}}}};
    CHECK(write_vectors(tests, interface) ==
          "test,requirement,repeat,port.=a,port.Test,origin\n'=1+1,\"'@x,y\",1,0,0,\n");
}

TEST_CASE("an unknown input holds until the next value, whole or in part") {
    const Interface interface{.top = "m", .inputs = {{"a", 1, 0}, {"b", 8, 1}}};
    const VectorFile file = read("a,b\nx,0xx5\n1,\n,0b1x\n0,3\n,\n1,\n", interface);
    CHECK(write_vectors(file.tests, interface) ==
          "test,requirement,repeat,a,b,origin\n"
          "t0,,1,x,0bxxxx0101,\nt0,,1,1,0bxxxx0101,\nt0,,1,1,0b0000001x,\nt0,,1,0,0x03,\nt0,,1,1,0x03,\n");
    CHECK(file.tests[0].rows[3].unknown.width() == 0);
}

TEST_CASE("an empty origin is a person's, whatever the row above has") {
    const Interface interface{.top = "m", .inputs = {{"a"}}};
    const VectorFile file = read("Origin,a\nRecorded,0\nrecorded,1\n,1\nmodel,0\n", interface);
    std::vector<Origin> origins;
    for (const Row& row : file.tests[0].rows) origins.push_back(row.origin);
    CHECK(origins == std::vector{Origin::recorded, Origin::recorded, Origin::person, Origin::model});
}

TEST_CASE("a port named origin keeps the bare heading unless it has another") {
    const Interface interface{.top = "m", .inputs = {{"a"}}, .outputs = {{"origin"}}};
    const VectorFile bare = read("a,origin\n0,1\n", interface);
    CHECK_FALSE(bare.has_origins);
    CHECK(write_vectors(bare.tests, interface) == "test,requirement,repeat,a,port.origin,origin\nt0,,1,0,1,\n");
    const Row both = read("a,origin,port.origin\n0,recorded,1\n", interface).tests[0].rows[0];
    CHECK(both.origin == Origin::recorded);
    CHECK(both.expected == Masked::exactly(Bits(1, 1)));
}

TEST_CASE("random tests of random interfaces read back the same") {
    const Workspace work;
    for (unsigned seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const auto text = [&] {
            const std::vector<std::string> parts{"a", "=", "'", "\"", ",", ";", "-", "#", "é", "b\nc", "d e", "test"};
            std::string result;
            for (auto n = random() % 4; n > 0; --n) result += parts[random() % parts.size()];
            return result;
        };
        std::vector<std::string> names{"a",   "A",   "test", "REPEAT", "clocks", "port.a", "=b",
                                       "c,d", "\"e", "x",    "#f",     "origin", "Origin"};
        std::ranges::shuffle(names, random);
        names.resize(random() % names.size());
        Interface interface{.top = "m"};
        for (const std::string& name : names) {
            const bool is_input = random() % 2 == 0;
            const Port port{name, random() % 2 == 0 ? 1 : 1 + (random() % 200),
                            is_input ? interface.input_width() : interface.output_width(), random() % 2 == 0};
            (is_input ? interface.inputs : interface.outputs).push_back(port);
        }
        std::vector<Test> tests;
        for (auto t = 1 + (random() % 3); t > 0; --t) {
            Test& test = tests.emplace_back(Test{.name = text() + std::to_string(t)});
            for (auto r = 1 + (random() % 4); r > 0; --r) {
                const std::size_t width = interface.output_width();
                const Bits care = random() % 2 == 0 ? Bits::ones(width) : random_bits(width, random);
                test.rows.push_back({random_bits(interface.input_width(), random),
                                     {random_bits(width, random) & care, care},
                                     1 + (random() % 1000),
                                     text(),
                                     static_cast<Origin>(random() % 3)});
                Row& row = test.rows.back();
                const Bits unknown = random_bits(row.inputs.width(), random);
                if (!unknown.any() || random() % 3 != 0) continue;
                row.inputs = row.inputs & ~unknown;
                row.unknown = unknown;
            }
        }
        REQUIRE(read_vectors(work.write("v.csv", write_vectors(tests, interface)), interface).tests == tests);
    }
}

}  // namespace
}  // namespace hilt
