// The emitter against the interpreter, on seeded random diagrams.

#include <map>
#include <random>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/frontend/circuit/components.hpp"
#include "host/frontend/load.hpp"
#include "host/model/vectors/oracle.hpp"
#include "host/run/prediction/predictor.hpp"
#include "host/run/targets/simulators.hpp"
#include "tests/host/frontend/circuit/fixture.hpp"

namespace hilt::testing {
namespace {

using Words = std::vector<std::string>;

const Words integer_types{"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"};
const Words logic{"not", "and", "or", "xor", "iff", "implies"};
const Words comparisons{"eq", "neq", "lt", "leq", "gt", "geq"};
const Words arithmetic{"add", "sub", "mul", "div", "mod", "minus", "ite", "cast", "latch"};

/// Values at which arithmetic goes wrong, more often than not.
std::uint64_t edgy(std::mt19937_64& random, std::size_t width) {
    const std::uint64_t top = std::uint64_t{1} << (width - 1);
    const std::vector<std::uint64_t> values{
        0, 1, ~std::uint64_t{0}, top, top - 1, random() % 8, ~(random() % 8), random(), random()};
    return values[random() % values.size()] & (top | (top - 1));
}

/// Every block is an output, so that no fault is masked.
class RandomSheet {
public:
    RandomSheet(std::uint64_t seed, Words types) : random_(seed), types_(std::move(types)) {
        types_.emplace_back("bool");
        for (const std::string& type : types_) {
            for (const char* name : {"a_", "b_"}) nets_[type].push_back(sheet_.input(name + type, type));
        }
    }

    /// With `of_inputs`, its operands are the two inputs of the type.
    void add(const std::string& op, const std::string& type, bool of_inputs = false) {
        Words operands = of_inputs ? Words{nets_[type][0], nets_[type][1]} : Words{any(nets_[type]), operand(type)};
        if (op == "not" || op == "minus") operands.pop_back();
        if (op == "ite") operands.insert(operands.begin(), operand("bool"));
        if ((op == "and" || op == "xor" || op == "add") && random_() % 2 == 0) operands.push_back(operand(type));
        if (op == "latch") {
            const std::string id =
                sheet_.block("latch", "", fmt::format(R"("type": "{}")", type), {{"init", operands[1]}});
            latches_.emplace_back(id, type);
            keep(id, type);
        } else if (op == "cast") {
            keep(sheet_.gate("cast_to_" + type, {operand(any(types_))}), type);
        } else {
            keep(sheet_.gate(op, operands), std::ranges::count(comparisons, op) != 0 ? "bool" : type);
        }
    }

    void add_any() {
        const std::string type = any(types_);
        add(any(type == "bool"       ? (random_() % 4 != 0 ? logic : Words{"ite", "latch", "eq"})
                : random_() % 4 != 0 ? arithmetic
                                     : comparisons),
            type);
    }

    void add(const circuit::Component& component) {
        const std::string id =
            sheet_.block("component", "",
                         fmt::format(R"("symbol": "{}", "params": {{"t": "int8", "typ": "int8"}})", component.symbol));
        const Words numbers{"in0", "in1", "limit", "init", "increment", "d", "pv", "pt"};
        for (const Words& pins : {component.direct_pins, component.stored_pins}) {
            for (const std::string& pin : pins)
                sheet_.wire(operand(std::ranges::count(numbers, pin) != 0 ? "int8" : "bool"), id, pin);
        }
        for (std::size_t i = 0; i < component.outputs.size(); ++i) sheet_.output("", fmt::format("{}.{}", id, i));
    }

    Emitted finish() {
        for (const auto& [id, type] : latches_) sheet_.wire(operand(type), id, "next");
        return sheet_.load().emitted;
    }

private:
    std::string any(const Words& words) { return words[random_() % words.size()]; }

    std::string operand(const std::string& type) {
        if (random_() % 4 != 0) return any(nets_[type]);
        if (type == "bool") return sheet_.constant(any({"true", "false"}));
        const circuit::Type known = *circuit::type_named(type);
        const std::uint64_t bits = edgy(random_, known.width);
        const unsigned spare = 64 - known.width;
        return sheet_.constant(
            known.is_signed ? std::to_string(static_cast<std::int64_t>(bits << spare) >> spare) : std::to_string(bits),
            any({type, "int"}));
    }

    void keep(const std::string& id, const std::string& type) {
        nets_[type].push_back(id);
        sheet_.output("", id);
    }

