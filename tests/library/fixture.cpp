#include "tests/library/fixture.hpp"

#include <hilt/v1/error.hpp>

#include "tests/support/virtual_board.hpp"
#include "tests/support/workspace.hpp"

namespace fixture {

std::string file(const std::filesystem::path& name, std::string_view content) {
    static const hilt::testing::Workspace workspace;
    return workspace.write(name, content).string();
}

std::string accumulator() {
    return file("accumulator.sv", R"(
module accumulator #(parameter BUG = 0) (
    input logic clk, rst_n, add, input logic [69:0] value, input logic signed [7:0] level,
    output logic [69:0] total, output logic signed [7:0] negated, output logic [3:0] half, output logic [3:0] age);
  logic [3:0] steps = 4'd5;
  always_ff @(posedge clk) steps <= steps + 4'd1;
  always_ff @(posedge clk)
    if (!rst_n) total <= '0;
    else if (add) total <= total + (BUG != 0 && value == 5 ? 70'd0 : value);
  assign negated = -level;
  assign half = {2'bxx, 2'b10};
  assign age = steps;
endmodule
)");
}

std::string message_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const hilt::v1::Error& error) {
        return error.what();
    }
    throw std::logic_error("expected an error, but none was thrown");
}

std::string virtual_board_name() {
    return hilt::testing::virtual_board_name();
}

bool passed_on_virtual_board() {
    return hilt::testing::passed_on_virtual_board();
}

}  // namespace fixture
