#include <catch2/catch_test_macros.hpp>

#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("the interlock's model closes the valve as soon as one guard channel opens") {
    const Interface interface = clocked(interface_with(
        {{"rst_i"}, {"guard_a_i"}, {"guard_b_i"}, {"left_i"}, {"right_i"}, {"ack_i"}, {"estop_i"}, {"bottom_i"}},
        {{"valve_o"}, {"ready_o"}, {"faults_o", 3}}));
    const auto model = load_model({source_folder() / "examples/interlock/interlock_model.cpp"}, interface);
    const MaskedTrace trace =
        model->expect({"t",
                       {row_of(interface, {1}), row_of(interface, {0, 1, 1, 0, 0, 1}), row_of(interface, {0, 1, 1}, 2),
                        row_of(interface, {0, 1, 1, 1, 1}, 2), row_of(interface, {0, 1, 0, 1, 1}, 6)}});
    const auto shown = [&](std::size_t port) {
        std::string text;
        for (std::uint64_t step = 0; step < trace.value.steps(); ++step) {
            text += to_text(part(trace.at(step), interface.outputs[port])).back();
        }
        return text;
    };
    CHECK(shown(0) == "x00001000000");
    CHECK(shown(1) == "x00010000000");
    CHECK(shown(2) == "x11000000002");
}