    std::mt19937_64 random_;
    Words types_;
    Sheet sheet_;
    std::map<std::string, Words> nets_;
    std::vector<std::pair<std::string, std::string>> latches_;
};

/// It opens with reset or not, and resets now and then.
Test random_test(const Interface& interface, std::uint64_t seed, std::size_t steps) {
    std::mt19937_64 random(seed);
    Test test{"t"};
    for (std::size_t step = 0; step < steps; ++step) {
        Bits inputs(interface.input_width());
        for (const Port& port : interface.inputs)
            inputs.assign(port.offset, Bits(port.width, edgy(random, port.width)));
        test.append({interface.with_reset(inputs, step == 0 ? seed % 2 == 0 : random() % 16 == 0),
                     Masked::unchecked(interface.output_width())});
    }
    return test;
}

void require_same(const Interface& interface, const Trace& actual, const Trace& expected) {
    REQUIRE(actual.steps() == expected.steps());
    for (std::uint64_t step = 0; step < actual.steps(); ++step) {
        if (actual.at(step) == expected.at(step)) continue;
        for (const Port& port : interface.outputs) {
            CAPTURE(step, port.name);
            REQUIRE(actual.at(step).slice(port.offset, port.width).hex() ==
                    expected.at(step).slice(port.offset, port.width).hex());
        }
    }
}

Trace run_on_icarus(const Emitted& emitted, const Interface& interface, const Test& test) {
    Words connections{".clk(clock)"};
    for (const Port& port : interface.inputs)
        connections.push_back(fmt::format(".{}(in[{}+:{}])", port.name, port.offset, port.width));
    for (const Port& port : interface.outputs)
        connections.push_back(fmt::format(".{}(out[{}+:{}])", port.name, port.offset, port.width));
    std::string steps;
    for (const Row& row : test.rows) {
        steps += fmt::format("in = {}'h{}; repeat ({}) begin #1 $display(\"%b\", out); clock = 1; #1 clock = 0; end\n",
                             row.inputs.width(), row.inputs.hex(), row.repeat);
    }
    const Workspace workspace;
    workspace.write("all.v",
                    fmt::format("{}module bench; reg clock = 0; reg [{}-1:0] in; wire [{}-1:0] out; {} "
                                "dut({});\ninitial begin {} end endmodule\n",
                                emitted.design.texts[0].text, interface.input_width(), interface.output_width(),
                                interface.top, fmt::join(connections, ",\n"), steps));
    REQUIRE(run_process({{"iverilog", "-g2005", "-o", "all.vvp", "all.v"}, workspace.path()}).ok());
    std::istringstream lines(run_process({{"vvp", "-n", "all.vvp"}, workspace.path()}).output);
    Trace trace(interface.output_width());
    for (std::string line; std::getline(lines, line);) {
        REQUIRE(line.find_first_not_of("01") == std::string::npos);
        Bits bits(trace.width());
        for (std::size_t bit = 0; bit < bits.width(); ++bit) bits.set(bit, line.at(line.size() - 1 - bit) == '1');
        trace.push_back(bits);
    }
    return trace;
}

}  // namespace

TEST_CASE("the netlists of random circuits agree with their interpreters, and have no unknown bit", "[slow]") {
    for (std::uint64_t seed = 0; seed < 32; ++seed) {
        RandomSheet sheet(seed, {integer_types[seed % 8], integer_types[seed / 8]});
        sheet.add(seed % 16 < 8 ? "div" : "mod", integer_types[seed % 8], seed < 16);
        for (int i = 0; i < 24; ++i) sheet.add_any();
        const Emitted emitted = sheet.finish();
        CAPTURE(seed, emitted.design.texts[0].text);
        if (seed % 4 == 0) {
            require_clean(emitted);
            CHECK_NOTHROW(load_design({.texts = emitted.design.texts, .resets_high = emitted.design.resets_high}));
        }
        const Design design = load_design(emitted.design);
        const Test test = random_test(design.interface, seed, 100);
        const MaskedTrace actual = Predictor(design, false).outputs(test);
        const MaskedTrace expected = emitted.interpreter(design.interface)->expect(test);
        require_same(design.interface, actual.care, expected.care);
        require_same(design.interface, actual.value, expected.value);
    }
}

TEST_CASE("a circuit with every operator, type and component agrees with its interpreter on Verilator and Icarus",
          "[slow]") {
    RandomSheet sheet(1, integer_types);
    for (const std::string& type : integer_types) {
        for (const Words& ops : {arithmetic, comparisons}) {
            for (const std::string& op : ops) sheet.add(op, type, true);
        }
    }
    for (const std::string& op : logic) sheet.add(op, "bool");
    for (int i = 0; i < 100; ++i) sheet.add_any();
    for (const circuit::Component& component : circuit::components()) sheet.add(component);
    const Emitted emitted = sheet.finish();
    require_clean(emitted);

    const Design design = load_design(emitted.design);
    const Interface& interface = design.interface;
    const std::vector<Test> tests{random_test(interface, 2, 1000)};
    const Trace expected = emitted.interpreter(interface)->expect(tests[0]).value;
    require_same(interface, run_on_icarus(emitted, interface, tests[0]), expected);
    const Trace actual = play_test(open_simulators(design, 1).responder(), interface, tests[0]);
    require_same(interface, actual, expected);
}

}  // namespace hilt::testing
