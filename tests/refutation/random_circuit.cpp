#include "tests/refutation/random_circuit.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/engine/graph/random.hpp"

namespace hilt::testing {
namespace {

using Names = std::vector<std::string>;

class CircuitWriter {
public:
    explicit CircuitWriter(std::uint64_t seed) : random_(seed), reads_clock_(random_.one_in(4)) {}

    RandomCircuit write() {
        const std::size_t count = 2 + random_.below(4);
        const std::uint64_t initialised = random_.below(3);  // Out of 2.
        const std::size_t plain = 1 + random_.below(count);
        for (std::size_t i = 0; i < count; ++i) {
            circuit_.bits.push_back({fmt::format("q{}", i)});
            if (random_.below(2) < initialised) circuit_.bits.back().initial = random_.one_in(3);
            all_.push_back(circuit_.bits.back().name);
        }
        // What acts between edges reads only earlier bits, so that there is no loop.
        for (std::size_t i = 0; i < count; ++i) {
            const Names earlier(all_.begin(), all_.begin() + static_cast<std::ptrdiff_t>(i));
            bit_ = all_[i];
            if (i < plain) {
                flip_flop();
            } else if (random_.one_in(3)) {
                latch(earlier);
            } else {
                with_control(earlier);
            }
        }
        bit_.clear();
        for (std::size_t i = 0; i < 6; ++i) watcher(i);
        mark_undefined();
        return circuit_;
    }

private:
    void line(const std::string& text) { circuit_.items += text + "\n"; }

    /// Writes a line with a new formula in place of `{}`, and returns the formula's text.
    std::string formula(std::string_view pattern, Names from, std::uint64_t inputs_in_4, const std::string& event,
                        const std::string& guard = "1'b1") {
        Formula made{.line = static_cast<std::size_t>(3 + std::ranges::count(circuit_.items, '\n')),
                     .event = event,
                     .guard = guard};
        Names inputs{"a", "b", "c", "a", "b", "rst"};
        if (reads_clock_) inputs.insert(inputs.end(), 2, "clk");
        for (std::size_t size = 1 + random_.below(3); made.signals.size() < size;) {
            const std::string name = random_.pick(from.empty() || random_.below(4) < inputs_in_4 ? inputs : from);
            std::erase(from, name);
            std::erase(inputs, name);
            if (!made.signals.empty()) made.operators += random_.pick(std::string_view("&&&||^"));
            made.signals.push_back(name);
            made.negated.push_back(random_.one_in(3));
            reads_[bit_].insert(name);
        }
        line(fmt::format(fmt::runtime(pattern), made.text()));
        owners_.push_back(bit_);
        return circuit_.formulas.emplace_back(std::move(made)).text();
    }

    /// Bits that copy a shared signal, or that stick, keep most states out of reach.
    void load(const std::string& event, const std::string& guard) {
        if (random_.one_in(3)) {
            line(fmt::format("{} <= {};", bit_, random_.pick(Names{"a", "rst", "1'b1", "1'b0", "1'b1"})));
            return;
        }
        formula(bit_ + " <= {};", all_, 1, event, guard);
    }

    void flip_flop() {
        const std::string event = "posedge clk";
        line("always @(posedge clk)");
        const bool has_reset = !random_.one_in(3);
        if (has_reset) line(fmt::format("if (rst) {} <= {:d}; else", bit_, random_.one_in(4)));
        load(event, has_reset ? "!rst" : "1'b1");
    }

    void with_control(const Names& earlier) {
        std::string control = random_.pick(Names{"rst", "rst", "rst", "c"});
        if (random_.one_in(3)) formula(fmt::format("wire {} = {{}};", control = bit_ + "_set"), earlier, 2, "");
        const std::string event = "posedge clk or posedge " + control;
        line(fmt::format("always @({}) if ({}) {} <= {:d}; else", event, control, bit_, random_.one_in(3)));
        load("posedge clk", "!" + control);
    }

    void latch(const Names& earlier) {
        const std::string enable = formula("always @* if ({})", earlier, 2, "");
        formula(bit_ + " = {};", earlier, 1, "", enable);
    }

    void watcher(std::size_t index) {
        const std::string event = random_.one_in(2) ? "posedge clk" : "";
        const std::string block = event.empty() ? "always @* if ({{}}) w[{0}] = 1; else w[{0}] = 0;"
                                                : "always @(posedge clk) if ({{}}) w[{0}] <= 1;";
        formula(fmt::format(fmt::runtime(block), index), all_, random_.below(2), event);
    }

    void mark_undefined() {
        std::set<std::string> undefined;
        for (const auto& [name, initial] : circuit_.bits) {
            if (!initial) undefined.insert(name);
        }
        const auto any_undefined = [&](const auto& names) {
            return std::ranges::any_of(names, [&](const std::string& name) { return undefined.contains(name); });
        };
        for (std::size_t round = 0; round < all_.size(); ++round) {
            for (const std::string& name : all_) {
                if (any_undefined(reads_[name])) undefined.insert(name);
            }
        }
        for (std::size_t i = 0; i < owners_.size(); ++i) {
            Formula& each = circuit_.formulas[i];
            each.reads_undefined = owners_[i].empty() ? any_undefined(each.signals) : any_undefined(reads_[owners_[i]]);
        }
    }

    Random random_;
    bool reads_clock_;
    RandomCircuit circuit_;
    Names all_;
    std::string bit_;  ///< The one whose logic is being written.
    Names owners_;     ///< That of each formula.
    std::map<std::string, std::set<std::string>> reads_;
};

}  // namespace

std::string Formula::text() const {
    std::string code;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        const std::string operand = (negated[i] ? "!" : "") + signals[i];
        const char symbol = i == 0 ? ' ' : operators[i - 1];
        code = i == 0 ? operand : fmt::format("({} {} {})", code, std::string(symbol == '^' ? 1 : 2, symbol), operand);
    }
    return code;
}

bool Formula::outcome(unsigned values) const {
    bool result = false;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        const bool operand = (((values >> i) & 1U) != 0) != negated[i];
        const char symbol = i == 0 ? '|' : operators[i - 1];
        result = symbol == '&' ? result && operand : symbol == '|' ? result || operand : result != operand;
    }
    return result;
}

std::string RandomCircuit::module_text(bool with_initial_values) const {
    Names names;
    std::string declarations;
    for (const auto& [name, initial] : bits) {
        names.push_back(name);
        declarations += initial && with_initial_values ? fmt::format("reg {} = {:d}; ", name, *initial)
                                                       : fmt::format("reg {}; ", name);
    }
    return fmt::format(
        "module d(input clk, rst, a, b, c, output [{}:0] y);\nreg [5:0] w = 0; {}assign y = {{w, {}}};\n{}endmodule\n",
        bits.size() + 5, declarations, fmt::join(names, ", "), items);
}

RandomCircuit random_circuit(std::uint64_t seed) {
    return CircuitWriter(seed).write();
}

}  // namespace hilt::testing
