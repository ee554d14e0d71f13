#include "tests/differential/random_clocking.hpp"

#include <array>
#include <string_view>
#include <vector>

#include <fmt/args.h>
#include <fmt/format.h>

#include "host/engine/graph/random.hpp"

namespace hilt::testing {
namespace {

constexpr std::size_t register_count = 7;

// Each drives `q` from the clocks `c` and `k` and from the settled signals `e` and `f`.
constexpr std::array<std::string_view, 8> clock_shapes{
    "always @* {q} = !{c};",
    "always @(posedge {c}) {q} <= !{q};",
    "always @(posedge {c}) if ({e}) {q} <= !{q};",
    "reg {q}_open = 0; always @* if (!{c}) {q}_open = {e} || {f}; always @* {q} = {c} && {q}_open;",
    "reg {q}_open = 0; always @* if (!{c}) {q}_open <= {e}; always @* {q} <= {c} & {q}_open;",
    "reg {q}_shut = 0; always @* if ({c}) {q}_shut = {e}; always @* {q} = {c} || {q}_shut;",
    "always @* {q} = {c} && {e};",
    "always @* {q} = {e} ? {c} : {k};",
};

// Each has the clock's event `t`, the next value `d`, and the settled signals `e`, `f` and `g`.
constexpr std::array<std::string_view, 18> register_shapes{
    "always @({t}) {q} <= {d};",
    "always @({t}) {q} <= {d};",
    "always @({t}) if ({e}) {q} <= 0; else {q} <= {d};",
    "always @({t}) case ({{{e}, {f}}}) 0: {q} <= {d}; 1: {q} <= 1; endcase",
    "always @({t} or posedge {e}) if ({e}) {q} <= 1; else {q} <= {d};",
    "always @({t} or negedge {e}) if ({e} == 0) {q} <= 0; else if ({f}) {q} <= {d};",
    "always @(negedge {e}, {t}) if ({e}) {q} <= {d}; else {q} <= 1;",
    "always @({t} or posedge {e}) begin {q} <= {d}; if ({e}) {q} <= 0; end",
    "always @({t} or negedge {e}) {q} <= ~{e} ? 1'b0 : {d};",
    "always @({t} or posedge {e}) if ({f} || {e}) {q} <= 0; else {q} <= {d};",
    "always @({t} or posedge {e} or negedge {f}) if ({e} | !{f}) {q} <= 0; else {q} <= {d};",
    "always @({t} or posedge {e} or posedge {f}) if ({e}) {q} <= 0; else if ({f}) {q} <= 1; else {q} <= {d};",
    "always @({t} or posedge {e} or posedge {f}) if ({e}) {q} <= 0; else if ({f}) {q} <= {g}; else {q} <= {d};",
    "always @({t} or posedge {e}) if ({e}) {q} <= {f} && {g}; else {q} <= {d};",
    "always @({t} or posedge {e}) if ({e}) {q} <= 1;",
    "always @({t} or posedge {e}) begin : {q}_block reg t; if ({e}) t = 0; else t = {d}; {q} <= t; end",
    "always @* if ({e}) {q} = {f} || {g};",
    "always @* if ({c}) {q} = {f};",
};

class ClockingWriter {
public:
    explicit ClockingWriter(std::uint64_t seed) : random_(seed) {}

    std::string write() {
        for (std::size_t i = 0; i < register_count; ++i)
            text_ += fmt::format("reg r{}{};\n", i, random_.pick(std::array{" = 0", " = 0", " = 1", " = 1", ""}));
        for (std::size_t i = 0; i < register_count; ++i) {
            if (random_.one_in(4)) add_clock(fmt::format("c{}", i));
            add(random_.pick(register_shapes), fmt::format("r{}", i));
            settled_.push_back(fmt::format("r{}", i));
        }
        return text_ + fmt::format("assign y = {{{}, r6, r5, r4, r3, r2, r1, r0}};\n", value());
    }

private:
    void add_clock(const std::string& name) {
        const std::string_view shape = random_.pick(clock_shapes);
        text_ += fmt::format("reg {}{};\n", name, shape.find("posedge") != std::string_view::npos ? " = 0" : "");
        add(shape, name);
        clocks_.insert(clocks_.end(), 2, name);
    }

    void add(std::string_view shape, const std::string& name) {
        fmt::dynamic_format_arg_store<fmt::format_context> names;
        names.push_back(fmt::arg("q", name));
        const std::string clock = random_.pick(clocks_);
        names.push_back(fmt::arg("c", clock));
        names.push_back(fmt::arg("k", random_.pick(clocks_)));
        names.push_back(fmt::arg("t", (random_.one_in(6) ? "negedge " : "posedge ") + clock));
        names.push_back(fmt::arg("d", value()));
        std::vector<std::string> left = settled_;
        for (const char* role : {"e", "f", "g"}) {
            const std::string signal = random_.pick(left);
            std::erase(left, signal);
            names.push_back(fmt::arg(role, signal));
        }
        text_ += fmt::vformat(shape, names) + "\n";
    }

    std::string signal() {
        if (random_.one_in(40)) return random_.pick(clocks_);
        return random_.one_in(2) ? fmt::format("i[{}]", random_.below(6))
                                 : fmt::format("r{}", random_.below(register_count));
    }

    std::string value() {
        const std::array signals{signal(), signal(), signal()};
        const std::string_view shape =
            random_.pick(std::array{"({0} && !{1})", "({0} || {1})", "({0} ? {1} : {2})", "({0} ^ {1})"});
        return fmt::format(fmt::runtime(shape), signals[0], signals[1], signals[2]);
    }

    Random random_;
    std::string text_;
    std::vector<std::string> clocks_{"a", "b"};
    /// What acts without a clock reads only these, so that there is no loop.
    std::vector<std::string> settled_{"i[0]", "i[1]", "i[2]", "i[3]", "i[4]", "i[5]"};
};

}  // namespace

std::string random_clocking(std::uint64_t seed) {
    return ClockingWriter(seed).write();
}

}  // namespace hilt::testing
