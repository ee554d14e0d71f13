#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/aiger.hpp"
#include "host/engine/graph/rails.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/prove/abc.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

Sequence random_inputs(Random& random, std::size_t width) {
    Sequence sequence;
    while (sequence.steps() < 12) {
        const Bits inputs(width, random.word());
        sequence.append(inputs, 1 + random.below(3));
    }
    return sequence;
}

}  // namespace

TEST_CASE("every lane of the simulator agrees with the interpreter") {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const RandomGraph graph(seed, 3, 4);
        Random random(seed);
        std::vector<Sequence> sequences(lane_count);
        for (Sequence& sequence : sequences) sequence = random_inputs(random, 3);
        const Lit root = graph.lits.back();
        Simulator simulator(graph.aig, std::span(&root, 1));
        Player player(simulator, sequences);
        std::vector<std::vector<bool>> values(lane_count);
        for (Lanes active = player.next(); active != 0; active = player.next()) {
            for (std::size_t lane = 0; lane < lane_count; ++lane) {
                if ((active & lane_bit(lane)) != 0) values[lane].push_back(simulator.in_lane(lane, root));
            }
        }
        for (std::size_t lane = 0; lane < lane_count; ++lane)
            CHECK(values[lane] == interpret(graph.aig, root, sequences[lane]));
    }
}

TEST_CASE("a rail is true only if no value of the unknown inputs says otherwise") {
    std::size_t known = 0;
    std::size_t unknown = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        RandomGraph graph(seed, 4, 3);
        const Rails rails(graph.aig, 2, graph.lits);
        Random random(seed);
        const Sequence driven = random_inputs(random, 2);
        Sequence actual;
        for (const Sequence::Hold& hold : driven.holds()) {
            for (std::uint64_t i = 0; i < hold.steps; ++i)
                actual.append(Bits(4, hold.inputs.words()[0] | (random.word() << 2U)));
        }
        for (const Lit lit : graph.lits) {
            const std::vector<bool> values = interpret(graph.aig, lit, actual);
            const std::vector<bool> ones = interpret(graph.aig, rails.surely(lit), driven);
            const std::vector<bool> zeros = interpret(graph.aig, rails.surely(!lit), driven);
            for (std::size_t step = 0; step < values.size(); ++step) {
                REQUIRE_FALSE((values[step] ? zeros : ones)[step]);
                ++(ones[step] || zeros[step] ? known : unknown);
            }
        }
    }
    CHECK(known > unknown / 2);
    CHECK(unknown > 0);
}

TEST_CASE("rails that drop the ways which are never selected know exactly what the others know") {
    std::size_t spared = 0;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        Aig aig;
        Word selects{aig.add_input(), aig.add_input()};
        Word latches(3);
        for (Lit& latch : latches) selects.push_back(latch = aig.add_latch(random.one_in(2)));
        // As in synthesis, an unknown input mostly lies where the way to it contradicts itself.
        const auto way = [&](const auto& self, const Word& taken) -> Lit {
            if (taken.size() == 3) return random.one_in(60) ? aig.add_input() : random.pick(selects) ^ random.one_in(2);
            const Lit select = random.pick(selects);
            const auto side = [&](Lit condition) {
                if (std::ranges::find(taken, !condition) != taken.end()) return aig.add_input();
                Word further = taken;
                further.push_back(condition);
                return self(self, further);
            };
            const Lit if_true = side(select);
            return aig.choose(select, if_true, side(!select));
        };
        Word roots = latches;
        for (const Lit latch : latches) aig.set_next(latch, roots.emplace_back(way(way, {})));
        Aig plain = aig;
        const Rails of_plain(plain, 2, roots);
        const Rails rails(aig, 2, roots, std::span<const Lit>());
        const Sequence driven = random_inputs(random, 2);
        for (const Lit root : roots) {
            for (const Lit lit : {root, !root})
                REQUIRE(interpret(aig, rails.surely(lit), driven) == interpret(plain, of_plain.surely(lit), driven));
        }
        spared += plain.latches().size() - aig.latches().size();
    }
    CHECK(spared > 150);
}

TEST_CASE("arithmetic on words is that of C++, for all operands of four bits") {
    Aig aig;
    const auto number = [](const Word& word) {
        int value = 0;
        for (std::size_t i = 0; i < word.size(); ++i) value += word[i] == always ? 1 << i : 0;
        return value;
    };
    for (int a = 0; a < 16; ++a) {
        for (int b = 0; b < 16; ++b) {
            CAPTURE(a, b);
            const Word left = constant_word(a, 4);
            const Word right = constant_word(b, 4);
            const int signed_a = a < 8 ? a : a - 16;
            const int signed_b = b < 8 ? b : b - 16;
            CHECK(number(sum(aig, left, right)) == ((a + b) & 15));
            CHECK(number(difference(aig, left, right)) == ((a - b) & 15));
            CHECK(number(product(aig, left, right)) == ((a * b) & 15));
            CHECK(less(aig, left, right, false) == Lit::constant(a < b));
            CHECK(less(aig, left, right, true) == Lit::constant(signed_a < signed_b));
            CHECK(number(shifted_up(aig, left, right, never)) == ((a << b) & 15));
            CHECK(number(shifted_down(aig, left, right, left.back())) == ((signed_a >> b) & 15));
            int raised = 1;
            for (int i = 0; i < b; ++i) raised = (raised * a) & 15;
            CHECK(number(power(aig, left, right)) == raised);
            if (b == 0) continue;
            CHECK(number(divided(aig, left, right, false).quotient) == a / b);
            CHECK(number(divided(aig, left, right, false).remainder) == a % b);
            CHECK(number(divided(aig, left, right, true).quotient) == ((signed_a / signed_b) & 15));
            CHECK(number(divided(aig, left, right, true).remainder) == ((signed_a % signed_b) & 15));
        }
    }
}

TEST_CASE("a graph keeps its behaviour through AIGER and through ABC's simplification") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const RandomGraph graph(seed, 3, 4);
        const Circuit circuit = cone_of(graph.aig, graph.lits);
        Random random(seed);
        const Sequence inputs = random_inputs(random, 3);
        for (const Circuit& copy : {from_aiger(to_aiger(circuit)), simplified(circuit, {})}) {
            for (std::size_t i = 0; i < graph.lits.size(); ++i) {
                CHECK(interpret(copy.aig, copy.outputs[i], inputs) == interpret(graph.aig, graph.lits[i], inputs));
            }
        }
    }
}

TEST_CASE("the miter check agrees with exhaustive search", "[slow]") {
    std::set<Answer> answers;
    const RandomGraph graph(3, 2, 5);
    for (const Lit lit : graph.lits) {
        const Circuit cone = cone_of(graph.aig, std::span(&lit, 1));
        const Answer expected = is_reachable(graph.aig, lit) ? Answer::yes : Answer::no;
        CHECK(miter_differs(cone, {}) == expected);
        answers.insert(expected);
    }
    CHECK(answers.size() == 2);
}
