// Each limit of docs/reference/limits.md that a reader sets: what is at it is read, and what is past it is refused.

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "hil/link/framing.hpp"
#include "host/evidence/review/requirement_file.hpp"
#include "host/frontend/automata/readers.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "host/run/waveform/vcd_reader.hpp"
#include "tests/fuzz/test_metamodel.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Reader = std::function<void(const std::string&)>;

constexpr std::size_t mebibyte = 1 << 20;

std::string times(std::size_t count, std::string_view text) {
    std::string all;
    for (std::size_t i = 0; i < count; ++i) all += text;
    return all;
}

/// `pattern` for each number below `count`, which is `{0}` in it. `{1}` is the next one.
std::string numbered(std::size_t count, std::string_view pattern) {
    std::string all;
    for (std::size_t i = 0; i < count; ++i) all += fmt::format(fmt::runtime(pattern), i, i + 1);
    return all;
}

void check_refused(const Reader& read, const std::string& text, const std::string& message) {
    CAPTURE(message);
    const Error error = error_from([&] { read(text); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.what(), Diagnoses(message));
}

void check_limit(const Reader& read, std::size_t limit, const std::function<std::string(std::size_t)>& text,
                 const std::string& message) {
    CAPTURE(message);
    CHECK_NOTHROW(read(text(limit)));
    check_refused(read, text(limit + 1), message);
}

TEST_CASE("a file of over 4 GiB is refused unread") {
    const Workspace work;
    const fs::path file = work.write("hole", "");
    fs::resize_file(file, (std::uintmax_t{4} << 30U) + 1);
    check_refused([](const std::string& name) { read_file(name); }, file, "[too-large] 4 GiB");
}

TEST_CASE("the limits of vector and requirements files") {
    const Workspace work;
    const Interface interface{.top = "top", .inputs = {{"a", 8}}};
    const Reader read = [&](const std::string& text) { read_vectors(work.write("v.csv", text), interface); };
    check_limit(
        read, 4 * mebibyte, [](auto n) { return "a\n1\n#" + std::string(n - 1, 'x') + "\n2\n"; },
        "[line-too-long] v.csv:3: error | 4 MiB");
    check_limit(read, 50'000'000, [](auto n) { return fmt::format("repeat,a\n{},1\n1,2\n", n - 1); }, "50000000 steps");
    check_refused(read, "repeat,a\n18446744073709551617,1\n", "50000000 steps");
    check_refused(read, "a\n" + std::string(mebibyte, '9') + "\n", "does not fit in 8 bits");
    check_refused(read, "a\n18446744073709551615'h100\n", "does not fit in 8 bits");
    CHECK_NOTHROW(read("a\n1" + times(100'000, "\u00a0") + "\n"));
    check_refused([&](const std::string& text) { read_requirements(work.write("r.csv", text)); },
                  "id\n" + std::string((4 * mebibyte) + 1, ','), "[line-too-long] r.csv:2: error | 4 MiB");
}

TEST_CASE("the limits of waveforms") {
    const Workspace work;
    const auto reader_of = [&](std::size_t width) -> Reader {
        return [&work, width](const std::string& text) {
            const std::string whole = text + " $enddefinitions $end #0 b1 ! #1\n";
            measure::VcdReader({work.write("w.vcd", whole), "w.vcd", {"top", {{"a", width}}}}).next();
        };
    };
    const Reader read = reader_of(1);
    const std::string port = "$var wire 1 ! a $end";
    check_limit(read, 256, [&](auto n) { return times(n, "$scope module m $end ") + port; }, "nested over 256 deep");
    check_limit(
        read, 16384,
        [&](auto n) {
            const auto scope = [](std::size_t size) { return "$scope module " + times(size, "m") + " $end "; };
            return times(4, scope(4000)) + scope(n - 16000) + port;
        },
        "over 16384 characters");
    check_limit(
        read, 4096, [&](auto n) { return port + " $var wire 1 % " + times(n - 6, "n") + " $end"; },
        "over 4096 characters");
    check_limit(
        read, mebibyte - 1, [&](auto n) { return port + " $comment " + std::string(n, 'c') + " $end"; },
        "1 MiB or more");
    check_limit(read, 0xffff'ffff, [&](auto n) { return fmt::format("{} $var wire {} % b $end", port, n); }, "2^32");
    // A variable that is wider than its port must never be written into the port's bits.
    check_limit(
        reader_of(mebibyte), mebibyte, [](auto n) { return fmt::format("$var wire {} ! a $end", n); },
        "1048577 bits there");
}

TEST_CASE("the limits of KISS2 tables") {
    const Reader read = [](const std::string& text) {
        std::vector<Diagnostic> warnings;
        automata::read_kiss2(text, "t.kiss2", {}, warnings);
    };
    check_limit(read, 4096, [](auto n) { return std::string(n, '-') + " a a 1\n"; }, "[too-large] 4096 bits");
    check_limit(read, 4096, [](auto n) { return numbered(n, "- s{0} s{0} 1\n"); }, "more than 4096 states");
    check_refused(read, times(16385, "- a a 1\n"), "[too-many] t.kiss2:16385: error | 16384 rows");
    check_refused(read, ".i 18446744073709551615\n- a a 1\n", "[wrong-width] 18446744073709551615");
    check_refused(read, std::string((4 * mebibyte) + 1, ' '), "[line-too-long] 4 MiB");
}

TEST_CASE("the limits of regular expressions") {
    const Reader read = [](const std::string& text) { automata::read_regex({.regex = text}); };
    check_limit(read, 100, [](auto n) { return times(n, "(") + "a" + times(n, ")"); }, "at most 100 deep");
    check_limit(read, 1000, [](auto n) { return fmt::format("a{{{}}}", n); }, "at most 1000");
    check_limit(read, 4095, [](auto n) { return times(n, "a"); }, "more than 4096 states");
    check_refused(read, "((a{1000}){1000}){1000}", "more than 4096 states");
    check_refused(read, "(a?){1000}", "more than 262144 transitions");
    check_refused(read, "[\\u0100-\\u2000]", "at most 4096 symbols");
    check_refused(read, times(200, "[\\u0100-\\u1000]{0}"), "at most 500000 parts");
    check_refused(read, "(a" + times(300, "()") + "){1000}", "more than 500000 parts");
}

TEST_CASE("the limits of mrDSL") {
    const relations::TestMetamodel classes;
    const Reader read = [&](const std::string& text) {
        relations::Program program = relations::read_program(text, "r.mrdsl");
        relations::check_program(program, classes.metamodel);
    };
    const auto file = [](const std::string& features, const std::string& precondition = "f0(t) > 0") {
        return fmt::format(
            "input Features {{ f0: Int = 1\n{} }} output Features {{ result: Int }}\n"
            "MetamorphicRelations {{ [ {} implies result(t) > 0 ] }}",
            features, precondition);
    };
    check_limit(
        read, 200, [&](auto n) { return file("g: Int = " + times(n - 1, "(") + "1" + times(n - 1, ")")); },
        "[too-deep] 200");
    check_limit(read, 200, [&](auto n) { return file("g: Int = 1" + times(n - 1, " + 1")); }, "[too-deep] 200");
    check_refused(read, file("g: Int = " + times(100'000, "-") + "1"), "[too-deep] 200");
    check_refused(read, file(numbered(300, "f{1}: Int = f{0}\n")), "[too-deep] 200");
    check_limit(read, 4096, [&](auto n) { return file("g: Int = " + times(n, "9")); }, "[too-large] 4096 digits");
    check_limit(
        read, 4096, [&](auto n) { return file(numbered(n - 3, "f{1}: Int = 1\n")); }, "[too-many] 4096 features");
    check_limit(
        read, mebibyte, [&](auto n) { return file("") + "//" + std::string(n - file("").size() - 2, 'c'); },
        "[too-large] 1 MiB");
    check_limit(
        read, 14, [&](auto n) { return file(numbered(n, "f{1}: Int = f{0} + f{0}\n")); },
        "[too-many] 100000 operations");
    check_limit(
        read, 8, [&](auto n) { return file("", numbered(n - 1, "f0(t{0}) > 0 and ") + "true"); },
        "[too-many] 8 variables");
}

TEST_CASE("a frame that is too long is damage, and the next one is read") {
    const Bytes header{1};
    Bytes wire;
    for (const std::size_t size : {1018, 1019, 1'000'000, 0}) append_frame(wire, header, Bytes(size));
    FrameDecoder decoder;
    std::span<const std::uint8_t> rest = wire;
    using enum FrameDecoder::Found;
    for (const FrameDecoder::Found found : {frame, damage, damage, frame}) CHECK(decoder.take(rest) == found);
}

}  // namespace
}  // namespace hilt::testing
