// Large memories as arrays, against a plain model and against the netlist that has a register for each bit.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/check/checker/array.hpp"
#include "host/engine/graph/random.hpp"
#include "host/model/design/large_memories.hpp"
#include "host/run/prediction/memory_array.hpp"
#include "host/run/prediction/predictor.hpp"
#include "tests/host/frontend/verilog/source.hpp"

namespace hilt::testing {
namespace {

/// Each bit is unknown once in `odds` times.
Masked partly_known(Random& random, std::size_t width, std::uint64_t odds) {
    Masked word = Masked::unchecked(width);
    for (std::size_t i = 0; i < width; ++i) {
        word.care.set(i, !random.one_in(odds));
        word.value.set(i, word.care[i] && random.one_in(2));
    }
    return word;
}

char digit_at(const Masked& word, std::size_t bit) {
    if (!word.care[bit]) return 'x';
    return word.value[bit] ? '1' : '0';
}

std::string digits_in(const Masked& word) {
    std::string digits;
    for (std::size_t i = 0; i < word.care.width(); ++i) digits += digit_at(word, i);
    return digits;
}

/// A digit for each bit.
struct PlainMemory {
    explicit PlainMemory(const LargeMemory& memory)
        : width(memory.width), index_width(memory.index_width), digits(digits_in(*memory.image)) {
        digits.resize(width << index_width, 'x');
        if (memory.others_are_zero) std::ranges::replace(digits, 'x', '0');
    }

    [[nodiscard]] std::string read(const Masked& index) const {
        std::string word;
        for (std::size_t at = 0; at >> index_width == 0; ++at) {
            if (!index.matches(Bits(index_width, at))) continue;
            if (word.empty()) word = digits.substr(at * width, width);
            for (std::size_t i = 0; i < width; ++i) word[i] = word[i] == digits[(at * width) + i] ? word[i] : 'x';
        }
        return word;
    }

    void write(const Masked& index, const Masked& enable, const Masked& data) {
        for (std::size_t at = 0; at >> index_width == 0; ++at) {
            for (std::size_t i = 0; i < width && index.matches(Bits(index_width, at)); ++i) {
                char& digit = digits[(at * width) + i];
                if (digit_at(enable, i) == '0' || digit == digit_at(data, i)) continue;
                digit = index.care.all() && enable.care[i] ? digit_at(data, i) : 'x';
            }
        }
    }

    std::size_t width;
    std::size_t index_width;
    std::string digits;
};

/// Two write ports, one of them with byte enables; a read whose address is read; and words that do not fill the index.
constexpr std::string_view two_ports = R"(module top(input clk, input [2:0] we, input [11:0] a, b, input [15:0] d,
           output [15:0] now, chained, output logic [15:0] late);
    logic [15:0] mem [2100];
    initial for (int i = 0; i < 100; i++) mem[i] = 16'(i * 77);
    always_ff @(posedge clk) begin
        if (we[0]) mem[a][7:0] <= d[7:0];
        if (we[1]) mem[a][15:8] <= d[15:8];
        if (we[2]) mem[b] <= ~d;
        late <= mem[b];
    end
    assign now = mem[a];
    assign chained = mem[now[5:0]];
endmodule)";

Test random_accesses(const Interface& interface, Random& random, bool has_unknowns) {
    Test test{"t"};
    const std::vector<std::uint64_t> addresses{0, 1, 2, 3, 63, 64, 99, 100, 101, 700, 701, 2047, 2048, 2099, 2100};
    while (test.rows.size() < 120) {
        Row row{Bits(interface.input_width()), Masked::unchecked(interface.output_width()), 1 + random.below(2)};
        for (const Port& port : interface.inputs)
            row.inputs.assign(port.offset, Bits(port.width, port.width == 12 ? random.pick(addresses) : random.word()));
        if (has_unknowns) row.unknown = ~partly_known(random, interface.input_width(), 200).care;
        test.rows.push_back(row);
    }
    return test;
}

/// Returns how many bits only `more` knows.
std::size_t check_knows_all_of(const MaskedTrace& more, const MaskedTrace& less) {
    std::size_t further = 0;
    for (std::uint64_t step = 0; step < less.care.steps(); ++step) {
        CAPTURE(step);
        const Bits known = less.care.at(step);
        REQUIRE_FALSE((known & (~more.care.at(step) | (more.value.at(step) ^ less.value.at(step)))).any());
        further += (more.care.at(step) & ~known).count();
    }
    return further;
}

}  // namespace

TEST_CASE("the arrays of the prediction and of the checker know exactly what a plain model knows") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Random random(seed);
        const std::size_t width = random.one_in(5) ? 70 : 5;
        const LargeMemory memory{"m", width, 6 + random.below(2),
                                 std::make_shared<Masked>(partly_known(random, width * random.below(65), 30)),
                                 random.one_in(2)};
        MemoryArray predicted(memory);
        check::Array checked(memory);
        PlainMemory plain(memory);
        std::vector<Masked> indices;
        while (indices.size() < 12)
            indices.push_back(partly_known(random, memory.index_width, random.one_in(4) ? 2 : 30));
        const std::vector values{partly_known(random, width, 20), Masked::exactly(Bits(width)),
                                 Masked::exactly(Bits::ones(width))};
        for (std::size_t step = 0; step < 100; ++step) {
            CAPTURE(seed, step);
            if (random.one_in(40)) {
                predicted.power_up();
                checked.power_up();
                plain = PlainMemory(memory);
            }
            const Masked& index = random.pick(indices);
            REQUIRE(digits_in(predicted.read(index)) == plain.read(index));
            REQUIRE(digits_in(checked.read(index)) == plain.read(index));
            const std::vector write{random.pick(indices), random.pick(values), random.pick(values)};
            const std::string before = plain.digits;
            plain.write(write[0], write[1], write[2]);
            predicted.write(write[0], write[1], write[2]);
            REQUIRE((checked.write(write[0], write[1], write[2]) || plain.digits == before));
        }
    }
}

TEST_CASE("an array knows all that a register for each bit knows, and the search's netlist knows no more") {
    const PowerUp power_up = GENERATE(PowerUp::unknown, PowerUp::zero);
    Source source(two_ports, {.power_up = power_up});
    const Design design = source.design();
    source.options.has_first_rules = true;
    const Design exact = source.design();
    REQUIRE(design.netlist.aig.latches().size() < 1000);
    REQUIRE(exact.netlist.aig.latches().size() > 33'600);
    Netlist forgetful = design.netlist;
    forgetful.large_memories.reset();

    Predictor with_array(design, false);
    Predictor with_registers(exact, false);
    Predictor with_queue(design, forgetful, false);
    Random random(1);
    for (const bool has_unknowns : {false, false, true, true}) {
        const Test test = random_accesses(design.interface, random, has_unknowns);
        const MaskedTrace outputs = with_array.outputs(test);
        const std::size_t beyond_registers = check_knows_all_of(outputs, with_registers.outputs(test));
        if (!has_unknowns && power_up == PowerUp::zero) CHECK(beyond_registers < 100);
        CHECK(check_knows_all_of(outputs, with_queue.outputs(test)) > 0);
    }
}

}  // namespace hilt::testing
