#include <algorithm>
#include <memory>
#include <optional>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/rails.hpp"
#include "host/engine/search/fuzz/solve_along.hpp"
#include "host/engine/search/search.hpp"
#include "host/engine/search/sketch.hpp"
#include "host/engine/simulate/wide_simulator.hpp"
#include "tests/host/engine/counters.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

Word add_port(Aig& aig, InputShape& shape, std::size_t width) {
    shape.interface.inputs.push_back({"in", width, aig.inputs().size()});
    Word port(width);
    for (Lit& bit : port) bit = aig.add_input();
    return port;
}

Lit is_value(Aig& aig, const Word& word, std::uint64_t value) {
    return equal(aig, word, constant_word(value, word.size()));
}

Word both_values_of_latches(const Aig& aig) {
    Word lits;
    for (const Aig::Latch& latch : aig.latches()) lits.insert(lits.end(), {latch.value, !latch.value});
    return lits;
}

std::vector<std::uint64_t> values_of(const Sequence& sequence) {
    std::vector<std::uint64_t> values;
    for (const auto& [inputs, steps] : sequence.holds()) values.insert(values.end(), steps, inputs.words()[0]);
    return values;
}

/// The inputs of each step of a witness, or none.
std::vector<std::uint64_t> seek(const Aig& aig, const InputShape& shape, Lit goal, const SearchSettings& settings,
                                const Word& landmarks, std::span<const Sequence> leads = {}) {
    Search search(aig, shape, landmarks, settings);
    search.add({goal, goal});
    search.follow(leads);
    search.run([](std::string_view) {});
    return search.status(0) == GoalStatus::reached ? values_of(search.witness(0)) : std::vector<std::uint64_t>();
}

/// Shifts one bit into a checksum whose polynomial is given without its top bit.
Word shifted_in(Aig& aig, const Word& checksum, Lit bit, std::uint64_t polynomial) {
    const Lit feedback = aig.differ(checksum.back(), bit);
    Word next;
    for (std::size_t i = 0; i < checksum.size(); ++i)
        next.push_back(aig.differ(i == 0 ? never : checksum[i - 1], (polynomial >> i & 1U) != 0 ? feedback : never));
    return next;
}

std::uint64_t shifted_in(std::uint64_t checksum, std::size_t width, bool bit, std::uint64_t polynomial) {
    const bool feedback = ((checksum >> (width - 1) & 1U) != 0) != bit;
    return ((checksum << 1U) ^ (feedback ? polynomial : 0)) & ((std::uint64_t{1} << width) - 1);
}

}  // namespace

TEST_CASE("the wide simulator agrees with an interpreter in every lane, from any state") {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        CAPTURE(seed);
        const RandomGraph graph(seed, 5, 9);
        Random random(seed);
        WideSimulator simulator(graph.aig, graph.lits, 5);
        std::vector<Bits> states;
        std::vector<std::uint64_t> inputs;
        std::vector<const Bits*> starts;
        states.reserve(Wide::lanes);
        while (states.size() < Wide::lanes) {
            starts.push_back(&states.emplace_back(9, random.word()));
            inputs.push_back(random.below(32));
        }
        simulator.set_states(starts);
        simulator.set_inputs(inputs.data(), 1);
        simulator.evaluate();
        std::size_t wrong = 0;
        for (const Lit lit : graph.lits) {
            bool is_ever_true = false;
            for (std::size_t lane = 0; lane < Wide::lanes; ++lane) {
                const bool value = interpret(graph.aig, lit, states[lane].words()[0], inputs[lane]);
                wrong += value != ((simulator.lanes(simulator.place(lit), lane / 64) >> (lane % 64) & 1U) != 0) ? 1 : 0;
                is_ever_true = is_ever_true || value;
            }
            CHECK(simulator.first_true(Word{never, simulator.place(lit)}) == (is_ever_true ? 1 : 2));
        }
        simulator.advance();
        for (std::size_t lane = 0; lane < Wide::lanes; ++lane)
            wrong +=
                simulator.state(lane) != Bits(9, next_state(graph.aig, states[lane].words()[0], inputs[lane])) ? 1 : 0;
        CHECK(wrong == 0);
    }
}

