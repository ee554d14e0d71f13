// Nests of every kind of loop, left in every way.

#include <cstdint>
#include <random>
#include <regex>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "tests/differential/comparison.hpp"

namespace hilt::testing {
namespace {

class LoopNest {
public:
    explicit LoopNest(std::uint64_t seed) : random_(seed) {}

    std::string items() {
        const std::string body = block(0, 0);
        return fmt::format(
            "logic [7:0] v;\ninteger i0, i1;\nalways @(u2, u8, u13) begin\nv = u8;\n{}\nend\nassign y = v;\n", body);
    }

private:
    std::size_t below(std::size_t count) { return random_() % count; }

    std::string test(std::size_t loops) {
        if (loops == 0 || below(3) == 0) return fmt::format("v[{}]", below(8));
        return fmt::format("u13[i{} + {}]", below(loops), below(8));
    }

    std::string jump(std::size_t loops) {
        const std::size_t kind = loops == 0 ? 2 : below(4);
        if (kind < 2) return fmt::format("{}{}*/;", kind == 0 ? "break/*loop" : "continue/*block", bodies_.back());
        return fmt::format("disable block{};", open_[below(open_.size())]);
    }

    std::string block(std::size_t depth, std::size_t loops) {
        open_.push_back(blocks_++);
        std::string text = fmt::format("begin : block{}\n", open_.back());
        for (std::size_t left = 2 + below(2); left != 0; --left) text += statement(depth + 1, loops) + "\n";
        open_.pop_back();
        return text + "end";
    }

    std::string statement(std::size_t depth, std::size_t loops) {
        const std::size_t kind = below(depth < 4 ? 6 : 3);
        if (kind == 0) return fmt::format("v = {{v[6:0], v[7]}} ^ 8'd{};", below(256));
        if (kind >= 4 && loops < 2) return loop(depth, loops);
        const std::string condition = test(loops);
        return fmt::format("if ({}) {}", condition, kind < 3 ? jump(loops) : block(depth, loops));
    }

    /// A counter that moves in the body does so first, since `continue` would pass over it.
    std::string loop(std::size_t depth, std::size_t loops) {
        const std::vector<std::string> forms{
            "for ({0} = 0; {0} < 3; {0} = {0} + 1) {1}",
            "for ({0} = 0; {0} < 3; {0} = {0} + 1) begin if (v[0]) {0} = {0} + 1; {1} end",
            "begin {0} = 0; while ({0} < 3) begin if (v[1]) {0} = {0} + 2; else {0} = {0} + 1; {1} end end",
            "begin {0} = 0; while ({0} < u2) begin {0} = {0} + 1; {1} end end",
            "begin {0} = 3; do begin {0} = {0} - 1; {1} end while ({0} > 0 && v[2]); end",
            "begin {0} = 0; forever begin if ({0} == 3) break/*loop{2}*/; {0} = {0} + 1; {1} end end",
            "begin {0} = 0; repeat (u2) begin {0} = {0} + 1; {1} end end"};
        const std::string& form = forms[below(forms.size())];
        const std::size_t number = bodies_.emplace_back(blocks_);
        const std::string body = block(depth, loops + 1);
        bodies_.pop_back();
        return fmt::format("begin : loop{} {} end", number,
                           fmt::format(fmt::runtime(form), fmt::format("i{}", loops), body, number));
    }

    std::mt19937_64 random_;
    std::vector<std::size_t> open_;
    std::vector<std::size_t> bodies_;  ///< The open blocks that are those of loops.
    std::size_t blocks_ = 0;
};

}  // namespace

TEST_CASE("the netlist, Verilator and Icarus agree on random loops and jumps", "[slow]") {
    // Icarus can hang on `break` and `continue` among named blocks, so it disables the block that a comment names.
    const std::regex jump(R"((break|continue)/\*(\w+)\*/)");
    std::vector<Subject> subjects;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const std::string items = LoopNest(seed).items();
        subjects.push_back({"", 8, items, std::regex_replace(items, jump, "disable $2")});
    }
    const std::vector<Verdict> verdicts = Comparison{random_steps(1, 200)}.run(subjects);
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        INFO(subjects[i].source);
        INFO(verdicts[i].problems() << verdicts[i].icarus_failure);
        CHECK((verdicts[i].problems() + verdicts[i].icarus_failure).empty());
        CHECK(verdicts[i].cautious_bits == 0);
    }
}

}  // namespace hilt::testing
