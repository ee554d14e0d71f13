// The interpreter against descriptions that have no gates in them.

#include <deque>
#include <map>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fmt/format.h>

#include "host/frontend/circuit/components.hpp"
#include "host/frontend/circuit/interpreter.hpp"
#include "tests/host/frontend/circuit/fixture.hpp"

namespace hilt::testing {
namespace {

using Pins = std::map<std::string, int>;
using Values = std::vector<int>;

/// What any one library block keeps between steps.
class Reference {
public:
    explicit Reference(std::string symbol) : symbol_(std::move(symbol)) {}

    Values step(Pins pins) {
        now_ = std::move(pins);
        const Values outputs = symbol_.starts_with("mk_") ? function_block() : storage();
        before_ = now_;
        return outputs;
    }

private:
    static int bit(bool truth) { return truth ? 1 : 0; }
    bool is(const char* pin) { return now_.at(pin) != 0; }
    bool rose(const char* pin) { return is(pin) && (!before_ || before_->at(pin) == 0); }

    Values storage() {
        if (!before_) {
            held_ = sampled_ = now_["init"];
            queue_.assign(symbol_ == "Delay" ? 2 : 4, held_);
        }
        if (symbol_ == "LatchD") return {std::exchange(held_, is("e") ? now_["d"] : held_)};
        if (symbol_.starts_with("FlipFlop")) {
            if (rose("c")) held_ = sampled_;
            if (!is("c")) sampled_ = symbol_ == "FlipFlopD" || is("e") ? now_["d"] : held_;
            return {held_};
        }
        queue_.push_back(now_["d"]);
        const int oldest = queue_.front();
        queue_.pop_front();
        return {oldest};
    }

    Values timer() {
        const int preset = now_["pt"];
        if (!before_ && symbol_ != "mk_ton") held_ = preset;
        const int elapsed = held_;
        const bool running = elapsed < preset;
        if (running) ++held_;
        if (symbol_ == "mk_tp") {
            const bool starts = !running && rose("in");
            if (starts) held_ = 1;
            return {elapsed, bit(running || starts)};
        }
        if (is("in") == (symbol_ == "mk_tof")) held_ = 0;
        return {elapsed, bit(symbol_ == "mk_ton" ? is("in") && !running : is("in") || running)};
    }

    Values function_block() {
        if (symbol_ == "mk_mux") return {now_[is("sel") ? "in1" : "in0"]};
        if (symbol_ == "mk_clock") return {held_ = before_ ? 1 - held_ : now_["phase"], now_["phase"]};
        if (symbol_ == "mk_r_trig") return {bit(rose("clk"))};
        if (symbol_ == "mk_f_trig") return {bit(!is("clk") && (!before_ || before_->at("clk") != 0))};
        if (symbol_ == "mk_sr") return {std::exchange(held_, is("s") ? 1 : is("r") ? 0 : held_)};
        if (symbol_ == "mk_rs") return {std::exchange(held_, is("r") ? 0 : is("s") ? 1 : held_)};
        if (symbol_.starts_with("mk_t")) return timer();
        if (symbol_ == "mk_counter" && !before_) held_ = now_["init"];
        const int count = held_;
        if (symbol_ == "mk_counter") {
            if (is("enable") && count < now_["limit"]) held_ += now_["increment"];
            if (is("reset")) held_ = now_["init"];
            return {count, bit(count >= now_["limit"])};
        }
        const int preset = now_["pv"];
        const bool up = symbol_ != "mk_ctd" && rose("cu");
        const bool down = symbol_ != "mk_ctu" && rose("cd");
        if (up && !down && (symbol_ == "mk_ctud" || count < preset)) ++held_;
        if (down && !up && count > 0) --held_;
        if (now_["load"] != 0) held_ = preset;
        if (now_["reset"] != 0) held_ = 0;
        if (symbol_ == "mk_ctud") return {count, bit(count >= preset), bit(count <= 0)};
        return {count, bit(symbol_ == "mk_ctu" ? count >= preset : count <= 0)};
    }

