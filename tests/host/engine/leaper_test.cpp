#include "host/engine/search/leaper.hpp"

#include <array>
#include <map>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/random.hpp"
#include "host/engine/simulate/registers.hpp"
#include "tests/host/engine/counters.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr std::size_t counter_width = 16;
constexpr std::uint64_t mask = (1U << counter_width) - 1;

/// It goes by its stride while it is enabled, and after its limit starts again. That enables the next one.
struct Counter {
    std::uint64_t stride;
    std::uint64_t limit;
    std::uint64_t mark;  ///< A value that is watched for.
    bool is_chained;
    std::uint64_t value = 0;
};

/// The same counters as a graph, and as plain numbers.
struct Timer {
    explicit Timer(Random& random) {
        const Lit runs = aig.add_input();
        Lit wraps = runs;
        for (Counter& counter : counters) {
            const std::uint64_t stride = random.pick(std::array<std::uint64_t, 5>{1, 1, 1, mask, 6});
            counter = {stride, stride * random.any_scale(30'000) & mask, stride * random.any_scale(30'000) & mask,
                       random.one_in(2)};
            const Word& word = words.emplace_back(add_register(aig, counter_width));
            const Lit enable = counter.is_chained ? wraps : runs;
            wraps = aig.both(enable, equal(aig, word, constant_word(counter.limit, counter_width)));
            set_next(aig, word,
                     chosen(aig, wraps, constant_word(0, counter_width),
                            chosen(aig, enable, plus(aig, word, stride), word)));
            watched.push_back(equal(aig, word, constant_word(counter.mark, counter_width)));
        }
    }

    [[nodiscard]] unsigned marks() const {
        unsigned bits = 0;
        for (const Counter& counter : counters) bits = (2 * bits) + (counter.value == counter.mark ? 1 : 0);
        return bits;
    }

    void step(bool runs) {
        bool wraps = runs;
        for (Counter& counter : counters) {
            const bool enable = counter.is_chained ? wraps : runs;
            wraps = enable && counter.value == counter.limit;
            if (enable) counter.value = wraps ? 0 : (counter.value + counter.stride) & mask;
        }
    }

    Aig aig;
    std::array<Counter, 2> counters{};
    std::vector<Word> words;
    Word watched;
};

}  // namespace

TEST_CASE("a leap lands in the true state, and skips no first time of anything watched", "[slow]") {
    std::uint64_t all_steps = 0;
    std::uint64_t played = 0;
    for (std::uint64_t seed = 0; seed < 14; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        Timer timer(random);
        Sequence sequence;
        for (const unsigned runs : {1, 0, 1}) sequence.append(Bits(1, runs), 20'000 + random.below(80'000));
        all_steps += sequence.steps();

        std::map<unsigned, std::uint64_t> expected;
        std::map<unsigned, std::uint64_t> seen;
        std::uint64_t step = 0;
        const std::uint64_t pause = sequence.holds()[0].steps;
        const auto catch_up = [&](std::uint64_t until) {
            for (; step < until; ++step) {
                expected.try_emplace(timer.marks(), step);
                timer.step(step < pause || step >= pause + sequence.holds()[1].steps);
            }
        };
        Simulator simulator(timer.aig, timer.watched);
        const auto check_state = [&] {
            for (std::size_t i = 0; i < timer.words.size(); ++i)
                REQUIRE(value_in(simulator.state(0), timer.aig, timer.words[i]) == timer.counters.at(i).value);
        };
        Leaper leaper(simulator);
        for (Player player(simulator, std::span(&sequence, 1)); player.next() != 0; ++played) {
            seen.try_emplace((2 * (simulator[timer.watched[0]] & 1U)) + (simulator[timer.watched[1]] & 1U),
                             player.step());
            if (!leaper.follow(player, timer.watched)) continue;
            catch_up(player.step());
            check_state();
        }
        catch_up(sequence.steps());
        check_state();
        CHECK(seen == expected);
    }
    CHECK(played < all_steps * 2 / 3);
}
