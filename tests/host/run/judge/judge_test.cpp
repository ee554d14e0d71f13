// The judge works on words and blocks. Here the same rules are applied a bit at a time, to random tests of a design
// that does not exist.

#include "host/run/judge/judge.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <tuple>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/random.hpp"

namespace hilt::testing {
namespace {

constexpr std::size_t width = 70;
constexpr std::size_t opening = 3;

/// All that is said of one step.
struct Said {
    Row row;
    Bits unknown;
    Bits simulated;
    Bits on_device;
    Bits inherited;
    Masked modelled;
};

Bits one_in(std::uint64_t odds, Random& random) {
    Bits bits(width);
    for (std::size_t bit = 0; bit < width; ++bit) bits.set(bit, random.one_in(odds));
    return bits;
}

/// Nothing that must be known is expected of an unknown bit, so the solver has no say.
std::vector<Said> random_steps(bool opens, Random& random) {
    std::vector<Said> steps(opening + random.below(12));
    for (std::size_t step = 0; step < steps.size(); ++step) {
        Said& said = steps[step];
        said.unknown = one_in(8, random);
        said.simulated = one_in(2, random);
        said.on_device = said.simulated ^ one_in(900, random);
        said.inherited = one_in(8, random);
        const auto guess = [&](bool may_meet_unknown) {
            const Bits care = one_in(2, random) & (may_meet_unknown ? Bits::ones(width) : ~said.unknown);
            return Masked{(said.simulated ^ one_in(900, random)) & care, care};
        };
        const bool is_in_opening = opens && step < opening;
        const Origin origin = random.one_in(3) ? Origin::recorded : Origin::person;
        said.row = {Bits(1, is_in_opening ? 1 : 0), guess(is_in_opening || origin == Origin::recorded), 1, "", origin};
        said.modelled = guess(is_in_opening);
    }
    return steps;
}

using Fault = std::tuple<std::uint64_t, std::string, std::string>;
using Sums = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t, std::size_t, std::vector<Fault>>;

Sums bit_by_bit(const std::vector<Said>& steps, bool opens) {
    const std::array<std::string, 4> sources{"vectors", "model", "recording", "simulation"};
    auto [checked, compared, uncompared, count, faults] = Sums();
    for (std::size_t step = 0; step < steps.size(); ++step) {
        const Said& said = steps[step];
        const bool is_recorded = said.row.origin == Origin::recorded;
        std::array<std::array<bool, 2>, 4> is_wrong{};
        for (std::size_t bit = 0; bit < width; ++bit) {
            const bool given = said.row.expected.care[bit];
            uncompared += given && said.unknown[bit] ? 1 : 0;
            if (said.unknown[bit]) continue;
            const bool modelled = said.modelled.care[bit] && (!opens || step >= opening);
            const bool is_backed = (given && said.row.expected.value[bit] == said.simulated[bit]) ||
                                   (modelled && said.modelled.value[bit] == said.simulated[bit]);
            const auto expect = [&](std::size_t source, const Bits& value) {
                is_wrong[source][bit < 5 ? 0 : 1] |= value[bit] != said.on_device[bit];
            };
            if (given) expect(is_recorded ? 2 : 0, said.row.expected.value);
            if (modelled) expect(1, said.modelled.value);
            if (!said.inherited[bit] && !is_backed) expect(3, said.simulated);
            checked += modelled || (given && !is_recorded) ? 1 : 0;
            compared += said.inherited[bit] ? 0 : 1;
        }
        for (std::size_t i = 0; i < 2 * sources.size(); ++i) {
            if (is_wrong[i / 2][i % 2] && count++ < listed_mismatches)
                faults.emplace_back(step, sources[i / 2], i % 2 == 0 ? "low" : "high");
        }
    }
    return {checked, compared, uncompared, count, faults};
}

void fill_in(PlayedBlock& played, const std::vector<std::vector<Said>>& tests) {
    played.predicted = {};
    played.modelled = {};
    played.on_device = played.simulated = {.steps = played.block.steps};
    for (const Block::Piece& piece : played.block.pieces) {
        for (const Said& said : std::span(tests[piece.test]).subspan(piece.first_step, piece.steps)) {
            const auto add = [](const Bits& bits, auto& column) {
                std::ranges::copy(bits.words(), std::back_inserter(column));
            };
            add(said.unknown, played.predicted.unknown_outputs);
            add(said.simulated, played.simulated.outputs);
            add(said.on_device, played.on_device->outputs);
            add(said.inherited, played.on_device->inherited_outputs);
            add(said.modelled.value, played.modelled.value);
            add(said.modelled.care, played.modelled.care);
        }
    }
}

}  // namespace

TEST_CASE("a verdict is that of the rules for each bit, wherever the blocks end") {
    Design design;
    design.interface = {
        .inputs = {{"rst"}}, .outputs = {{"low", 5}, {"high", 65, 5}}, .resets = {{"rst"}}, .reset_steps = opening};
    std::size_t failed = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        std::vector<std::vector<Said>> said;
        std::vector<Test> tests(8);
        for (Test& test : tests) {
            for (const Said& step : said.emplace_back(random_steps(said.size() % 3 != 0, random)))
                test.rows.push_back(step.row);
        }
        std::size_t judged_tests = 0;
        Judge judge(design, nullptr, OracleKind::model);
        if (seed % 2 == 0) judge.recall = [](std::uint64_t) { return Test(); };
        judge.on_test = [&](const Judged& judged) {
            std::vector<Fault> faults;
            faults.reserve(judged.verdict.mismatches.size());
            for (const Mismatch& each : judged.verdict.mismatches)
                faults.emplace_back(each.step, each.source, each.port);
            CHECK((Sums(judged.verdict.checked_bits, judged.compared_bits, judged.uncompared_bits,
                        judged.verdict.mismatch_count, faults) == bit_by_bit(said[judged.test], judged.test % 3 != 0)));
            failed += judged.has_failed() ? 1 : 0;
            return judged.test == judged_tests++;
        };
        Cutter cutter(tests, 1, width, 1 + random.below(30));
        for (PlayedBlock played; cutter.next(played.block); judge.take(played)) {
            played.find_openings(design.interface);
            fill_in(played, said);
        }
        CHECK(judged_tests == tests.size());
    }
    CHECK((failed > 50 && failed < 300));
}

}  // namespace hilt::testing