    std::string symbol_;
    Pins now_;
    std::optional<Pins> before_;
    int held_ = 0;
    int sampled_ = 0;
    std::deque<int> queue_;
};

/// The value of a diagram's first output in step 0, with every input 0.
std::string first_value(const Sheet& sheet) {
    const circuit::Circuit made = sheet.load().circuit;
    const circuit::NetId net = made.sinks.at(0).net;
    return circuit::decimal(circuit::Interpreter(made).step(Bits(64))[net], made.nets[net].type);
}

}  // namespace

TEST_CASE("each library block behaves as its description says") {
    const std::vector<std::string> numbers{"in0", "in1", "limit", "init", "increment", "d", "pv", "pt"};
    REQUIRE(circuit::components().size() == 18);
    for (const circuit::Component& component : circuit::components()) {
        Sheet sheet;
        const std::string id =
            sheet.block("component", "c",
                        fmt::format(R"("symbol": "{}", "params": {{"t": "int8", "length": "4"}})", component.symbol));
        for (const auto& pins : {component.direct_pins, component.stored_pins}) {
            for (const std::string& pin : pins)
                sheet.wire(sheet.input(pin, std::ranges::count(numbers, pin) != 0 ? "int8" : "bool"), id, pin);
        }
        const circuit::Loaded loaded = sheet.load();
        const circuit::Circuit& made = loaded.circuit;
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            std::mt19937_64 random(seed);
            circuit::Interpreter interpreter(made);
            Reference reference(component.symbol);
            for (int step = 0; step < 50; ++step) {
                Pins pins;
                Bits inputs(64);
                std::size_t offset = made.has_state() ? 1 : 0;
                for (const circuit::NetId input : made.nets_of(circuit::Op::input)) {
                    const circuit::Net& net = made.nets[input];
                    const std::string name = net.in_component ? "phase" : net.origin.name;
                    const std::uint64_t value =
                        name == "reset" || name == "load" ? random() % 8 / 7 : random() % (net.type.width == 1 ? 2 : 6);
                    pins[name] = static_cast<int>(value);
                    inputs.assign(offset, Bits(net.type.width, value));
                    offset += net.type.width;
                }
                const std::vector<std::uint64_t>& values = interpreter.step(inputs);
                Values actual;
                for (const auto& net : loaded.blocks.at(1).outputs) actual.push_back(static_cast<int>(values[*net]));
                CAPTURE(component.symbol, seed, step);
                REQUIRE(actual == reference.step(pins));
            }
        }
    }
}

TEST_CASE("arithmetic is that of SMT-LIB's bit vectors") {
    const auto [op, type, a, b, result] =
        GENERATE(table<std::string, std::string, std::string, std::string, std::string>({
            {"div", "int8", "-7", "2", "-3"},
            {"div", "int8", "7", "0", "-1"},
            {"div", "int8", "-7", "0", "1"},
            {"div", "uint8", "7", "0", "255"},
            {"div", "int8", "-128", "-1", "-128"},
            {"mod", "int8", "-7", "2", "1"},
            {"mod", "int8", "7", "-2", "-1"},
            {"mod", "int8", "-7", "0", "-7"},
            {"mod", "uint8", "200", "0", "200"},
            {"add", "int8", "127", "1", "-128"},
            {"sub", "uint64", "0", "1", "18446744073709551615"},
            {"mul", "int16", "-300", "300", "-24464"},
            {"lt", "int8", "-1", "1", "1"},
            {"lt", "uint8", "255", "1", "0"},
            {"mul", "int", "-300", "300", "-90000"},
        }));
    Sheet sheet;
    sheet.output("y", sheet.gate(op, {sheet.constant(a, type), sheet.constant(b)}));
    CAPTURE(op, type, a, b);
    CHECK(first_value(sheet) == result);
}

TEST_CASE("a choice between numbers without a type takes that of its user") {
    Sheet sheet;
    const std::string chosen =
        sheet.gate("ite", {sheet.input("c"), sheet.constant("1"), sheet.gate("minus", {sheet.constant("100")})});
    sheet.output("y", sheet.gate("add", {chosen, sheet.constant("-100", "int8")}));
    CHECK(first_value(sheet) == "56");
    require_clean(sheet.load().emitted);
}

}  // namespace hilt::testing
