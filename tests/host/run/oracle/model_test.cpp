#include "host/run/oracle/model.hpp"

#include <catch2/catch_test_macros.hpp>

#include "host/model/text/identifiers.hpp"
#include "host/run/oracle/model_build.hpp"
#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

Masked exactly(std::size_t width, std::uint64_t value) {
    return Masked::exactly(Bits(width, value));
}

}  // namespace

TEST_CASE("the model in the manual counts") {
    const std::string manual = read_file(source_folder() / "docs/guides/models.md");
    const std::size_t begin = manual.find("```cpp\n") + 7;
    const Workspace workspace;
    const Interface interface = clocked(interface_with({{"rst"}, {"enable"}}, {{"count", 4}, {"wraps"}}));
    const auto model = load_model(
        {workspace.write("counter.cpp", manual.substr(begin, manual.find("```", begin) - begin))}, interface);

    // Long enough for several batches, with a row that reaches across them.
    const MaskedTrace trace = model->expect({"t", {row_of(interface, {1, 0}), row_of(interface, {0, 1}, 100'000)}});
    REQUIRE(trace.value.steps() == 100'001);
    std::uint64_t wrong = 0;
    for (std::uint64_t step = 1; step <= 100'000; ++step) {
        const std::uint64_t count = (step - 1) % 16;
        if (trace.at(step) != exactly(5, count == 15 ? 31 : count)) ++wrong;
    }
    CHECK(wrong == 0);
    CHECK(model->expect({"empty"}).value.steps() == 0);
}

TEST_CASE("ports of every width and sign reach the model and come back") {
    const std::vector<Port> inputs = {{"bit"},      {"small", 7}, {"negative", 5, 0, true},
                                      {"full", 64}, {"big", 130}, {"whole", 64, 0, true}};
    std::vector<Port> outputs = inputs;
    outputs.insert(outputs.end(), {{"extended", 100},
                                   {"cut", 3},
                                   {"low"},
                                   {"some", 8},
                                   {"taken_back", 4},
                                   {"never", 9},
                                   {"sometimes"},
                                   {"named", 2},
                                   {"wide_some", 130}});
    const Interface interface = interface_with(inputs, outputs);
    const Workspace workspace;
    const auto model = load_source(workspace, interface, R"(
        #include <bitset>
        enum class Colour { red, green, blue };
        struct Echo {
            void step(const hilt::Inputs& in, hilt::Outputs& out) {
                static_assert(std::is_same_v<decltype(in.bit), bool>);
                static_assert(std::is_same_v<decltype(in.small), std::uint64_t>);
                static_assert(std::is_same_v<decltype(in.negative), std::int64_t>);
                out.bit = std::bitset<1>(in.bit)[0];
                out.small = in.small;
                out.negative = in.negative;
                out.full = in.full;
                out.big = in.big;
                out.whole = in.whole;
                out.extended = in.negative;
                out.cut = in.big;
                out.low = in.small & 1;
                out.some = hilt::masked(in.full, 0xf0f);
                out.taken_back = 3;
                out.taken_back = hilt::unchecked;
                if (in.bit) out.sometimes = true;
                out.named = Colour::blue;
                out.wide_some = hilt::masked(-1, in.big);
            }
        };
        HILT_MODEL(Echo);)");

    auto random = seeded(1);
    Test test{"t"};
    for (int i = 0; i < 100; ++i) {
        test.append({random_bits(random, interface.input_width()), Masked::unchecked(interface.output_width())});
    }
    const MaskedTrace trace = model->expect(test);
    for (std::size_t step = 0; step < test.rows.size(); ++step) {
        const auto in = [&](std::size_t port) { return part(test.rows[step].inputs, interface.inputs[port]); };
        const auto out = [&](std::size_t port) { return part(trace.at(step), interface.outputs[port]); };
        for (std::size_t port = 0; port < inputs.size(); ++port) CHECK(out(port) == Masked::exactly(in(port)));
        Bits extended = in(2)[4] ? Bits::ones(100) : Bits(100);
        extended.assign(0, in(2));
        CHECK(out(6) == Masked::exactly(extended));
        CHECK(out(7) == Masked::exactly(in(4).slice(0, 3)));
        CHECK(out(8) == Masked::exactly(in(1).slice(0, 1)));
        CHECK(out(9) == Masked{in(3).slice(0, 8) & Bits(8, 15), Bits(8, 15)});
        CHECK(out(10) == Masked::unchecked(4));
        CHECK(out(11) == Masked::unchecked(9));
        CHECK(out(12) == Masked{in(0), in(0)});
        CHECK(out(13) == exactly(2, 2));
        CHECK(out(14) == Masked{in(4), in(4)});
    }
}

TEST_CASE("wide values calculate as the compiler's own 128-bit integers do") {
    const Interface interface = interface_with({}, {{"ok"}});
    const Workspace workspace;
    const auto model = load_source(workspace, interface, R"(
        #include <cassert>
        #include <cstdlib>
        using W = hilt::Wide<100>;
        using Exact = unsigned __int128;
        static_assert(W::hex("0xA_0000_0000_0000_000f") == ((W(10) << 64) | 15));
        static_assert(W::hex("000fffffffffffffffffffffffff") == -1 && W(-1) + 1 == 0 && !W() && W(1) << 100 == 0);
        static_assert(hilt::Wide<200>(W(-1)) >> 99 == 1 && hilt::Wide<192>(-1) + hilt::Wide<192>(-1) == -2);

        W wide(Exact x) {
            W w = static_cast<std::uint64_t>(x);
            w.set_slice(64, 36, static_cast<std::uint64_t>(x >> 64));
            return w;
        }
        Exact any() {
            Exact x = 0;
            // Runs of ones and of zeros make carries travel.
            for (int i = 0; i < 5; ++i) x = x << 20 | ((std::rand() % 3 ? -(std::rand() % 2) : std::rand()) & 0xfffff);
            return x;
        }
        bool throws(auto action) {
            try { action(); } catch (const std::exception&) { return true; }
            return false;
        }
        struct Arithmetic {
            void step(const hilt::Inputs&, hilt::Outputs& out) {
                const Exact a = any(), b = any();
                const unsigned n = std::rand() % 100;
                assert(wide(a) + wide(b) == wide(a + b) && wide(a) - wide(b) == wide(a - b));
                assert((wide(a) & wide(b)) == wide(a & b) && (wide(a) | wide(b)) == wide(a | b));
                assert((wide(a) ^ wide(b)) == wide(a ^ b) && ~wide(a) == wide(~a));
                assert(wide(a) << n == wide(a << n) && wide(a) >> n == wide(a >> n));
                assert((wide(a) <=> wide(b)) == (a <=> b) && wide(a)[n] == (a >> n & 1));
                assert(wide(a).slice(n % 37, 64) == static_cast<std::uint64_t>(a >> n % 37));
                W w = wide(a);
                w.set(n, !w[n]);
                assert(w == wide(a ^ Exact{1} << n));
                assert(throws([&] { return w[100]; }));
                assert(throws([&] { w.slice(90, 11); }) && throws([&] { w.slice(0, 65); }));
                for (const char* bad : {"", "0x", "12g", "10000000000000000000000000"}) {
                    assert(throws([&] { W::hex(bad); }));
                }
                out.ok = true;
            }
        };
        HILT_MODEL(Arithmetic);)");
    CHECK(model->expect({"t", {row_of(interface, {}, 2000)}}).at(1999) == exactly(1, 1));
}

TEST_CASE("every test starts afresh, however the model keeps its state and whatever it prints") {
    const Interface interface = interface_with({}, {{"calls", 16}, {"chance", 32}});
    const Workspace workspace;
    const auto model = load_source(workspace, interface, R"(
        #include <cstdio>
        #include <cstdlib>
        int* const on_heap = new int(0);
        int global = 0;
        struct Sloppy {
            int member;
            char memory[64 << 20];
            void step(const hilt::Inputs&, hilt::Outputs& out) {
                static int local = 0;
                std::printf("%1000d\n", local);
                std::fputs("noise", stderr);
                out.calls = ++member + ++local + ++global + ++*on_heap;
                out.chance = std::rand();
            }
        };
        HILT_MODEL(Sloppy);)");
    const Test test{"t", {row_of(interface, {}, 500)}};
    const MaskedTrace first = model->expect(test);
    CHECK(part(first.at(499), interface.outputs[0]) == exactly(16, 2000));
    for (int i = 0; i < 2; ++i) CHECK(model->expect(test).value == first.value);
}

TEST_CASE("port names become distinct C++ names") {
    using Names = std::vector<std::string>;
    CHECK(cpp_identifiers({"class", "errno", "EOF", "linux", "INT8_MAX", "DATA_MAX", "_x"}) ==
          Names{"class_", "errno_", "EOF_", "linux_", "INT8_MAX_", "DATA_MAX", "_x"});
    CHECK(cpp_identifiers({"bus[0].d", "2x", "_Reset", "__LINE__"}) ==
          Names{"bus_0__d", "port_2x", "port_Reset", "port__LINE__"});
    CHECK(cpp_identifiers({"a$b", "a.b", "a_b", "a_b_3", "int", "int_"}) ==
          Names{"a_b_2", "a_b_4", "a_b", "a_b_3", "int_2", "int_"});
}

TEST_CASE("the skeleton compiles and checks nothing, whatever the ports are called") {
    std::vector<Port> ports;
    for (const char* name :
         {"int",        "int_",           "class",   "errno",    "EOF",  "linux",  "NULL",   "SIZE_MAX",
          "std",        "hilt",           "in",      "uint64_t", "Wide", "Output", "Inputs", "Outputs",
          "HILT_MODEL", "HILT_MODEL_HPP", "a.b",     "a$b",      "*/",   "ends\\", "\"",     "{{x}}",
          "a\n#error",  "__FILE__",       "_Pragma", "9",        "\xff"}) {
        ports.push_back({name, 1 + (ports.size() % 3 * 40)});
    }
    Interface interface = clocked(interface_with(ports, ports), false);
    interface.top = "top\n#error\\";
    interface.resets[0].asynchronous = true;
    const Workspace workspace;
    const std::string skeleton = model_skeleton(interface);
    CHECK(skeleton.find("// if (!in.int_2) *this = {};  // An asynchronous") != std::string::npos);

    const auto model = load_model({workspace.write("model.cpp", skeleton)}, interface);
    CHECK_FALSE(model->expect({"t", {row_of(interface, {1, 2, 3})}}).at(0).care.any());
}

TEST_CASE("a design may have no ports") {
    const Interface interface = interface_with({}, {});
    const Workspace workspace;
    const auto model = load_model({workspace.write("model.cpp", model_skeleton(interface))}, interface);
    CHECK(model->expect({"t", {row_of(interface, {}, 3)}}).care.steps() == 3);
}

TEST_CASE("a build is reused until an included file changes, and ignores a stale header") {
    const Interface interface = interface_with({}, {{"y", 8}});
    const Workspace workspace;
    workspace.write(model_header_name, model_header(interface_with({}, {{"old"}})));
    const auto answer = [&](const std::string& value) {
        workspace.write("sub folder/answer.hpp", "constexpr int answer = " + value + ";");
        const auto model = load_source(workspace, interface, R"(
            #include "sub folder/answer.hpp"
            struct Model { void step(const hilt::Inputs&, hilt::Outputs& out) { out.y = answer; } };
            HILT_MODEL(Model);)");
        return model->expect({"t", {row_of(interface, {})}}).at(0);
    };
    CHECK(answer("1") == exactly(8, 1));
    const fs::path program = build_model(workspace.path() / "model.cpp", interface).path;
    const auto built = fs::last_write_time(program);
    CHECK(answer("2") == exactly(8, 2));
    CHECK(answer("1") == exactly(8, 1));
    CHECK(build_model(workspace.path() / "model.cpp", interface).path == program);
    CHECK(fs::last_write_time(program) == built);
}