TEST_CASE("solving along a run gives a long frame its checksum") {
    constexpr std::uint64_t polynomial = 0x04c1'1db7;
    constexpr std::uint64_t residue = 0x1234'abcd;
    constexpr std::uint64_t length = 200;
    Aig aig;
    InputShape shape;
    const Word byte = add_port(aig, shape, 8);
    const Lit valid = add_port(aig, shape, 1).front();
    const std::vector<Word> registers{add_register(aig, 32), add_register(aig, 8)};
    Word next = registers[0];
    for (const Lit bit : byte) next = shifted_in(aig, next, bit, polynomial);
    set_next(aig, registers[0], chosen(aig, valid, next, registers[0]));
    set_next(aig, registers[1], chosen(aig, valid, plus(aig, registers[1], 1), registers[1]));
    const Lit accepted = aig.both(is_value(aig, registers[1], length), is_value(aig, registers[0], residue));

    Random random(1);
    Sequence frame;
    while (frame.steps() <= length) frame.append(Bits(9, 256 + random.below(256)));
    Frontier frontier(aig, 9, {});
    frontier.goals().push_back({{accepted, accepted}});
    frontier.focus({});
    frontier.sample(std::span(&frame, 1), {});
    fuzz::RunSolver solver(aig, shape, registers, random);
    std::optional<fuzz::RunSolver::Solution> solution;
    for (int tries = 0; tries < 20 && !solution; ++tries)
        solution = solver.solve(frontier.samples().back(), accepted, 256, 100'000'000, {});
    const auto [start, steps] = solution.value();

    std::vector<std::uint64_t> values = values_of(frame.slice(0, start->depth()));
    std::ranges::copy(values_of(steps), std::back_inserter(values));
    std::erase_if(values, [](std::uint64_t value) { return value < 256; });
    REQUIRE(values.size() >= length);
    std::uint64_t checksum = 0;
    for (std::size_t bit = 0; bit < 8 * length; ++bit)
        checksum = shifted_in(checksum, 32, (values[bit / 8] >> (bit % 8) & 1U) != 0, polynomial);
    CHECK(checksum == residue);
}

TEST_CASE("slopes lead to a key that is written a byte at a time") {
    constexpr std::uint64_t key = 0x5ac3'9617'e84b'2df0;
    Aig aig;
    InputShape shape;
    const Word byte = add_port(aig, shape, 8);
    const Word address = add_port(aig, shape, 4);
    Word stored;
    for (std::uint64_t i = 0; i < 8; ++i) {
        const Word part = add_register(aig, 8);
        set_next(aig, part, chosen(aig, is_value(aig, address, i), byte, part));
        stored.insert(stored.end(), part.begin(), part.end());
    }
    const Lit opens = is_value(aig, stored, key);
    const Word landmarks = both_values_of_latches(aig);
    CHECK(seek(aig, shape, opens, {.most_effort = 1, .only_simulates = true, .goes_deep = false}, landmarks).empty());
    const std::vector<std::uint64_t> writes =
        seek(aig, shape, opens, {.most_effort = 2, .only_simulates = true}, landmarks);
    REQUIRE(!writes.empty());
    std::uint64_t written = 0;
    for (const std::uint64_t write : std::span(writes).first(writes.size() - 1)) {
        const std::uint64_t shift = 8 * (write >> 8U);
        if (shift < 64) written = (written & ~(std::uint64_t{255} << shift)) | ((write & 255U) << shift);
    }
    CHECK(written == key);
    CHECK(writes == seek(aig, shape, opens, {.jobs = 3, .most_effort = 2, .only_simulates = true}, landmarks));
}

TEST_CASE("the fuzzer passes a comparison whose verdict is read long after") {
    constexpr std::uint64_t key = 0xc3a5'9617'2b;
    Aig aig;
    InputShape shape;
    const Word byte = add_port(aig, shape, 8);
    const Word count = add_register(aig, 6);
    set_next(aig, count, plus(aig, count, 1));
    const Word window = add_register(aig, 40);
    Word shifted = byte;
    shifted.insert(shifted.end(), window.begin(), window.end() - 8);
    set_next(aig, window, shifted);
    // It is false at first, so no value of it is new.
    const Word is_wrong = add_register(aig, 1);
    set_next(aig, is_wrong, {aig.choose(is_value(aig, count, 8), !is_value(aig, window, key), is_wrong[0])});
    const Lit accepted = aig.both(is_value(aig, count, 50), !is_wrong[0]);
    const std::vector<std::uint64_t> bytes =
        seek(aig, shape, accepted, {.most_effort = 2, .only_simulates = true}, both_values_of_latches(aig));
    REQUIRE(bytes.size() % 64 == 51);
    std::uint64_t given = 0;
    for (const std::uint64_t value : std::span(bytes).last(48).first(5)) given = (given << 8U) | value;
    CHECK(given == key);
}

