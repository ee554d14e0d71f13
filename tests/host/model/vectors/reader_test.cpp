// What a file means must not depend on how its lines are split, nor on where it is cut.

#include "host/model/vectors/reader.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "host/model/vectors/value.hpp"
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
        return fmt::format("{}: {}", to_text(error.diagnostic().place), error.diagnostic().message);
    }
}

/// The tests of a file, put together from its parts.
VectorFile in_parts(const fs::path& path, const Interface& interface, std::size_t piece, std::size_t most_rows) {
    VectorReader reader(path, interface, {}, piece);
    std::vector<Test> tests;
    bool has_ended = true;
    for (Rows rows{interface.input_width(), interface.output_width()}; reader.next(rows, most_rows); rows.clear()) {
        REQUIRE(rows.count <= (2 * most_rows) + interface.opening_steps());
        for (const Rows::Part& part : rows.parts) {
            const Test own = rows.test(part.test);
            if (std::exchange(has_ended, part.ends_test)) tests.push_back({own.name});
            REQUIRE((part.test + 1 == tests.size() && part.first_step == tests.back().steps() && part.count > 0));
            REQUIRE((part.first_step == 0 || part.first_step >= interface.opening_steps()));
            std::ranges::copy(own.rows, std::back_inserter(tests.back().rows));
        }
    }
    REQUIRE(has_ended);
    return {tests, reader.warnings()};
}

/// Makes up tests, and spells them in the many ways that people and spreadsheets do.
class Typist {
public:
    explicit Typist(unsigned seed) : random_(seed) {
        text = "A title" + end_ + header();
        // The search for the header reads the first 100 rows at once.
        for (std::size_t number = 0; number < 50; ++number) {
            tests.push_back(
                {std::array{"t", "caf\u00e9 ", "a, \"b\"", "two\nlines"}[below(4)] + std::to_string(number)});
            for (std::size_t rows = 1 + below(8); rows > 0; --rows) add_row();
        }
    }

    std::vector<Test> tests;
    std::string text;

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }

    std::string line(const std::vector<std::string>& cells) {
        std::string all;
        for (const std::string& cell : cells) {
            const bool is_quoted = cell.find_first_of(",;\"\n") != std::string::npos || below(9) == 0;
            all += below(9) == 0 ? " " : "";
            all += is_quoted ? "\"" : "";
            for (const char c : cell) all += c == '"' ? "\"\"" : c == '\n' ? end_ : std::string(1, c);
            all += std::string(is_quoted ? "\"" : "") + (&cell == &cells.back() && below(9) != 0 ? "" : delimiter_);
        }
        return all + end_;
    }

    std::string header() {
        std::string all = "test,requirement,repeat,origin,a,b,c,d,y,z";
        std::ranges::replace(all, ',', *delimiter_);
        return all + end_;
    }

    std::string spell(const Port& port, Masked& whole, bool can_be_empty) {
        const Bits any = Bits::from_words(port.width, std::array{random_(), random_()});
        const Bits small(port.width, below(100));
        const Bits care = Bits::from_words(port.width, std::array{random_(), random_()});
        const std::size_t form = below(can_be_empty ? 12 : 10);
        if (form >= 10) return "";
        const Masked value = form == 0   ? Masked::unchecked(port.width)
                             : form == 1 ? Masked{any & care, care}
                                         : Masked::exactly(form < 6 ? any : small);
        whole.value.assign(port.offset, value.value);
        whole.care.assign(port.offset, value.care);
        return form < 6 ? to_text(value) : std::to_string(small.words()[0]);
    }

    void add_row() {
        Test& test = tests.back();
        Row row{.expected = Masked::unchecked(ports().output_width()),
                .repeat = below(3) == 0 ? 1 + below(500) : 1,
                .requirement = std::array{"", "", "R1", "R1, R2", "R1;\nR3"}[below(5)],
                .origin = static_cast<Origin>(below(3))};
        std::vector<std::string> cells{test.rows.empty() || below(2) == 0 ? test.name : "", row.requirement,
                                       std::to_string(row.repeat),
                                       std::array{"", "model", "Recorded"}[static_cast<std::size_t>(row.origin)]};
        const bool is_first = tests.size() == 1 && test.rows.empty();
        for (const Port& port : ports().inputs) cells.push_back(spell(port, inputs_, !is_first));
        for (const Port& port : ports().outputs) cells.push_back(spell(port, row.expected, true));
        row.inputs = inputs_.value;
        if (!inputs_.care.all()) row.unknown = ~inputs_.care;
        test.rows.push_back(row);
        text += line(cells) + std::array<std::string, 9>{end_, "# a note" + end_, header()}[below(9)];
    }

    std::mt19937_64 random_;
    const char* delimiter_ = std::array{",", ";", "\t", "|"}[below(4)];
    std::string end_ = std::array{"\n", "\r\n", "\r"}[below(3)];
    Masked inputs_ = Masked::unchecked(ports().input_width());
};

