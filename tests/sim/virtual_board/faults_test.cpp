#include <catch2/catch_test_macros.hpp>

#include "sim/virtual_board/model/fault_injector.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::emulator {

TEST_CASE("a fault that makes no sense is an input error") {
    for (const char* text : {"", "melt:1", "drop", "drop:", "drop:1.5", "corrupt:nan", "corrupt:-1", "stall:-1",
                             "unplug:1k", "flip-output:0.5", "stall:99999999999999999999"}) {
        CAPTURE(text);
        CHECK(testing::error_from([&] { parse_faults({text}); }).status() == ExitStatus::bad_input);
    }
    CHECK_THROWS_AS(parse_faults({"drop:0.1", "drop:0.2"}), Error);
    CHECK(parse_faults({"flip-output:9", "flip-output:2"}).flipped_steps == std::vector<std::uint64_t>{2, 9});
}

TEST_CASE("a seed picks the same bytes whatever the other direction does") {
    const auto victims = [](std::uint64_t seed, bool chatter) {
        FaultInjector injector(parse_faults({"corrupt:0.01", "drop:1e-2"}), seed);
        std::vector<int> struck;
        for (int i = 0; i < 20'000; ++i) {
            if (injector.pass(Direction::to_host, 5) != 5) struck.push_back(i);
            if (chatter) injector.pass(Direction::to_board, 5);
        }
        if (!chatter) CHECK(struck.size() == injector.counts().corrupted + injector.counts().dropped);
        return struck;
    };
    CHECK(victims(1, false) == victims(1, true));
    CHECK(victims(1, false) != victims(2, false));
    CHECK(victims(1, false).size() > 320);
    CHECK(victims(1, false).size() < 480);
}

TEST_CASE("a stall counts both directions, and lasts") {
    FaultInjector injector(parse_faults({"stall:2"}), 0);
    CHECK(injector.pass(Direction::to_board, 1));
    CHECK(injector.pass(Direction::to_host, 1));
    CHECK_FALSE(injector.dead());
    CHECK_FALSE(injector.pass(Direction::to_host, 1));
    CHECK_FALSE(injector.pass(Direction::to_board, 1));
    CHECK(injector.counts().stalled);
}

}  // namespace hilt::emulator
