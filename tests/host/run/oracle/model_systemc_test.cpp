#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

std::unique_ptr<Oracle> load_module(const Workspace& workspace, const Interface& interface, const std::string& body) {
    return load_source(
        workspace, interface,
        "#include <systemc.h>\n#include \"hilt_systemc.hpp\"\nSC_MODULE(M) {" + body + "};\nHILT_SYSTEMC_MODEL(M);");
}

}  // namespace

TEST_CASE("a SystemC model keeps the timing of a step, with every kind of process and port", "[slow]") {
    Interface interface =
        clocked(interface_with({{"rst_n"}, {"a", 12, 0, true}, {"wide", 70}, {"flag"}}, {{"by_method", 4},
                                                                                         {"by_thread", 4},
                                                                                         {"by_cthread", 4},
                                                                                         {"halved", 12},
                                                                                         {"next", 70},
                                                                                         {"partly", 3},
                                                                                         {"maybe"},
                                                                                         {"name"}}),
                false);
    interface.clocks.front().rising = false;
    const Workspace workspace;
    const auto model = load_module(workspace, interface, R"(
        sc_in_clk clk;
        sc_in<bool> rst_n;
        sc_in<int> a;
        sc_in<sc_biguint<70>> wide;
        sc_in<sc_logic> flag;
        sc_out<sc_uint<4>> by_method;
        sc_out<unsigned> by_thread;
        sc_out<sc_bv<4>> by_cthread;
        sc_out<sc_int<12>> halved;
        sc_out<sc_biguint<70>> next;
        sc_out<sc_lv<3>> partly;
        sc_out<sc_logic> maybe;
        SC_CTOR(M) {
            SC_METHOD(method); sensitive << clk.neg() << rst_n.neg(); dont_initialize();
            SC_THREAD(thread); sensitive << clk.neg(); async_reset_signal_is(rst_n, false);
            SC_CTHREAD(cthread, clk.neg()); reset_signal_is(rst_n, false);
            SC_METHOD(logic); sensitive << a << wide << flag;
        }
        void method() { by_method = rst_n ? by_method.read() + 1 : 5; }
        void thread() { for (unsigned n = 5;; ++n) { by_thread = n; wait(); } }
        void cthread() { for (unsigned n = 5;; ++n) { by_cthread = n; wait(); } }
        void logic() {
            if (a == 99) throw std::runtime_error("not 99");
            halved = a / 2;
            next = wide.read() + 1;
            partly = "1X0";
            maybe = flag.read() == SC_LOGIC_1 ? SC_LOGIC_1 : SC_LOGIC_X;
        })");
    const Test test{"t",
                    {row_of(interface, {0, 0xffa, ~0ULL, 1}), row_of(interface, {1}, 3), row_of(interface, {0}),
                     row_of(interface, {1}, 2)}};
    const MaskedTrace trace = model->expect_all(std::vector{test, test});
    const auto shown = [&](std::size_t port) {
        std::string text;
        for (std::uint64_t step = 0; step < trace.value.steps(); ++step) {
            text += to_text(part(trace.at(step), interface.outputs[port])).back();
        }
        return text;
    };
    CHECK(shown(0) == "55675565567556");
    CHECK(shown(1) == "55675565567556");
    CHECK(shown(2) == "05678560567856");
    CHECK(to_text(part(trace.at(0), interface.outputs[3])) == "0xffd");
    CHECK(to_text(part(trace.at(0), interface.outputs[4])) == "0x010000000000000000");
    CHECK(to_text(part(trace.at(0), interface.outputs[5])) == "0b1x0");
    CHECK(shown(6) == "1xxxxxx1xxxxxx");
    CHECK(shown(7) == "xxxxxxxxxxxxxx");

    const Error error = error_from([&] { model->expect({"t", {row_of(interface, {0}), row_of(interface, {1, 99})}}); });
    CHECK_THAT(error.diagnostic().message, ContainsSubstring("in test 't', step 1") && ContainsSubstring("not 99"));
    CHECK(error.diagnostic().detail.empty());
}

TEST_CASE("a SystemC model whose ports are not the design's is refused", "[slow]") {
    const Interface interface = interface_with({{"a", 8}}, {{"y", 8}});
    const Workspace workspace;
    SECTION("a width that differs") {
        const Error error =
            error_from([&] { load_module(workspace, interface, "sc_in<sc_uint<7>> a; SC_CTOR(M) {}"); });
        CHECK_THAT(error.diagnostic().message, ContainsSubstring("'a' must be an sc_in of width 8"));
        CHECK(error.diagnostic().place.file == (workspace.path() / "model.cpp").string());
    }
    SECTION("a name that the design lacks") {
        const auto model = load_module(workspace, interface, "sc_in<int> a; sc_out<int> why{\"why\"}; SC_CTOR(M) {}");
        const Error error = error_from([&] { model->expect({"t", {row_of(interface, {})}}); });
        CHECK(error.diagnostic().message ==
              "the model does not fit the design: the module's port number 2, the sc_out 'why', is bound to nothing");
    }
}