/// Text whose only other character than ASCII is an e with an acute accent, in Windows-1252 or in UTF-16.
std::string encoded(const std::string& text, bool is_wide) {
    std::string bytes = is_wide ? "\xff\xfe" : "";
    for (const char c : text) {
        if (c != '\xc3') bytes.append(1, c == '\xa9' ? '\xe9' : c).append(is_wide ? 1 : 0, '\0');
    }
    return bytes;
}

}  // namespace

TEST_CASE("tests read back in any spelling and encoding, wherever the file and its rows are cut") {
    const Workspace workspace;
    for (unsigned seed = 0; seed < 36; ++seed) {
        const Typist typist(seed);
        CAPTURE(seed);
        const std::string& text = typist.text;
        const fs::path file = workspace.write("tests.csv", seed % 3 == 0 ? text : encoded(text, seed % 3 == 1));
        REQUIRE(in_parts(file, ports(), 4 + (seed * 7 % 200), 1 + (seed % 13)).tests == typist.tests);
    }
}

TEST_CASE("a number means what the parser of values says, at every limit of its port") {
    const Workspace workspace;
    for (const std::size_t width : {1U, 2U, 8U, 49U, 63U, 64U, 65U}) {
        for (const bool is_signed : {false, true}) {
            const Interface interface{.inputs = {{"a", width, 0, is_signed}}};
            const std::uint64_t half = std::uint64_t{1} << std::min<std::size_t>(width - 1, 63);
            for (const std::uint64_t number : {half - 1, half, (2 * half) - 1, 2 * half}) {
                for (const char* form : {"{}", "0{}", "0x{:x}", "0x{:017X}", "0x1{:016x}", "{}000"}) {
                    const std::string cell = fmt::format(fmt::runtime(form), number);
                    const auto text_of = [](const auto& read) {
                        try {
                            return to_text(read());
                        } catch (const Error& error) {
                            return error.diagnostic().message;
                        }
                    };
                    const fs::path file = workspace.write("tests.csv", "a\n0\n" + cell + "\n");
                    REQUIRE(text_of([&] { return read_vectors(file, interface).tests[0].rows[1].inputs; }) ==
                            text_of([&] { return vectors::parse_value(cell, interface.inputs[0], {}).value; }));
                }
            }
        }
    }
}

TEST_CASE("a row means the same under an unusual delimiter, at which only the table splits it") {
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
                         " 1 ",
                         "\"1\"",
                         "\t\"t\"",
                         "\"t",
                         R"("t""u")",
                         "t\u00a0",
                         "-",
                         "y",
                         "0b1x",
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
            std::string text = fmt::format(
                "sep=,\ntest,requirement,repeat,a,b,c,d,y,z\nt,R1,1,1,5,6,0x3f0000000000000007,3,4\n{0}\n{0}\n", line);
            CAPTURE(line);
            const std::string quick = outcome(workspace, text);
            std::ranges::replace(text, ',', '!');
            REQUIRE(quick == outcome(workspace, text));
            accepted += quick.starts_with("test,") ? 1 : 0;
        }
    }
    CHECK(accepted > 100);
}

TEST_CASE("a test's first part has its opening, and warnings and errors keep their places") {
    const Interface interface{
        .inputs = {{"rst", 1, 0}, {"a", 8, 1}}, .resets = {{.name = "rst", .is_stated = true}}, .reset_steps = 2};
    std::string text = "rst,test,a\r\n";
    for (int test = 0; test < 70; ++test) {
        for (int row = 0; row <= (test + 1) % 7; ++row)
            text += fmt::format("{:d},  {},{}\r\n", row < 2, row == 0 ? fmt::format("t{}", test) : "",
                                row % 2 == 0 ? std::to_string(test) : "");
    }
    const Workspace workspace;
    const fs::path file = workspace.write("tests.csv", text);
    const fs::path bad = workspace.write("bad.csv", text + "0,,256");
    for (std::size_t size = 1; size < 30; ++size) {
        const VectorFile read = in_parts(file, interface, 3 + size, size);
        CHECK(read.tests == read_vectors(file, interface).tests);
        CHECK(read.warnings.at(0).place == Place{file.string(), 29, 5});
        CHECK(read.warnings.at(0).message.starts_with("the test 't6' and 9 more"));
        CHECK(error_from([&] { in_parts(bad, interface, 3 + size, size); }).diagnostic().place ==
              Place{bad.string(), 282, 4});
    }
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
