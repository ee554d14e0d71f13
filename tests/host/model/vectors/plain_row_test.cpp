// The quick reader of plain rows must never change what a file means, nor the quick writer how it is spelled.

#include <array>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "host/model/vectors/stream.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

const Interface& ports() {
    static const Interface interface{.inputs = {{"a", 1, 0}, {"b", 60, 1}, {"c", 8, 61, true}, {"d", 70, 69}},
                                     .outputs = {{"y", 4, 0}, {"z", 64, 4, true}}};
    return interface;
}

/// The tests as hilt writes them, or the error with its line.
std::string outcome(const Workspace& workspace, const std::string& text) {
    try {
        return write_vectors(read_vectors(workspace.write("tests.csv", text), ports()).tests, ports());
    } catch (const Error& error) {
        return fmt::format("{}: {}", error.diagnostic().place.line, error.diagnostic().message);
    }
}

}  // namespace

TEST_CASE("a row means the same with a space after it, which only the general reader takes") {
    const std::array odd{"2",
                         "15",
                         "16",
                         "127",
                         "128",
                         "007",
                         "0x",
                         "0xF",
                         "0x0f",
                         "0xff",
                         "0x100",
                         "0X1",
                         "x",
                         "-1",
                         "1e3",
                         "t",
                         "u",
                         "'t",
                         "\"t\"",
                         "#",
                         "0,0",
                         "49999999",
                         "999999999999999",
                         "1000000000000000",
                         "0xffffffffffffffff",
                         "0x3fffffffffffffffff",
                         "0x400000000000000000",
                         "0x00000000000000000001"};
    const std::array usual{"", "0", "1", "0x1"};
    const Workspace workspace;
    std::mt19937 random(1);
    std::size_t accepted = 0;
    for (std::size_t column = 0; column < 9; ++column) {
        for (const char* cell : odd) {
            std::string line;
            for (std::size_t i = 0; i < 9; ++i) {
                const char* plain = i < 3 ? std::array{"t", "R1", "2"}[i] : usual[random() % usual.size()];
                line += std::string(i == 0 ? "" : ",") + (i == column ? cell : random() % 4 == 0 ? "" : plain);
            }
            const auto file = [&](const char* end) {
                return fmt::format(
                    "test,requirement,repeat,a,b,c,d,y,z\nt,R1,1,1,5,6,0x3f0000000000000007,3,4\n{0}{1}{0}{1}", line,
                    end);
            };
            CAPTURE(line);
            const std::string quick = outcome(workspace, file("\n"));
            REQUIRE(quick == outcome(workspace, file(" \n")));
            accepted += quick.starts_with("test,") ? 1 : 0;
        }
    }
    CHECK(accepted > 100);
}

TEST_CASE("the parts of a streamed file make up its tests, wherever it is cut") {
    const Interface interface{
        .inputs = {{"rst", 1, 0}, {"a", 8, 1}}, .resets = {{.name = "rst", .is_stated = true}}, .reset_steps = 2};
    std::string text = "test,rst,a\r\n";
    for (int test = 0; test < 30; ++test) {
        for (int row = 0; row <= test % 7; ++row)
            text += fmt::format("{},{:d},{}\r\n", row == 0 ? fmt::format("t{}", test) : "", row < 2,
                                row % 2 == 0 ? std::to_string(test) : "");
    }
    const Workspace workspace;
    const fs::path file = workspace.write("tests.csv", text);
    const VectorFile whole = read_vectors(file, interface);
    REQUIRE(can_stream(file));
    for (std::size_t bytes = 1; bytes < 60; ++bytes) {
        std::vector<Test> tests;
        const auto warnings = stream_vectors(file, interface, bytes, [&](const Excerpt& part) {
            for (const Test& test : part.tests) {
                const bool continues = &test == part.tests.data() && part.first_step != 0;
                if (continues) CHECK((part.first_step == tests.back().steps() && part.first_step >= 2));
                if (!continues) tests.push_back({test.name});
                std::ranges::copy(test.rows, std::back_inserter(tests.back().rows));
            }
            CHECK(tests.size() == part.first_test + part.tests.size());
            return true;
        });
        CHECK(tests == whole.tests);
        CHECK(to_text(warnings.at(0), "") == to_text(whole.warnings.at(0), ""));
    }
    std::string singles = "test,rst,a\n";
    for (int test = 0; test < 40; ++test) singles += fmt::format("t{},1,0\n", test);
    std::size_t parts = 0;
    stream_vectors(workspace.write("short.csv", singles), interface, 8, [&](const Excerpt&) { return ++parts > 0; });
    CHECK(parts > 10);
    const fs::path bad = workspace.write("bad.csv", text + ",0,256");
    const auto stream = [&] { stream_vectors(bad, interface, 50, [](const Excerpt&) { return true; }); };
    CHECK(error_from(stream).diagnostic().place ==
          error_from([&] { read_vectors(bad, interface); }).diagnostic().place);
    CHECK_FALSE(can_stream(workspace.write("quoted.csv", text + "\"a\nb\",1,1\n")));
}

TEST_CASE("each cell is written as its value is spelled elsewhere") {
    std::mt19937_64 random(1);
    const auto bits = [&](std::size_t width) {
        return Bits::from_words(width, std::array{random(), random(), random()});
    };
    for (int i = 0; i < 30; ++i) {
        const Bits care = i % 3 == 0 ? Bits::ones(68) : i % 3 == 1 ? Bits(68, 15) : bits(68);
        const Row row{bits(139), {bits(68) & care, care}, random()};
        std::string line = fmt::format("\nt,,{}", row.repeat);
        for (const Port& port : ports().inputs) line += ',' + to_text(row.inputs.slice(port.offset, port.width));
        for (const Port& port : ports().outputs) line += ',' + to_text(row.expected.slice(port.offset, port.width));
        CHECK(write_vectors(std::vector<Test>{{"t", {row}}}, ports()).ends_with(line + ",\n"));
    }
}

}  // namespace hilt::testing
