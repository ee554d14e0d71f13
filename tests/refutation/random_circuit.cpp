#include "tests/refutation/random_circuit.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/engine/graph/random.hpp"

namespace hilt::testing {
namespace {

using Names = std::vector<std::string>;

/// Stands before what a clock edge does.
constexpr std::string_view at_edge = "/* edge */";

class CircuitWriter {
public:
    explicit CircuitWriter(std::uint64_t seed)
        : random_(seed), reads_clock_(random_.one_in(4)), oddity_(random_.pick(std::array{0U, 1U, 2U, 3U})) {}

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
        Names earlier;
        for (std::size_t i = 0; i < count; ++i) {
            bit_ = all_[i];
            if (i < plain) {
                flip_flop(earlier);
            } else if (random_.one_in(3)) {
                latch(earlier);
            } else if (random_.one_in(4)) {
                // Simulators leave such a bit stale, so it must not clock or control anything.
                with_load(earlier);
                continue;
            } else {
                with_control(earlier);
            }
            earlier.push_back(bit_);
        }
        bit_.clear();
        for (std::size_t i = 0; i < 6; ++i) watcher(i);
        mark_undefined();
        return circuit_;
    }

private:
    [[nodiscard]] std::size_t next_line() const {
        return static_cast<std::size_t>(3 + std::ranges::count(circuit_.items, '\n'));
    }
    void line(const std::string& text) { circuit_.items += text + "\n"; }

