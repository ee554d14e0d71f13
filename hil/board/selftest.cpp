#include "hil/board/selftest.hpp"

#include <bit>
#include <chrono>
#include <random>
#include <utility>

#include "embedded/selftest_design_v_in.hpp"
#include "hil/board/block_player.hpp"

namespace hilt {
namespace {

constexpr std::size_t selftest_width = 32;

Test random_test(std::mt19937& random, std::size_t rows, std::uint64_t repeat) {
    Test test;
    while (test.rows.size() < rows)
        test.rows.push_back({Bits(selftest_width, random()), Masked::unchecked(selftest_width), repeat});
    return test;
}

std::uint64_t wrong_steps(const Test& test, const Trace& response, std::uint32_t& state) {
    std::uint64_t wrong = 0;
    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        const auto inputs = static_cast<std::uint32_t>(row.inputs.words().front());
        for (std::uint64_t i = 0; i < row.repeat; ++i) {
            if (response.words(step++).front() != (state ^ std::rotl(inputs, 16))) ++wrong;
            state = std::rotl(state, 1) ^ 1U ^ inputs;
        }
    }
    return wrong;
}

}  // namespace

DesignModule selftest_design() {
    return {"selftest", std::string(embedded::selftest_design_v_in), Bits(selftest_width), selftest_width};
}

SelftestResult run_selftest(BoardSetup setup) {
    std::mt19937 random(1);
    const std::vector<Test> tests{random_test(random, setup.plan.burst_steps, 1), random_test(random, 4, 1000),
                                  random_test(random, 100'000, 1)};
    Connection connection(std::move(setup));

    SelftestResult result{.streamed_steps = tests.back().steps()};
    std::uint32_t state = 0;
    auto previous = std::chrono::steady_clock::now();
    const auto play = [&](std::span<const Test> some, bool restarts) {
        if (restarts) connection.restart();
        result.restarts += restarts ? 1 : 0;
        state = 0;
        play_tests(connection.stream(), some, selftest_width, [&](std::size_t i, const Trace& response, bool unbroken) {
            const auto now = std::chrono::steady_clock::now();
            result.seconds = Deadline::Seconds(now - std::exchange(previous, now)).count();
            if (result.steps == 0) result.burst_was_unbroken = unbroken;
            result.steps += response.steps();
            result.wrong_steps += wrong_steps(some[i], response, state);
        });
    };
    play(std::span(tests).first(1), !connection.opened_fresh());
    // The last test carries on from the one before it.
    play(std::span(tests).subspan(1), true);
    result.link = connection.statistics();
    return result;
}

}  // namespace hilt