TEST_CASE("a port is wired to a register that the outputs show") {
    constexpr std::uint64_t polynomial = 0x1021;
    Aig aig;
    InputShape shape;
    const Word reply = add_port(aig, shape, 16);
    const Word request = add_register(aig, 16);
    set_next(aig, request, shifted_in(aig, request, always, polynomial));
    const Word streak = add_register(aig, 8);
    set_next(aig, streak, chosen(aig, equal(aig, reply, request), plus(aig, streak, 1), constant_word(0, 8)));
    const Lit done = is_value(aig, streak, 200);
    const SearchSettings settings{.most_effort = 1, .only_simulates = true, .goes_deep = false};
    CHECK(seek(aig, shape, done, settings, {}).empty());
    shape.shown = request;
    const std::vector<std::uint64_t> replies = seek(aig, shape, done, settings, {});
    std::uint64_t asked = 0;
    std::uint64_t right = 0;
    for (std::size_t step = 0; step + 1 < replies.size(); ++step) {
        right = replies[step] == asked ? right + 1 : 0;
        asked = shifted_in(asked, 16, true, polynomial);
    }
    CHECK(right % 256 == 200);
}

TEST_CASE("the search goes on from a state in the middle of a lead, in which nothing was new") {
    constexpr std::uint64_t polynomial = 0x04c1'1db7;
    Aig aig;
    InputShape shape;
    const Lit bit = add_port(aig, shape, 1).front();
    const Word command = add_port(aig, shape, 4);
    const Word checksum = add_register(aig, 32);
    set_next(aig, checksum, shifted_in(aig, checksum, bit, polynomial));
    Random random(1);
    Sequence lead;
    std::uint64_t value = 0;
    std::uint64_t midway = 0;
    while (lead.steps() < 600) {
        if (lead.steps() == 333) midway = value;
        const bool given = random.one_in(2);
        lead.append(Bits(5, given ? 1 : 0));
        value = shifted_in(value, 32, given, polynomial);
    }
    const Lit goal = aig.both(is_value(aig, checksum, midway), is_value(aig, command, 9));
    const std::vector<std::uint64_t> steps =
        seek(aig, shape, goal, {.most_effort = 1, .only_simulates = true}, {}, std::span(&lead, 1));
    REQUIRE(steps.size() == 334);
    CHECK(steps.back() / 2 == 9);
    CHECK(std::ranges::equal(std::span(steps).first(333), values_of(lead.slice(0, 333)), {},
                             [](std::uint64_t step) { return step % 2; }));
}

TEST_CASE("a sketch confirms just those witnesses that rest on no unknown bit") {
    std::size_t confirmed = 0;
    std::size_t refused = 0;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        CAPTURE(seed);
        RandomGraph graph(seed, 3, 5);
        const std::uint32_t plain = graph.aig.size();
        const Rails rails(graph.aig, 2, graph.lits);
        InputShape shape{{.inputs = {{"in", 2}}}};
        for (std::uint32_t code = 0; code < 2 * plain; ++code) {
            const Lit rail = rails.surely(Lit::from_code(code));
            if (rail != unset && rail.node() >= plain) shape.rails.emplace_back(rail, Lit::from_code(code));
        }
        Frontier real(graph.aig, 2, {});
        for (const Lit lit : graph.lits) real.goals().push_back({{rails.surely(lit), lit}});
        real.focus({});
        Sketch sketch(real, shape, {});
        sketch.catch_up({});
        Frontier& own = sketch.frontier();
        own.focus({});
        Random random(seed);
        Sequence run;
        while (run.steps() < 40) run.append(Bits(2, random.word()));
        own.play(own.power_up(), run);
        const std::vector<GoalRecord> sketched = own.goals();
        if (seed == 0) {
            Sketch late(real, shape, {});
            late.catch_up({});
            late.frontier().focus({});
            REQUIRE(late.frontier().play(late.frontier().power_up(), run) > 0);
            late.confirm(Deadline(Deadline::Seconds(0)));
            CHECK(real.open_goals().size() == real.goals().size());
        }
        sketch.confirm({});
        sketch.catch_up({});
        for (GoalId id = 0; id < sketched.size(); ++id) {
            const Lit goal = real.goals()[id].goal.surely;
            const bool is_real = std::ranges::count(interpret(graph.aig, goal, run), true) != 0;
            if (is_real) CHECK(sketched[id].status == GoalStatus::reached);
            if (real.goals()[id].status == GoalStatus::reached) {
                CHECK(interpret(graph.aig, goal, real.witness(id)).back());
                ++confirmed;
            } else if (sketched[id].status == GoalStatus::reached) {
                CHECK(!interpret(graph.aig, goal, sketched[id].state->way()).back());
                CHECK(own.goals()[id].status == GoalStatus::dropped);
                ++refused;
            }
        }
    }
    CHECK(confirmed > 0);
    CHECK(refused > 0);
}

TEST_CASE("a long line of states is released without overflowing the stack") {
    StateRef state = std::make_shared<ReachedState>(nullptr, Sequence(), Bits(1), Bits(1));
    const std::weak_ptr<const ReachedState> first = state;
    for (int i = 0; i < 500'000; ++i) state = std::make_shared<ReachedState>(state, Sequence(), Bits(1), Bits(1));
    state.reset();
    CHECK(first.expired());
}