    /// Writes a line with a new formula in place of `{}`, and returns the formula's text.
    std::string formula(std::string_view pattern, Names from, std::uint64_t inputs_in_4, const std::string& event,
                        const std::string& guard = "1'b1") {
        Formula made{.line = next_line(), .event = event, .guard = guard};
        Names inputs{"a", "b", "c", "a", "b", "rst"};
        if (reads_clock_) inputs.insert(inputs.end(), {"clk", "clk", "clk2"});
        if (is_for_clock_) inputs = {"clk", "clk", "clk2", "c"};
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

    /// The edge of a new clock, or of one that is in use.
    std::string clock_edge(const Names& earlier) {
        if (random_.below(4) >= oddity_) return random_.pick(edges_);
        std::string clock = random_.pick(Names{"clk", "clk2", "clk2"});
        const std::string name = fmt::format("g{}", edges_.size());
        const bool rises = !random_.one_in(3);
        const std::uint64_t kind = random_.below(7);
        if (kind == 0 && !earlier.empty()) {
            clock = random_.pick(earlier);
        } else if (kind == 1) {
            is_for_clock_ = true;
            formula(fmt::format("wire {} = {{}};", clock = name), earlier, 2, "");
            is_for_clock_ = false;
        } else if (kind == 2) {
            const std::string select = earlier.empty() || random_.one_in(2) ? "c" : random_.pick(earlier);
            line(fmt::format("wire {} = {} ? clk : clk2;", clock = name, select));
            reads_[bit_].insert(select);
        } else if (kind <= 4) {
            clock = gated(clock, name, rises, earlier);
        }
        reads_[bit_].insert(clock);
        reads_[name] = reads_[bit_];
        return edges_.emplace_back((rises ? "posedge " : "negedge ") + clock);
    }

    std::string gated(const std::string& clock, const std::string& name, bool rises, const Names& earlier) {
        const std::string open = circuit_.bits.emplace_back(RandomCircuit::Bit{name + "_open"}).name;
        const std::string enable = (rises ? "!" : "") + clock;
        line(fmt::format("always @* if ({})", enable));
        formula(open + " = {};", earlier, 2, "", enable);
        circuit_.formulas.push_back({{clock, open}, {false, false}, rises ? "&" : "|", next_line()});
        owners_.emplace_back();
        line(fmt::format("wire {} = {};", name, circuit_.formulas.back().text()));
        reads_[bit_].insert(open);
        return name;
    }

    /// Bits that copy a shared signal, or that stick, keep most states out of reach.
    void load(const std::string& event, const std::string& guard) {
        reads_[bit_].insert(event.substr(event.find(' ') + 1));
        if (random_.one_in(3)) {
            line(fmt::format("{} <= {};", bit_, random_.pick(Names{"a", "rst", "1'b1", "1'b0", "1'b1"})));
            return;
        }
        formula(bit_ + " <= {};", all_, 1, event, guard);
    }

    void flip_flop(const Names& earlier) {
        const std::string event = clock_edge(earlier);
        line(fmt::format("always @({}) {}", event, at_edge));
        const bool has_reset = !random_.one_in(3);
        if (has_reset) line(fmt::format("if (rst) {} <= {:d}; else", bit_, random_.one_in(4)));
        load(event, has_reset ? "!rst" : "1'b1");
    }

    void with_control(const Names& earlier) {
        const std::string event = clock_edge(earlier);
        std::string control = random_.pick(Names{"rst", "rst", "rst", "c"});
        if (random_.one_in(3)) formula(fmt::format("wire {} = {{}};", control = bit_ + "_set"), earlier, 2, "");
        line(fmt::format("always @({0} or posedge {1}) if ({1}) {2} <= {3:d}; else {4}", event, control, bit_,
                         random_.one_in(3), at_edge));
        load(event, "!" + control);
    }

    /// A set beside a reset, or a load of data.
    void with_load(const Names& earlier) {
        const std::string event = clock_edge(earlier);
        if (random_.one_in(2)) {
            line(fmt::format(
                "always @({0} or posedge rst or posedge b) if (rst) {1} <= 0; else if (b) {1} <= 1; else {2}", event,
                bit_, at_edge));
            load(event, "!rst && !b");
            return;
        }
        const std::string data = earlier.empty() || random_.one_in(2) ? "a" : random_.pick(earlier);
        reads_[bit_].insert(data);
        line(fmt::format("always @({} or posedge b) if (b) {} <= {}; else {}", event, bit_, data, at_edge));
        load(event, "!b");
    }

    void latch(const Names& earlier) {
        const std::string enable = formula("always @* if ({})", earlier, 2, "");
        formula(bit_ + " = {};", earlier, 1, "", enable);
    }

    void watcher(std::size_t index) {
        const std::string event = random_.one_in(2) ? random_.pick(edges_) : "";
        const std::string block = event.empty() ? fmt::format("always @* if ({{}}) w[{0}] = 1; else w[{0}] = 0;", index)
                                                : fmt::format("always @({}) if ({{}}) w[{}] <= 1;", event, index);
        formula(block, all_, random_.below(2), event);
    }

    void mark_undefined() {
        std::set<std::string> undefined;
        for (const auto& [name, initial] : circuit_.bits) {
            if (!initial) undefined.insert(name);
        }
        const auto any_undefined = [&](const auto& names) {
            return std::ranges::any_of(names, [&](const std::string& name) { return undefined.contains(name); });
        };
        for (std::size_t round = 0; round < reads_.size(); ++round) {
            for (const auto& [name, read] : reads_) {
                if (any_undefined(read)) undefined.insert(name);
            }
        }
        for (std::size_t i = 0; i < owners_.size(); ++i) {
            Formula& each = circuit_.formulas[i];
            each.reads_undefined = owners_[i].empty() ? any_undefined(each.signals) : any_undefined(reads_[owners_[i]]);
            each.reads_undefined =
                each.reads_undefined || undefined.contains(each.event.substr(each.event.find(' ') + 1));
        }
    }

    Random random_;
    bool reads_clock_;
    unsigned oddity_;  ///< So many blocks in 4 get a new clock.
    bool is_for_clock_ = false;
    Names edges_{"posedge clk"};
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

std::string RandomCircuit::module_text(bool for_bench) const {
    Names names;
    std::string declarations;
    for (const auto& [name, initial] : bits) {
        names.push_back(name);
        declarations +=
            initial && !for_bench ? fmt::format("reg {} = {:d}; ", name, *initial) : fmt::format("reg {}; ", name);
    }
    std::string text = items;
    for (std::size_t at = 0; for_bench && (at = text.find(at_edge)) != std::string::npos;)
        text.replace(at, at_edge.size(), "if (watching)");
    return fmt::format(
        "module d(input clk, clk2, rst, a, b, c, output [{}:0] y);\nreg [5:0] w = 0; {}assign y = {{w, "
        "{}}};\n{}endmodule\n",
        bits.size() + 5, declarations, fmt::join(names, ", "), text);
}

RandomCircuit random_circuit(std::uint64_t seed) {
    return CircuitWriter(seed).write();
}

}  // namespace hilt::testing
