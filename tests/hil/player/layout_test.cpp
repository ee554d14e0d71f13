#include "hil/player/layout.hpp"

#include <catch2/catch_test_macros.hpp>

namespace hilt {
namespace {

TEST_CASE("buffers grow to about 1,024 steps and no further") {
    const auto layout = choose_layout(16, 16, 4, 100);
    REQUIRE(layout);
    CHECK(layout->least_divider == 4);
    CHECK(layout->burst_steps == 1023);
    CHECK(layout->block_rams == 18);
    CHECK(layout->parameters().at(1) == std::pair<std::string, std::size_t>("VECTOR_DEPTH", 1024));
}

TEST_CASE("a wide response fits few RAMs at a lower speed") {
    const auto fast = choose_layout(16, 1200, 4, 16);
    const auto slow = choose_layout(16, 1200, 100, 16);
    REQUIRE((fast && slow));
    CHECK(fast->least_divider > 4);
    CHECK(slow->least_divider >= fast->least_divider);
    CHECK(slow->least_divider <= 100);
    CHECK(slow->burst_steps >= fast->burst_steps);
}

TEST_CASE("more RAMs never make a layout slower") {
    CHECK_FALSE(choose_layout(0, 0, 4, 3));
    for (const std::size_t bits : {0, 1, 33, 500}) {
        std::size_t divider = 1000;
        for (std::size_t rams = 4; rams <= 32; ++rams) {
            const auto layout = choose_layout(bits, bits, 4, rams);
            REQUIRE(layout);
            REQUIRE(layout->block_rams <= rams);
            REQUIRE(layout->least_divider <= divider);
            divider = layout->least_divider;
        }
    }
}

}  // namespace
}  // namespace hilt
