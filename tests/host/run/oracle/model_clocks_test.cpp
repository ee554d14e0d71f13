#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "hil/core/opening.hpp"
#include "host/model/vectors/cycle.hpp"
#include "host/run/oracle/shrink.hpp"
#include "tests/host/run/oracle/fixtures.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// The clock `a` is pulsed, and `b` toggled. Their rest bits are 1 and 2.
Interface with_two_clocks() {
    Interface interface = clocked(interface_with({{"rst"}}, {{"pulses", 8}, {"rises", 8}, {"falls", 8}, {"level"}}));
    interface.clocks = {{.name = "a", .rest = 1}, {.name = "b", .is_toggled = true, .rest = 2}};
    return interface;
}

Test test_of_codes(const Interface& interface, const std::vector<std::uint64_t>& codes) {
    Test test{"t"};
    for (const std::uint64_t code : codes)
        test.append({Bits(interface.input_width(), code), Masked::unchecked(interface.output_width())});
    return test;
}

/// The model must count the edges of with_two_clocks().
void check_edge_counts(const std::string& source) {
    const Interface interface = with_two_clocks();
    const Workspace workspace;
    const auto model = load_source(workspace, interface, source);
    std::mt19937_64 random = seeded(1);
    std::vector<std::uint64_t> codes(61);
    for (std::uint64_t& code : codes) code = random() & 6U;
    const Test test = test_of_codes(interface, codes);
    // The second test must find the clocks as they are at power-up.
    const MaskedTrace answers = model->expect_all(std::vector{test_of_codes(interface, {0}), test});
    std::uint64_t pulses = 0;
    std::uint64_t edges = 0;
    for (std::size_t step = 0; step < codes.size(); ++step) {
        CAPTURE(step);
        const std::uint64_t counts = pulses | ((edges + 1) / 2 << 8U) | (edges / 2 << 16U) | (edges % 2 << 24U);
        REQUIRE(answers.at(step + 1) == Masked::exactly(Bits(25, counts)));
        pulses += (codes[step] & 2U) == 0 ? 1 : 0;
        edges += (codes[step] & 4U) == 0 ? 1 : 0;
    }
}

}  // namespace

TEST_CASE("a clocked model sees the edges and the level of each clock") {
    check_edge_counts(GENERATE(R"(
        struct M {
            unsigned pulses = 0, rises = 0, falls = 0;
            void step(const hilt::ClockedInputs& in, hilt::Outputs& out) {
                out.pulses = pulses; out.rises = rises; out.falls = falls; out.level = in.b.level;
                pulses += in.a.ticks && in.a.rises && in.a.falls && !in.a.level;
                rises += in.b.rises;
                falls += in.b.falls;
            }
        };
        HILT_MODEL(M);)",
                               R"(
        using hilt::ClockedHistory, hilt::ClockedInputs;
        HILT_CLOCKED_RULES({"counts", [](const ClockedHistory&) { return true; },
            [](const ClockedHistory& h, hilt::Outputs& out) {
                out.pulses = h.earlier().count([](const ClockedInputs& in) { return in.a.rises; });
                out.rises = h.earlier().count([](const ClockedInputs& in) { return in.b.rises; });
                out.falls = h.earlier().count([](const ClockedInputs& in) { return in.b.falls; });
                out.level = h.now().b.level;
            }});)"));
}

TEST_CASE("the clocks of a SystemC model tick as those of the design do", "[slow]") {
    check_edge_counts(R"(
        #include <systemc.h>
        #include "hilt_systemc.hpp"
        SC_MODULE(M) {
            sc_in<bool> a, b;
            sc_out<unsigned> pulses, rises, falls;
            sc_out<bool> level;
            SC_CTOR(M) {
                SC_METHOD(pulse); sensitive << a.pos(); dont_initialize();
                SC_METHOD(edge); sensitive << b; dont_initialize();
            }
            void pulse() { pulses = pulses + 1; }
            void edge() { level = b; if (b) rises = rises + 1; else falls = falls + 1; }
        };
        HILT_SYSTEMC_MODEL(M);)");
}

TEST_CASE("with several clocks the skeleton is a clocked model, and a cycle model is refused") {
    const Interface interface = with_two_clocks();
    const Workspace workspace;
    const auto skeleton = load_model({workspace.write("skeleton.cpp", model_skeleton(interface))}, interface);
    CHECK_FALSE(skeleton->expect(test_of_codes(interface, {2})).at(0).care.any());
    const Error error = error_from([&] {
        load_source(workspace, interface,
                    "struct M { void step(const hilt::Inputs&, hilt::Outputs&) {} }; HILT_MODEL(M);");
    });
    CHECK_THAT(error.what(), Diagnoses("[model-without-clocks] model.cpp | hilt::ClockedInputs"));
}

TEST_CASE("a cycle model is called once for each active edge, until inputs act between two") {
    Interface interface = clocked(interface_with({{"rst"}}, {{"calls", 4}}));
    interface.clocks.front().rest = 1;
    const Workspace workspace;
    const auto model = load_source(workspace, interface, R"(
        struct M {
            unsigned calls = 0;
            void step(const hilt::Inputs&, hilt::Outputs& out) { out.calls = calls++; }
        };
        HILT_MODEL(M);)");
    const MaskedTrace answers = model->expect_all(
        std::vector{test_of_codes(interface, {1, 2, 0, 3, 1, 0, 3, 0, 0}), test_of_codes(interface, {0})});
    std::string seen;
    for (std::uint64_t step = 0; step < answers.care.steps(); ++step) seen += to_text(answers.at(step)) + " ";
    CHECK(seen == "0x0 x 0x1 x 0x2 0x3 x x x 0x0 ");
}

TEST_CASE("shrinking keeps an opening of several rounds, and only the rests that matter") {
    Interface interface = with_two_clocks();
    interface.reset_steps = 2;
    const Test failing = test_of_codes(interface, {3, 5, 3, 5, 6, 2, 4, 6, 0});
    const Test shrunk = shrink(failing, interface, [&](const Test& test) -> std::optional<std::uint64_t> {
        REQUIRE(opening_length(test, interface) == 4);
        std::uint64_t step = 0;
        for (const Row& row : test.rows) {
            if (step >= 4 && row.inputs[2]) return step;
            step += row.repeat;
        }
        return std::nullopt;
    });
    CHECK(shrunk == test_of_codes(interface, {3, 5, 3, 5, 4}));
}

TEST_CASE("inputs meet every edge once they have stood for the longest gap") {
    const auto steps = [](std::vector<Clock> clocks) {
        return steps_to_meet_every_edge({.clocks = std::move(clocks)});
    };
    CHECK(steps({}) == 1);
    CHECK(steps({{.name = "a", .rest = 0}, {.name = "b", .rest = 1}}) == 1);
    CHECK(steps(with_two_clocks().clocks) == 2);
    CHECK(steps({{.name = "a", .rest = 0, .period = 1}, {.name = "b", .rest = 0, .period = 3}}) == 3);
    CHECK(steps({{.name = "a", .rest = 0, .period = 2}, {.name = "b", .rest = 0, .period = 4, .phase = 1}}) == 3);
    CHECK(steps({{.name = "a", .rest = 0, .period = 1}, {.name = "b", .is_toggled = true, .rest = 0, .period = 4}}) ==
          4);
}
