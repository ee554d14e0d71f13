// Random designs whose dependencies are known by construction. A change to a signal must change the stamp if, and only
// if, that signal feeds the decision.

#include <algorithm>
#include <array>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/engine/graph/random.hpp"
#include "tests/host/frontend/verilog/source.hpp"

namespace hilt::testing {
namespace {

/// Ways to drive signal {0} from the signals {1} and {2}, with the constant {3} and the operator {4}. Those that begin
/// with `if` or `case` are statements of the one clocked block.
constexpr std::array<std::string_view, 11> driver_forms{
    "assign s{0} = ( s{1} {4} s{2} ) + {3} ;",
    "if ( rst ) s{0} <= {3} ; else s{0} <= s{1} {4} s{2} ;",
    "if ( ( s{1} {4} s{2} ) == {3} ) s{0} <= d ;",
    "case ( s{1} {4} s{2} ) {3} : s{0} <= 1 ; default : s{0} <= d ; endcase",
    "stage #( .K( {3} ) ) u{0} ( .clk , .a( s{1} {4} s{2} ) , .q( s{0} ) ) ;",
    "assign s{0} = mixed( s{1} {4} s{2} , {3} ) ;",
    "localparam int P{0} = {3} * 2 ; always_comb begin logic [7:0] t ; t = s{1} ; t = t {4} s{2} ; s{0} = t ^ P{0} ; "
    "end",
    "always @( posedge clk ) for ( i = 0 ; i < 8 ; i = i + 1 ) s{0}[ i ] <= s{1}[ i ] {4} s{2}[ ( i + {3} ) % 8 ] ;",
    "for ( genvar g = 0 ; g < 8 ; g++ ) begin wire t = s{1}[ g ] {4} s{2}[ ( g + {3} ) % 8 ] ; assign s{0}[ g ] = t ; "
    "end",
    "logic [7:0] m{0} [4] ; always @( posedge clk ) m{0}[ d[1:0] ] <= s{1} {4} {3} ; assign s{0} = m{0}[ s{2}[1:0] ] ;",
    "link l{0} ( ) ; assign l{0}.data = s{1} {4} s{2} ; sink #( {3} ) k{0} ( l{0} , s{0} ) ;"};

constexpr std::string_view shared_modules = R"(
module stage #(parameter K = 0) (input clk, input [7:0] a, output logic [7:0] q); always @(posedge clk) q <= a + K; endmodule
interface link; logic [7:0] data; modport in(input data); endinterface
module sink #(parameter K = 0) (link.in l, output [7:0] q); assign q = l.data + K; endmodule
)";

struct RandomLogic {
    static constexpr std::size_t count = 14;
    struct Driver {
        std::string_view form;
        std::array<std::size_t, 2> reads{};
        std::uint64_t constant = 1;
        char op = '^';
    };

    explicit RandomLogic(Random& random) {
        for (std::size_t i = 0; i < count; ++i) {
            // Mostly near and lower signals, so that there are both loops and signals that feed nothing.
            const auto near = [&] {
                return random.one_in(12) ? random.below(count) : i - random.below(std::min<std::size_t>(i, 4) + 1);
            };
            drivers.push_back({random.pick(driver_forms), {near(), near()}, 1 + random.below(6)});
        }
        for (std::size_t& signal : tested) signal = random.below(count / 2);
    }

    [[nodiscard]] std::set<std::size_t> cone() const {
        std::set<std::size_t> all;
        for (std::vector<std::size_t> pending(tested.begin(), tested.end()); !pending.empty();) {
            const std::size_t signal = pending.back();
            pending.pop_back();
            if (all.insert(signal).second) std::ranges::copy(drivers[signal].reads, std::back_inserter(pending));
        }
        return all;
    }

    /// In a new order and layout, with new comments and new debug output.
    [[nodiscard]] std::string text(Random& random) const {
        std::vector<std::string> items{"always @( posedge clk ) $display( d ) ;"};
        std::vector<std::string> statements{fmt::format("if ( s{} > 3 ) begin if (s{}[0]&&s{}[1]) y <= s{} + {} ; end",
                                                        tested[0], tested[1], tested[2], count - 1, guarded)};
        std::string declarations;
        for (std::size_t i = 0; i < count; ++i) {
            const auto& [form, reads, constant, op] = drivers[i];
            (form.starts_with("if") || form.starts_with("case") ? statements : items)
                .push_back(fmt::format(fmt::runtime(form), i, reads[0], reads[1], constant, op));
            declarations += fmt::format("logic [7:0] s{} ; ", i);
        }
        if (random.one_in(2)) items.emplace_back("wire spare = d[0] || s0[0] ; if ( 1 ) begin wire t = spare ; end");
        const auto shuffled = [&](std::vector<std::string> parts) {
            for (std::size_t i = parts.size(); i > 1; --i) std::swap(parts[i - 1], parts[random.below(i)]);
            return fmt::format("{}", fmt::join(parts, " "));
        };
        items.push_back("always @( posedge clk ) begin " + shuffled(statements) + " end");
        const std::string plain =
            "module top( input clk , rst , input [7:0] d , output logic [7:0] y ) ; integer i ; " + declarations +
            "function automatic [7:0] mixed( input [7:0] a , b ) ; return a - b ; endfunction " + shuffled(items) +
            " endmodule";
        constexpr std::array<std::string_view, 6> gaps{" ", " ", "\n", "\t\t", " /* s0 = 1; */ ", " // if (rst)\r\n"};
        std::string text;
        for (const char c : plain) text += c == ' ' ? std::string(random.pick(gaps)) : std::string(1, c);
        return random.one_in(2) ? text + std::string(shared_modules) : std::string(shared_modules) + text;
    }

    [[nodiscard]] std::string stamp(Random& random) const {
        const std::string source = text(random);
        CAPTURE(source);
        const DecisionTable table = Source(source, {.top = "top"}, fmt::format("d{}/top.sv", random.below(9))).table();
        const auto is_it = [](const Point& point) { return point.text.find("[0]&&") != std::string::npos; };
        REQUIRE(std::ranges::count_if(table.points, is_it) == 1);
        return std::ranges::find_if(table.points, is_it)->stamp;
    }

    std::vector<Driver> drivers;
    std::array<std::size_t, 3> tested{};  ///< By the guard, and by the two conditions.
    int guarded = 1;
};

}  // namespace

TEST_CASE("a stamp changes with the logic that feeds a decision, and with nothing else") {
    std::array<std::size_t, 2> edits{};
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Random random(seed);
        const RandomLogic logic(random);
        const std::string stamp = logic.stamp(random);
        const std::set<std::size_t> cone = logic.cone();
        for (std::size_t signal = 0; signal < RandomLogic::count; ++signal) {
            RandomLogic edited = logic;
            RandomLogic::Driver& driver = edited.drivers[signal];
            const std::uint64_t how = random.below(3);
            if (how == 0) ++driver.constant;
            if (how == 1) driver.op = '&';
            if (how == 2) driver.reads[0] = (driver.reads[0] + 1) % RandomLogic::count;
            CAPTURE(seed, signal, how, driver.form);
            REQUIRE((edited.stamp(random) != stamp) == cone.contains(signal));
            ++edits[cone.count(signal)];
        }
        RandomLogic edited = logic;
        ++edited.guarded;
        CAPTURE(seed);
        REQUIRE(edited.stamp(random) != stamp);
    }
    CHECK(std::ranges::min(edits) > 50);
}

}  // namespace hilt::testing
